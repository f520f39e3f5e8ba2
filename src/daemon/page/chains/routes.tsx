import { type Context, Hono } from "hono";
import type { Child } from "hono/jsx";
import { ChainPage, type Tab } from "../../../../web/chains/chain.tsx";
import { Checklist } from "../../../../web/chains/checklist.tsx";
import { Diff } from "../../../../web/chains/diff.tsx";
import { Findings } from "../../../../web/chains/findings.tsx";
import { ChainList } from "../../../../web/chains/list.tsx";
import { Journal, Ledger } from "../../../../web/chains/records.tsx";
import { Runs } from "../../../../web/chains/runs.tsx";
import { Timeline } from "../../../../web/chains/timeline.tsx";
import { Empty } from "../../../../web/parts.tsx";
import { journalOf } from "../../../chain/journal.ts";
import { liveRunsOf } from "../../../chain/runs.ts";
import { messageOf } from "../../../core/errors.ts";
import { repositoryOf } from "../projects.ts";
import { respond } from "../respond.tsx";
import { numberIn, type PageEnv } from "../visit.ts";
import { askDecision, takeDecision } from "./decision.tsx";
import { diffPage } from "./diff.ts";
import { findingsOf } from "./sources.ts";
import { staleEvidence } from "./stale.ts";
import { type ChainSummary, endedChains, liveChains, summaryOf } from "./summary.ts";

const PAGE_SIZE = 20;

function tab(name: Tab, content: (summary: ChainSummary, c: Context<PageEnv>) => Child | Promise<Child>) {
  return async (c: Context<PageEnv>): Promise<Response> => {
    const { visit } = c.var, chain = await visit.services.chains.byId(c.req.param("id")!);
    if (!chain) return c.notFound();
    const summary = await summaryOf(visit, chain);
    return respond(
      c,
      chain.plan.title,
      <ChainPage summary={summary} tab={name}>{await content(summary, c)}</ChainPage>,
    );
  };
}

const pageIn = (c: Context): number => numberIn(c, "page") ?? 1;

function diffOf({ chain, standing }: ChainSummary, c: Context): Child | Promise<Child> {
  const { place: { root }, opened, review } = chain, folder = chain.hasWorktree ? root : repositoryOf(root);
  if (!folder) return <Empty title="The diff cannot be read" text={`Its worktree, ${root}, is gone.`} />;
  // A review on its own may be of a pull request or a plan, which the worktree does not hold.
  const reviewed = opened.aside && review.rounds[0];
  const { from, tree } = reviewed || { from: opened.base.tree, tree: standing.situation.tree };
  return diffPage(folder, from, tree, pageIn(c)).then(
    (diff) => <Diff title={reviewed ? "Under review" : "Since the base"} {...diff} />,
    (error) => <Empty title="The diff cannot be read" text={messageOf(error)} />,
  );
}

export const chainRoutes: Hono<PageEnv> = new Hono<PageEnv>()
  .get("/", async (c) => {
    const { visit } = c.var, page = pageIn(c), live = page === 1 ? await liveChains(visit) : [];
    const ended = await endedChains(visit, PAGE_SIZE + 1, (page - 1) * PAGE_SIZE);
    return respond(
      c,
      "Chains",
      <ChainList
        live={live.filter(({ chain }) => !chain.ended)}
        ended={ended.slice(0, PAGE_SIZE)}
        page={page}
        hasMore={ended.length > PAGE_SIZE}
      />,
    );
  })
  .get(
    "/:id",
    tab("Proof", async (summary) => (
      <>
        <div class="split">
          <Checklist summary={summary} stale={staleEvidence(summary.standing)} />
          <Timeline chain={summary.chain} />
        </div>
        <Findings summary={summary} findings={await findingsOf(summary.chain)} />
      </>
    )),
  )
  .get("/:id/diff", tab("Diff", diffOf))
  .get(
    "/:id/runs",
    tab(
      "Runs",
      ({ chain, standing }, c) => (
        <Runs live={liveRunsOf(chain)} runs={chain.runs} tree={standing.situation.tree} page={pageIn(c)} />
      ),
    ),
  )
  .get("/:id/journal", tab("Journal", ({ chain }, c) => <Journal entries={journalOf(chain)} page={pageIn(c)} />))
  .get(
    "/:id/ledger",
    tab(
      "Ledger",
      async ({ chain }, c) => <Ledger entries={await c.var.visit.services.ledger.list({ chain: chain.id })} />,
    ),
  )
  .get("/:id/decide", (c) => askDecision(c))
  .post("/:id/decide", takeDecision);
