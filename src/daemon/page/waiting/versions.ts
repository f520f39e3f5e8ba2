import { boardOf, trackedWorktrees } from "../features/boards.ts";
import { linksIn } from "../features/links.ts";
import { projectName } from "../projects.ts";
import type { Source, Waiting } from "./source.ts";

const MAX_BOARDS = 10;
/** The boards after these catch up a moment later. */
const FRESH_BOARDS = 2;

/** Worktrees of one repository share their versions, so each is listed once. */
export const waitingVersions: Source = async (scene) => {
  const found = new Map<string, Waiting>();
  const worktrees = (await trackedWorktrees(scene)).slice(0, MAX_BOARDS);
  const read = await Promise.allSettled(
    worktrees.map((worktree, at) => boardOf(scene, worktree, !scene.polling && at < FRESH_BOARDS)),
  );
  worktrees.forEach((worktree, index) => {
    const links = linksIn(worktree), project = projectName(worktree.root), board = read[index];
    for (const { subject, number, commit, at, goal } of board.status === "fulfilled" ? board.value.waiting : []) {
      found.getOrInsert(`${worktree.commonDir} ${subject} ${commit}`, {
        kind: "Version",
        about: { label: goal.title, href: links.subject(subject) },
        text: `Version ${number}, commit \`${commit.slice(0, 8)}\`, is ready for you to try.`,
        project,
        since: Date.parse(at),
        actions: [{ label: "Accept", href: links.decide("accept", subject, commit) }],
      });
    }
  });
  return [...found.values()];
};
