// Where the work goes. The approval shows it, so it is settled from local facts alone.
import * as z from "zod";
import { Refusal, UsageError } from "../../../core/errors.ts";
import { parseInput } from "../../../core/input.ts";
import { count, oneLine, someOf } from "../../../core/text.ts";
import type { Repository } from "../../../forge/forge.ts";
import { baseRemoteOf, repositoryOf } from "../../../forge/remotes.ts";
import { defaultRemote } from "../../../git/notes.ts";
import { gitFields, gitLine } from "../../../git/run.ts";
import { DEFINITIONS } from "../../../git/tracker-files.ts";
import { currentBranch } from "../../../git/worktree.ts";
import type { Plan } from "../../plan.ts";
import type { Opening, Prepared } from "../definition.ts";

const name = z.string().trim().regex(/^[^-+@\s][^\s]*$/, "is not a name that git takes").max(200).optional();
const detailsSchema = z.strictObject({
  remote: name,
  branch: name,
  baseRemote: name,
  base: name,
  suiteInCi: z.array(z.string().trim().min(1).max(200)).max(20).optional(),
});

/** The `details` of an autopilot plan. */
export interface Route {
  readonly remote: string;
  readonly branch: string;
  /** The repository behind `remote`. */
  readonly source: Repository;
  readonly baseRemote: string;
  readonly base: string;
  /** Where the pull request is opened: in a fork, not the source. */
  readonly target: Repository;
  /** The checks that stand for the suite. Empty if it runs here. */
  readonly suiteInCi: readonly string[];
  /** How many fixes for failing CI are pushed without asking. */
  readonly fixes: number;
}

export const routeOf = ({ details }: Plan): Route => details as Route;

/** Work on one of these gets a branch of its own, and comes back as a pull request. */
const SHARED = /^(main|master|trunk|develop|development|staging|production|release[/-]v?\d.*)$/;

function slugOf(title: string): string {
  const words = title.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().match(/[a-z\d]+/g) ?? ["change"];
  return words.slice(0, 6).join("-").slice(0, 40).replace(/-$/, "");
}

/** Every local and remote branch, with what it points to if it is a remote's HEAD. */
async function readBranches(root: string): Promise<Map<string, string>> {
  const lines = await gitLine(root, ["for-each-ref", "--format=%(refname) %(symref)", "refs/heads", "refs/remotes"]);
  return new Map(lines.split("\n").map((line) => line.split(" ")).map(([ref, to = ""]) => [ref, to]));
}

function freshBranch(title: string, taken: (branch: string) => boolean): string {
  // Git keeps no `assay/…` beside a branch called `assay`.
  const stem = `assay${taken("assay") ? "-" : "/"}${slugOf(title)}`;
  for (let number = 1;; number++) {
    const branch = number === 1 ? stem : `${stem}-${number}`;
    if (!taken(branch)) return branch;
  }
}

async function chooseRoute(plan: Plan, { worktree, config, live }: Opening): Promise<Route> {
  const { root } = worktree, earlier = live?.plan.flow === "autopilot" ? routeOf(live.plan) : undefined;
  const asked = { ...earlier, ...parseInput(detailsSchema, plan.details ?? {}, "autopilot's details") };
  const remote = asked.remote ?? await defaultRemote(root, "push");
  if (!remote) throw new Refusal("Autopilot needs a git remote, and there is none. Add one, or use the flow build.");
  const source = await repositoryOf(root, remote, "push"),
    baseRemote = asked.baseRemote ?? await baseRemoteOf(root, remote);
  const target = await repositoryOf(root, baseRemote, "fetch");
  if (target.host !== source.host) {
    throw new Refusal(
      `${remote} and ${baseRemote} are on different hosts. Name another \`baseRemote\` in \`details\`.`,
    );
  }

  const branches = await readBranches(root), current = await currentBranch(worktree);
  const on = (remote: string, branch: string) => branches.has(`refs/remotes/${remote}/${branch}`);
  const defaultOf = (remote: string) =>
    branches.get(`refs/remotes/${remote}/HEAD`)?.slice(`refs/remotes/${remote}/`.length);
  const isShared = (branch: string) => SHARED.test(branch) || [remote, baseRemote].map(defaultOf).includes(branch);
  const base = asked.base ?? [isShared(current) && current, defaultOf(baseRemote), "main", "master"]
    .find((branch) => branch && on(baseRemote, branch));
  if (!base) {
    throw new Refusal(
      `The default branch of ${baseRemote} is not known here. Fetch it, or give \`base\` in \`details\`.`,
    );
  }
  const isOwn = (branch: string) => branch !== "HEAD" && branch !== base && !isShared(branch);
  const branch = asked.branch ??
    (isOwn(current)
      ? current
      : freshBranch(plan.title, (name) => branches.has(`refs/heads/${name}`) || on(remote, name)));
  if (!isOwn(branch)) throw new UsageError(`Autopilot never pushes to ${branch}. Name another \`branch\`, or none.`);
  for (const ref of [branch, base]) {
    const valid = await gitLine(root, ["check-ref-format", "--branch", ref], { accept: [128] });
    if (valid !== ref) throw new UsageError(`"${oneLine(ref)}" is not a name that git takes for a branch.`);
  }
  if (branch !== current && branches.has(`refs/heads/${branch}`)) {
    throw new Refusal(`The branch ${branch} exists. Switch to it first, or name another \`branch\` in \`details\`.`);
  }
  const { suiteInCi = [] } = asked;
  if (suiteInCi.length > 0 && !plan.suite) throw new UsageError("With `suiteInCi`, give the `suite` that CI runs.");
  return { remote, branch, source, baseRemote, base, target, suiteInCi, fixes: config["autopilot.fixes"] };
}

/** What is here already, and would leave the machine along with the change. */
async function passengers(
  { feature }: Plan,
  { baseRemote, base }: Route,
  { worktree: { root }, live }: Opening,
): Promise<string[]> {
  if (live?.plan.flow === "autopilot") return [];
  const status = (...scope: string[]) => gitFields(root, ["status", "--porcelain", "-z", "--no-renames", ...scope]);
  // Work on a feature takes all of the tracker's new definitions along.
  const definitions = feature ? await status("--untracked-files=all", "--", ...DEFINITIONS) : [];
  const edited = [...new Set([...await status("--untracked-files=no"), ...definitions])];
  const commitsBeyond = async (known: string) =>
    Number(await gitLine(root, ["rev-list", "--count", "--ignore-missing", "HEAD", "--not", known]));
  const unpushed = await commitsBeyond("--remotes"), target = `refs/remotes/${baseRemote}/${base}`;
  const isFetched = await gitLine(root, ["for-each-ref", target]),
    pushed = isFetched ? await commitsBeyond(target) - unpushed : 0;
  return [
    ...edited.length > 0
      ? [`Uncommitted edits go along: ${oneLine(someOf(edited.map((entry) => entry.slice(3)), 3))}.`]
      : [],
    ...unpushed > 0 ? [`${count(unpushed, "unpushed commit goes", "unpushed commits go")} along.`] : [],
    ...pushed > 0 ? [`The proof does not cover ${count(pushed, "commit")} already pushed.`] : [],
  ];
}

export async function prepareRoute(plan: Plan, opening: Opening): Promise<Prepared> {
  const route = await chooseRoute(plan, opening), { remote, branch, source, target, base, suiteInCi } = route;
  const fork = source.path === target.path ? "" : `in ${source.path}; `;
  const notes = [
    `Then commits, pushes to ${oneLine(`${remote} ${branch}`)} (${fork}git hooks run) and opens a pull request into ` +
    `${target.host}/${target.path} ${oneLine(base)}. Never merges.`,
    ...suiteInCi.length > 0 ? [`The suite runs only in CI, as: ${oneLine(suiteInCi.join(", "))}.`] : [],
    ...await passengers(plan, route, opening),
  ];
  return { details: route, notes };
}
