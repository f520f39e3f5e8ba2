import type { FC } from "hono/jsx";
import type { ChainSummary } from "../../src/daemon/page/chains/summary.ts";
import { Empty, Meta, Pager, Prose, Section, When } from "../parts.tsx";
import { activityOf, ChainBadge, Progress } from "./state.tsx";

export const NO_CHAINS = "In Claude Code, `/assay:build` opens one: a plan that you approve, and that Assay proves.";

export const ChainRows: FC<{ chains: ChainSummary[] }> = ({ chains }) => (
  <ul class="rows">
    {chains.map((summary) => {
      const { chain, standing, project } = summary;
      return (
        <li id={`chain-${chain.id}`}>
          <div class="body">
            <a class="title" href={`/chains/${chain.id}`}>
              <Prose text={chain.plan.title} />
            </a>
            <Meta
              of={[project, chain.place.branch, chain.plan.flow, activityOf(summary), <When at={chain.lastFactAt} />]}
            />
          </div>
          <div class="standing">
            <Progress obligations={standing.obligations} />
            <ChainBadge summary={summary} />
          </div>
        </li>
      );
    })}
  </ul>
);

export const ChainList: FC<{ live: ChainSummary[]; ended: ChainSummary[]; page: number; hasMore: boolean }> = (
  { live, ended, page, hasMore },
) => (
  <>
    <h1>Chains</h1>
    <p class="lede">Each is a plan and the evidence for it, as Assay saw it.</p>
    {page === 1 && (
      <Section title="Open" count={live.length}>
        {live.length > 0 ? <ChainRows chains={live} /> : <Empty title="No chain is open" text={NO_CHAINS} />}
      </Section>
    )}
    {ended.length > 0 && (
      <Section title="Ended">
        <ChainRows chains={ended} />
      </Section>
    )}
    <Pager page={page} hasMore={hasMore} />
  </>
);
