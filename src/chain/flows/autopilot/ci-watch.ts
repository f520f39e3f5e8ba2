import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { messageOf } from "../../../core/errors.ts";
import { oneLine } from "../../../core/text.ts";
import { giveWay } from "../../../core/turns.ts";
import { connectForge } from "../../../forge/connect.ts";
import { type Check, type Forge, ForgeError, type PullRequest } from "../../../forge/forge.ts";
import { git } from "../../../git/run.ts";
import { masker } from "../../../runner/run.ts";
import { Tail } from "../../../runner/tail.ts";
import type { Advancing } from "../../advance.ts";
import type { ChainRecord } from "../../record.ts";
import { Blocked } from "./attempt.ts";
import { type Expectation, judgeCi, type Sight } from "./ci-verdict.ts";
import { mergeAdvice } from "./git-steps.ts";
import { findPullRequest, pullRequestOf, usable } from "./pull-request.ts";
import { shortId } from "./publishing.ts";
import { routeOf } from "./route.ts";

const FASTEST_POLL_MS = 200, SLOWEST_POLL_MS = 30_000;
const SKIPS_CI = /\[(skip[ _-]ci|ci[ _-]skip|no ci|skip actions|actions skip)\]|^skip-checks: ?true/im;
const LOGS_SHOWN = 3, LOG_CHARACTERS_READ = 500_000;

/** The chain's request as it is now. It throws if that has been closed, merged without `commit`, or redirected. */
export async function currentRequest(record: ChainRecord, forge: Forge, commit: string): Promise<PullRequest> {
  const request = await forge.pullRequest(pullRequestOf(record)!.number);
  // A person who closed it may have opened another from the same branch.
  return request.state === "closed" && await findPullRequest(record, forge, commit) || usable(record, request, commit);
}

export const movedOn = (record: ChainRecord, commit: string): Blocked =>
  new Blocked(`The pull request's head is not ${shortId(commit)}: someone else has pushed to its branch.`, {
    fix: mergeAdvice(routeOf(record.plan)),
  });

async function refuseSkipping(root: string, commit: string, { checks }: Sight): Promise<void> {
  if (!checks.every(({ state }) => state === "skipped" || state === "missing")) return;
  const marker = (await git(root, ["show", "--no-patch", "--format=%B", commit])).match(SKIPS_CI)?.[0];
  if (!marker) return;
  throw new Blocked(`No check ran, as the message of ${shortId(commit)} says ${marker}.`, {
    fix: "Add an empty commit without it (`git commit --allow-empty`), then call `next`.",
  });
}

/** Returns once the checks on `commit` have come to a result. Whatever else ends the wait is thrown. */
export async function watchCi(
  record: ChainRecord,
  setting: Advancing,
  commit: string,
  expected: Expectation,
): Promise<{ checks: readonly Check[]; failed: Check[] }> {
  const { target, baseRemote, base } = routeOf(record.plan), forge = connectForge(target, setting);
  const started = Date.now(), deadline = started + setting.config["autopilot.waitSeconds"] * 1000;
  async function look(): Promise<Sight> {
    const request = await currentRequest(record, forge, commit), moved = request.head.commit !== commit;
    return { moved, conflicts: request.conflicts, checks: moved ? [] : await forge.checks(request) };
  }
  async function wait(ms: number, why: string): Promise<void> {
    setting.progress(`${Math.round((Date.now() - started) / 1000)} s: waiting for CI: ${why}`);
    await sleep(ms, undefined, { signal: setting.signal });
  }
  for (let seen = "", since = started;;) {
    const sight = await look().catch(async (error) => {
      if (!(error instanceof ForgeError && error.retryInMs && Date.now() + error.retryInMs < deadline)) throw error;
      await wait(error.retryInMs, error.message);
    });
    if (!sight) continue;
    const now = Date.now();
    if (JSON.stringify(sight) !== seen) [seen, since] = [JSON.stringify(sight), now];
    const verdict = judgeCi(sight, expected, now - since);
    switch (verdict.kind) {
      case "passed":
        await refuseSkipping(record.place.root, commit, sight);
        return { checks: sight.checks, failed: [] };
      case "failed":
        return { checks: sight.checks, failed: verdict.checks };
      case "moved":
        throw movedOn(record, commit);
      case "conflicts":
        throw new Blocked(`The pull request conflicts with ${base}.`, {
          fix: mergeAdvice({ remote: baseRemote, branch: base }),
        });
      case "stuck":
        await refuseSkipping(record.place.root, commit, sight);
        throw new Blocked(`CI cannot finish on ${shortId(commit)}: ${verdict.why}.`);
    }
    // A quiet period that has begun may run to its end.
    const running = sight.checks.some(({ state }) => state === "pending");
    if (now >= deadline && (running || since > deadline + SLOWEST_POLL_MS)) {
      throw new Blocked(`CI has no result after ${Math.round((now - started) / 1000)} s: ${verdict.why}.`);
    }
    await wait(
      Math.min(SLOWEST_POLL_MS, Math.max(FASTEST_POLL_MS, expected.quietMs / 6, (now - started) / 10)),
      verdict.why,
    );
  }
}

async function excerptOf(log: string, env: Record<string, string>): Promise<string> {
  // What follows the last error of a GitHub job is its clean-up.
  const error = log.lastIndexOf("##[error]"), end = error < 0 ? -1 : log.indexOf("\n", error), tail = new Tail();
  for (const line of log.slice(0, end < 0 ? undefined : end).slice(-LOG_CHARACTERS_READ).split(/[\r\n]+/)) {
    tail.add(stripVTControlCharacters(line.slice(0, 2000)).replace(/^\d{4}-[\d-]+T[\d:.]+Z /, ""));
    await giveWay();
  }
  return tail.text(true, masker(env));
}

export async function logsOf(failed: readonly Check[], { env }: Advancing): Promise<string> {
  const logs = failed.slice(0, LOGS_SHOWN).map(async ({ name, url = "", log }) => {
    const text = await log?.().catch((error) => `(The log cannot be read. ${messageOf(error)})`);
    return `--- ${oneLine(`${name} ${url}`, 400)}\n${await excerptOf(text ?? "", env)}`;
  });
  return (await Promise.all(logs)).join("\n");
}
