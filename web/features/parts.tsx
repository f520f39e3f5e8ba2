import type { FC } from "hono/jsx";
import type { Board, CheckItem, Health, Status } from "../../src/tracker/board.ts";
import { Badge, Mark, Prose, type Tone } from "../parts.tsx";

/** Where a board's links lead. An exported site has no chains, and takes no decisions. */
export interface BoardLinks {
  board: string;
  /** A feature's page, or that of a goal without one. */
  subject(key: string): string;
  decide?(action: "accept" | "revoke", subject: string, commit: string): string;
  chain?(id: string): string;
}

export const HEALTH_TONES: Record<Health, Tone> = { failing: "bad", untested: "plain", stale: "warn", passing: "good" };
export const STATUS_TONES: Record<Status, Tone> = {
  "planned": "plain",
  "in progress": "busy",
  "testing": "warn",
  "released": "good",
};
const CHECKS: Record<CheckItem["id"], string> = {
  proof: "Proof",
  acceptance: "Acceptance",
  docs: "Docs",
  security: "Security review",
  journey: "Critical journey",
  definition: "Unreadable definition",
};

export const HealthBadge: FC<{ health: Health }> = ({ health }) => <Badge tone={HEALTH_TONES[health]}>{health}</Badge>;

export const FeatureLink: FC<{ board: Board; links: BoardLinks; of: string }> = ({ board, links, of }) => {
  const feature = board.features.find(({ key }) => key === of);
  return feature
    ? <a href={links.subject(of)}>{feature.title}</a>
    : <>{board.journeys.find(({ key }) => key === of)?.title ?? of}</>;
};

/** Items of a release checklist. Those about `own` need not name it. */
export const Checks: FC<{ board: Board; links: BoardLinks; items: CheckItem[]; own?: string }> = (
  { board, links, items, own },
) => (
  <ul class="rows checklist">
    {items.map(({ id, subject, met, detail }) => (
      <li>
        <Mark tone={met ? "good" : "plain"} />
        <div class="body">
          <p>
            <strong>{CHECKS[id]}</strong> <span class={`word ${met ? "good" : "warn"}`}>{met ? "Met" : "Missing"}</span>
            {" "}
            {subject !== own && <FeatureLink board={board} links={links} of={subject} />}
          </p>
          {/* The remedy is for a terminal. Here there is a button. */}
          <p class="quiet">
            <Prose text={id === "acceptance" ? detail.replace(/\. [^.]*person runs: .*/, "") : detail} />
          </p>
        </div>
      </li>
    ))}
  </ul>
);
