import { join } from "node:path";
import type { Context } from "hono";
import { Gates } from "../../../web/gates/gates.tsx";
import { entryAt } from "../../core/files.ts";
import { listSnapshots, type Snapshot } from "../../git/snapshots.ts";
import type { Worktree } from "../../git/worktree.ts";
import { findDecisions } from "../../guards/history/decisions.ts";
import { GUARDS } from "../../guards/pipeline.ts";
import { meterOf } from "./meter.ts";
import { knownWorktrees, repositoriesAmong } from "./projects.ts";
import { respond } from "./respond.tsx";
import { numberIn, type PageEnv, type Visit } from "./visit.ts";

const PAGE_SIZE = 30;
const SHOWN_SNAPSHOTS = 20;
const REREAD_MS = 60_000;

const listed = new Map<string, { stamp: string; snapshots: Promise<Snapshot[]> }>();

/** Git is asked again only when the refs that hold snapshots have changed, or some may have expired. */
function snapshotsOf({ services }: Visit, worktree: Worktree): Promise<Snapshot[]> {
  const { commonDir, root } = worktree;
  const changed = ["refs/assay/undo", "packed-refs", "reftable"].map((path) => entryAt(join(commonDir, path))?.mtimeMs);
  const stamp = [...changed, Math.floor(Date.now() / REREAD_MS)].join();
  if (listed.get(commonDir)?.stamp !== stamp) {
    // One broken repository must not take the page with it.
    const snapshots = listSnapshots(worktree, services.configs.for(root).config["undo.keepDays"]).catch(() => []);
    listed.set(commonDir, { stamp, snapshots });
  }
  return listed.get(commonDir)!.snapshots;
}

export async function gates(c: Context<PageEnv>): Promise<Response> {
  const { visit } = c.var, { services } = visit, monthly = c.req.query("span") === "month";
  const filter = {
    guard: c.req.query("guard") || undefined,
    verdict: c.req.query("verdict") || undefined,
    before: numberIn(c, "before"),
  };
  const decisions = await findDecisions(services.store, PAGE_SIZE + 1, filter);
  const repositories = repositoriesAmong(await knownWorktrees(visit));
  const snapshots = await Promise.all(repositories.map((worktree) => snapshotsOf(visit, worktree)));
  return respond(
    c,
    "Gates",
    <Gates
      filter={filter}
      guards={GUARDS.map(({ name }) => name).sort()}
      decisions={decisions.slice(0, PAGE_SIZE)}
      hasOlder={decisions.length > PAGE_SIZE}
      snapshots={snapshots.flat().sort((a, b) => b.at - a.at).slice(0, SHOWN_SNAPSHOTS)}
      monthly={monthly}
      calls={await (monthly ? meterOf(services).read(30, 24) : meterOf(services).read(24, 1))}
    />,
  );
}
