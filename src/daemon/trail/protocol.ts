import type { Answers, Asker } from "../../trail/answers.ts";
import type { ChainLink } from "../../trail/facts.ts";
import type { Refresh } from "../../trail/index/transcripts.ts";
import type { Progress } from "../operation.ts";

/** What the daemon asks its query process. The two exchange one JSON value per line. */
export interface Query<Method extends keyof Answers = keyof Answers> {
  method: Method;
  args: Parameters<Answers[Method]>;
  asker: Asker;
  refresh: Refresh;
  chains: ChainLink[];
}

/** Any progress, then a result or an error. */
export type QueryMessage = { progress: Progress } | { error: string; usage: boolean } | { result?: unknown };

export function sendLine(value: unknown): void {
  console.log("%s", JSON.stringify(value));
}
