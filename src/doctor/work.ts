import type { Health } from "../daemon/operations/health.ts";
import { MINUTE, type Registration } from "../trail/facts.ts";
import { ago, shortId } from "../trail/text.ts";
import { count } from "../core/text.ts";
import { type Check, fail, ok, warn } from "./check.ts";

const RESTART = "Restart that session. It began before Assay was installed, with --bare or --safe-mode, or where " +
  "settings silence hooks: run `assay doctor` in its folder.";

/** A session that began a turn well after its last hook event has lost its hooks. */
export function checkSessions(live: readonly Registration[], lastHeard: Health["lastHeard"]): Check[] {
  if (!lastHeard) {
    return [
      warn("session", "The trail, which records when sessions call, is out of order.", "Run `assay trail list`."),
    ];
  }
  if (live.length === 0) return [ok("session", "No Claude Code session is running.")];
  return live.map(({ id, cwd, state, updatedAt }) => {
    const heard = lastHeard[id], session = `${shortId(id)} in ${cwd}`;
    if (!heard) return fail("session", `${session} has never reached the daemon.`, RESTART);
    return state === "working" && updatedAt - heard > MINUTE
      ? fail("session", `${session} is working, but last reached the daemon ${ago(heard)}.`, RESTART)
      : ok("session", `${session} last reached the daemon ${ago(heard)}.`);
  });
}

export function checkChains(chains: Health["chains"]): Check[] {
  const orphans = chains.flatMap(({ id, title, root, hasWorktree, hasOwner, lastAt }) => {
    if (!hasWorktree) {
      const remedy =
        `In its repository, run \`assay trail takeover ${id} --worktree\`. Left alone, it ends in 30 days.`;
      return [warn("chains", `${id} (${title}) has lost its worktree, ${root}.`, remedy)];
    }
    if (hasOwner) return [];
    const detail = `${id} (${title}) in ${root} has no session, and last moved ${ago(lastAt)}.`;
    const remedy = "Start `claude` there and ask it to go on, or run `assay decide abandon` there.";
    return [warn("chains", detail, remedy)];
  });
  return orphans.length > 0
    ? orphans
    : [ok("chains", `${count(chains.length, "chain")} without a verdict, none orphaned.`)];
}
