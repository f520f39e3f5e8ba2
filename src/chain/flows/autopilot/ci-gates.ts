// What a person has to allow before another commit goes to CI.
import { count, oneLine, someOf } from "../../../core/text.ts";
import { changedFiles } from "../../../git/diff.ts";
import { gitFields } from "../../../git/run.ts";
import { met, type Obligation, type Situation } from "../../obligations/obligation.ts";
import { byPerson } from "../../obligations/person.ts";
import type { ChainRecord } from "../../record.ts";
import { entryKind } from "../entries.ts";
import { attempt } from "./attempt.ts";
import { routeOf } from "./route.ts";

/** What CI made of a commit. `failedJobs` leaves out workflows and pipelines; `tail` is never stored. */
export const ciResults = entryKind<
  { tree: string; commit: string; summary: string; green: boolean; failedJobs: string[]; tail?: string }
>("ci");
const setupChanges = entryKind<{ tree: string; since: string; files: { path: string; id: string }[] }>("ci-setup");

const CI_SETUP = [
  ".github/workflows/",
  ".github/actions/",
  ".gitlab-ci.yml",
  ".gitlab/ci/",
  ".circleci/",
  ".buildkite/",
  ".travis.yml",
  "azure-pipelines.yml",
  "Jenkinsfile",
];

export async function hasCiSetup(root: string, tree: string): Promise<boolean> {
  return (await gitFields(root, ["ls-tree", "-z", "--name-only", tree, "--", ...CI_SETUP])).length > 0;
}

/** The commits that stand as failed. One that passed when it was run again has cost nothing. */
function failedCommits(record: ChainRecord): number {
  const latest = new Map(ciResults.all(record).map(({ commit, green }) => [commit, green]));
  return [...latest.values()].filter((green) => !green).length;
}

export const fixesLeft = (record: ChainRecord): number => routeOf(record.plan).fixes - failedCommits(record) + 1;

/** Past the budget, each further fix takes a yes. */
export function ciBudget(situation: Situation): Obligation[] {
  const { record } = situation, last = ciResults.last(record), failures = failedCommits(record);
  if (!last || last.green || fixesLeft(record) > 0) return [];
  const detail = `CI has failed on ${count(failures, "commit")}, and the budget for fixes is used up`;
  return [byPerson(situation, {
    id: "ci-budget",
    basis: `${failures}`,
    question: `Let autopilot push one more fix? ${detail}.\nLast: ${last.summary}`,
    detail,
    before: `${detail}. Tell the user what fails and what you have tried`,
  })];
}

/** CI judges the change, so the change may not rewrite it unseen: once it stands for the suite, or has failed. */
export function ciSetup(situation: Situation): (Obligation & { changed?: boolean })[] {
  const { record, tree } = situation, id = "ci-setup";
  const since = routeOf(record.plan).suiteInCi.length > 0
    ? record.opened.base.tree
    : ciResults.all(record).find(({ green }) => !green)?.tree;
  if (!since) return [];
  const files = since === tree
    ? []
    : setupChanges.all(record).findLast((seen) => seen.tree === tree && seen.since === since)?.files;
  if (!files) {
    return [attempt(situation, id, "not checked on this tree yet", async (chain) => {
      const changed = await changedFiles(chain.place.root, since, tree);
      const files = changed.filter(({ path }) => CI_SETUP.some((start) => path.startsWith(start)));
      await chain.append(setupChanges.fact({ tree, since, files: files.map(({ path, id }) => ({ path, id })) }));
    })];
  }
  if (files.length === 0) return [{ id, ...met("CI's own files are unchanged") }];
  const paths = oneLine(someOf(files.map(({ path }) => path)));
  const confirmation = byPerson(situation, {
    id,
    basis: files.map(({ path, id }) => `${path} ${id}`).join(),
    question: `Accept a change to the CI that judges this work? It could make a failing check pass.\n${paths}`,
    detail: `the change rewrites its own CI: ${paths}`,
    before: `Your change rewrites the CI that judges it (${paths}). Restore that and call \`next\`. ` +
      "If CI itself is at fault, show the user the difference",
  });
  return [{ ...confirmation, changed: true }];
}
