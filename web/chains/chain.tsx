import type { Child, FC } from "hono/jsx";
import { liveRunsOf } from "../../src/chain/runs.ts";
import { choice, extension, isDecidable } from "../../src/daemon/page/chains/choices.ts";
import type { ChainSummary } from "../../src/daemon/page/chains/summary.ts";
import { shortId } from "../../src/trail/text.ts";
import { Badge, Buttons, Meta, Notice, Prose, When } from "../parts.tsx";
import { activityOf, StateBadge } from "./state.tsx";

const TABS = { Proof: "", Diff: "/diff", Runs: "/runs", Journal: "/journal", Ledger: "/ledger" };

export type Tab = keyof typeof TABS;

/** What all of a chain's tabs have in common. */
export const ChainPage: FC<{ summary: ChainSummary; tab: Tab; children: Child }> = ({ summary, tab, children }) => {
  const { chain, standing, project, parked } = summary, { id, plan, place, owner } = chain;
  const choices = [
    ...chain.review.rounds.length > 0 && !parked ? [extension(chain)] : [],
    ...chain.paused || chain.ended || !standing.next ? [] : [choice(chain, "Pause", "pause")],
    choice(chain, "Abandon", "abandon"),
  ];
  return (
    <>
      <p class="crumb">
        <a href="/chains">Chains</a>
      </p>
      <div class="heading">
        <div>
          <h1>
            <Prose text={plan.title} /> <StateBadge state={standing.state} />
          </h1>
          <Meta
            of={[
              <span title={place.root}>{project}</span>,
              place.branch,
              `${plan.flow ?? "build"} ${id}`,
              owner && <a href={`/sessions/${encodeURIComponent(owner.session)}`}>session {shortId(owner.session)}</a>,
              <>
                opened <When at={chain.opened.at} />
              </>,
              activityOf(summary),
            ]}
          />
        </div>
        {isDecidable(chain) && <Buttons links={choices} urgent={!!chain.ended && !parked} />}
      </div>
      {parked && <Notice text={`${parked} This is how it last stood.`} />}
      <nav class="tabs" aria-label="This chain">
        {Object.entries(TABS).map(([name, path]) => (
          <a href={`/chains/${id}${path}`} aria-current={name === tab ? "page" : undefined}>
            {name}
            {name === "Runs" && liveRunsOf(chain).length > 0 && <Badge tone="busy">running</Badge>}
          </a>
        ))}
      </nav>
      {children}
    </>
  );
};
