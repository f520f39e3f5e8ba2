import type { Child, FC } from "hono/jsx";
import { pullRequestOf } from "../../src/chain/flows/autopilot/pull-request.ts";
import { liveRunsOf } from "../../src/chain/runs.ts";
import { choice, extension, isDecidable } from "../../src/daemon/page/chains/choices.ts";
import type { ChainSummary } from "../../src/daemon/page/chains/summary.ts";
import { needOf } from "../../src/daemon/page/waiting/chains.ts";
import { shortId } from "../../src/trail/text.ts";
import { NeedRow } from "../need.tsx";
import { Badge, Buttons, Meta, Notice, Prose, When } from "../parts.tsx";
import { activityOf, ChainBadge } from "./state.tsx";

const TABS = { Proof: "", Diff: "/diff", Runs: "/runs", Journal: "/journal", Ledger: "/ledger" };

export type Tab = keyof typeof TABS;

/** What all of a chain's tabs have in common. */
export const ChainPage: FC<{ summary: ChainSummary; tab: Tab; children: Child }> = ({ summary, tab, children }) => {
  const { chain, standing, project, parked } = summary, { id, plan, place, owner } = chain;
  const need = needOf(summary), request = plan.flow === "autopilot" ? pullRequestOf(chain) : undefined;
  const hasRounds = chain.review.rounds.length > 0 && !chain.opened.aside;
  const choices = [
    // Once the rounds are used up, this is what the chain needs, and is offered as that.
    ...hasRounds && !parked && standing.next ? [extension(chain)] : [],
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
            <Prose text={plan.title} /> <ChainBadge summary={summary} />
          </h1>
          <Meta
            of={[
              <span title={place.root}>{project}</span>,
              place.branch,
              `${plan.flow ?? "build"} ${id}`,
              owner && <a href={`/sessions/${encodeURIComponent(owner.session)}`}>session {shortId(owner.session)}</a>,
              request && /^https?:\/\//.test(request.url) && <a href={request.url}>pull request {request.number}</a>,
              <>
                opened <When at={chain.opened.at} />
              </>,
              activityOf(summary),
            ]}
          />
        </div>
        {isDecidable(chain) && <Buttons links={choices} />}
      </div>
      {parked && <Notice text={`${parked} This is how it last stood.`} />}
      {need && (
        <ul id="need" class="rows waiting">
          <NeedRow {...need} />
        </ul>
      )}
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
