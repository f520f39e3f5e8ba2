import { UsageError } from "../../../core/errors.ts";
import { oneLine } from "../../../core/text.ts";
import { baseRemoteOf } from "../../../forge/remotes.ts";
import { defaultRemote } from "../../../git/notes.ts";
import { gitLine } from "../../../git/run.ts";
import { headCommit, type Worktree } from "../../../git/worktree.ts";
import { resolveCommit } from "../../receipt/store.ts";

const NAMES = ["main", "master", "trunk", "develop"];

/** The latest commit that HEAD shares with any of `lines`. */
const forkPoint = (root: string, ...lines: string[]): Promise<string> =>
  gitLine(root, ["merge-base", "HEAD", ...lines], { accept: [1] });

async function mainLineIn(root: string, folder: string): Promise<string[]> {
  const refs = ["HEAD", ...NAMES].map((name) => `${folder}/${name}`);
  const present = (await gitLine(root, ["for-each-ref", "--format=%(refname)", ...refs])).split("\n");
  return refs.filter((ref) => present.includes(ref)).slice(0, 1);
}

/** A fork has two, and either may lag behind. */
async function mainLines(root: string): Promise<string[]> {
  const own = await defaultRemote(root, "fetch"), remotes = own ? [own, await baseRemoteOf(root, own)] : [];
  const lines = (await Promise.all(remotes.map((remote) => mainLineIn(root, `refs/remotes/${remote}`)))).flat();
  return lines.length > 0 ? lines : await mainLineIn(root, "refs/heads");
}

/** Where the current work began: its fork from `named`, or else from the main line. Undefined before any commit. */
export async function startOfWork(worktree: Worktree, named: string | undefined): Promise<string | undefined> {
  const { root } = worktree, head = await headCommit(worktree);
  if (named) {
    const fork = await forkPoint(root, (await resolveCommit(root, named)).commit);
    if (fork) return fork;
    throw new UsageError(`"${oneLine(named)}" shares no history with HEAD. Give another base.`);
  }
  const lines = head ? await mainLines(root) : [];
  return lines.length > 0 && await forkPoint(root, ...lines) || head;
}
