import type { SessionView } from "../../../trail/view.ts";
import type { ChainSummary } from "../chains/summary.ts";
import type { Visit } from "../visit.ts";

export interface Link {
  label: string;
  href: string;
  /** It gives something up, so it is never the button that stands out. */
  grave?: boolean;
}

/** Something that cannot go on without a person. Its texts are plain; a part in backticks is shown as code. */
export interface Waiting {
  kind: "Question" | "Approval" | "Version" | "Blocked";
  /** What it is about, and that thing's page. */
  about: Link;
  text: string;
  project?: string;
  since: number;
  /** What can be done about it on the page, the likeliest first. */
  actions?: Link[];
  /** Or else where it is done. */
  hint?: string;
}

/** What the overview is reading anyway. */
export interface Scene extends Visit {
  /** Those that are live, and the latest that have ended. */
  chains: Promise<ChainSummary[]>;
  /** Those that are live. */
  sessions: Promise<SessionView[]>;
}

export type Source = (scene: Scene) => Waiting[] | Promise<Waiting[]>;
