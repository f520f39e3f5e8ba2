import { UsageError } from "../../../core/errors.ts";
import { oneLine } from "../../../core/text.ts";
import { defaultRemote } from "../../../git/notes.ts";
import { gitLine } from "../../../git/run.ts";
import { headCommit, type Worktree } from "../../../git/worktree.ts";
import { resolveCommit } from "../../receipt/store.ts";

const forkPoint = (root: string, commit: string): Promise<string> =>
  gitLine(root, ["merge-base", commit, "HEAD"], { accept: [1] });

async function mainLines(root: string): Promise<string[]> {
  const remote = await defaultRemote(root, "fetch"), names = ["main", "master", "trunk", "develop"];
  const refs = [
    ...remote ? ["HEAD", ...names].map((name) => `refs/remotes/${remote}/${name}`) : [],
    ...names.map((name) => `refs/heads/${name}`),
  ];
  const present = (await gitLine(root, ["for-each-ref", "--format=%(refname)", ...refs])).split("\n");
  return refs.filter((ref) => present.includes(ref));
}

/** Where the current work began: its fork from `named`, or else from the main line. Undefined before any commit. */
export async function startOfWork(worktree: Worktree, named: string | undefined): Promise<string | undefined> {
  const { root } = worktree, head = await headCommit(worktree);
  if (named) {
    const fork = await forkPoint(root, (await resolveCommit(root, named)).commit);
    if (fork) return fork;
    throw new UsageError(`"${oneLine(named)}" shares no history with HEAD. Give another base.`);
  }
  const [main] = head ? await mainLines(root) : [];
  return main && await forkPoint(root, main) || head;
}
