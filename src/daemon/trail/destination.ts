import { resolve } from "node:path";
import { realPath } from "../../core/files.ts";
import { Refusal } from "../../core/errors.ts";
import { isWithin } from "../../core/paths.ts";
import { count, someOf } from "../../core/text.ts";
import { findWorktree, headCommit, type Worktree } from "../../git/worktree.ts";
import { entriesOf } from "../../trail/files.ts";
import { addWorktree, branchExists, carryWork, uncommittedIn } from "../../trail/handover/carry.ts";
import { placeOfWorktree } from "../../trail/place.ts";
import { shortId } from "../../trail/text.ts";
import { worktreeAt } from "./handoff.ts";
import type { Subject } from "./subject.ts";
import type { Asking } from "./trail.ts";

export interface Arrival {
  worktree?: Worktree;
  /** The tree of the uncommitted work, if it was copied. */
  carried?: string;
  notes: string[];
}

/** Where the work goes on. Nothing happens until `prepare` is called. */
export interface Destination {
  /** For the person's question. */
  text: string;
  /** Another worktree that is there already. */
  existing?: Worktree;
  prepare(): Promise<Arrival>;
}

async function carry(from: Worktree, to: Worktree): Promise<Arrival> {
  const work = await uncommittedIn(from), carried = await carryWork(from, work, to);
  const notes = [
    `Copied ${count(work.files.length, "uncommitted file")}; ${from.root} is unchanged. Ignored files stay there.`,
  ];
  const nested = work.nested.filter((path) => resolve(from.root, path) !== to.root);
  if (nested.length > 0) notes.push(`Not copied, as they are repositories of their own: ${someOf(nested)}.`);
  return { worktree: to, carried, notes };
}

async function sibling(from: Worktree | undefined, to: Worktree): Promise<Destination> {
  const fits = from && await headCommit(from) === await headCommit(to) && (await uncommittedIn(to)).files.length === 0;
  if (fits) {
    return {
      text: `in ${to.root}, with a copy of the uncommitted work`,
      existing: to,
      prepare: () => carry(from, to),
    };
  }
  const notes = from ? [`No files were copied from ${from.root}: ${to.root} has changes or another commit.`] : [];
  return { text: `in ${to.root}, as it is`, existing: to, prepare: () => Promise.resolve({ worktree: to, notes }) };
}

async function newWorktree(subject: Subject, repository: string, wanted: string | undefined): Promise<Destination> {
  const from = worktreeAt(subject.root), old = subject.branch === "HEAD" ? undefined : subject.branch;
  const start = from ? await headCommit(from) : old && await branchExists(repository, old) && `refs/heads/${old}`;
  if (!start) {
    throw new Refusal("That work has no commit or branch to start a worktree from. Name a worktree that exists.");
  }
  const id = shortId(subject.sessionId ?? subject.chains[0].id).replace(/[^\w-]/g, "");
  for (let attempt = 1;; attempt++) {
    const suffix = attempt === 1 ? id : `${id}-${attempt}`;
    const path = wanted ?? `${repository}-${suffix}`, branch = `${old ?? "takeover"}-${suffix}`;
    if (wanted && entriesOf(wanted).length > 0) {
      throw new Refusal(`${wanted} is neither empty nor a worktree. Name another folder.`);
    }
    if (entriesOf(path).length > 0 || await branchExists(repository, branch)) continue;
    const fill = (worktree: Worktree) => from ? carry(from, worktree) : Promise.resolve({ worktree, notes: [] });
    return {
      text: `in a new worktree ${path}, on a new branch ${branch}${
        from ? ", with a copy of the uncommitted work" : ""
      }`,
      prepare: () => addWorktree(repository, { path, branch, start }, fill),
    };
  }
}

/** `choice` is a folder, "new" for a new one beside the repository, or undefined to stay in place. */
export async function destinationOf(
  subject: Subject,
  choice: string | undefined,
  asking: Asking,
): Promise<Destination> {
  const from = worktreeAt(subject.root), here = findWorktree(asking.cwd);
  const path = choice && choice !== "new" ? realPath(resolve(asking.cwd, choice)) : undefined;
  if (choice === undefined ? from || subject.chains.length === 0 : from && path === from.root) {
    const notes = from || !subject.root ? [] : [`Its worktree, ${subject.root}, is gone.`];
    return {
      text: from ? `in place, in ${from.root}` : `in ${here?.root ?? asking.cwd}`,
      prepare: () => Promise.resolve({ worktree: from ?? here, notes }),
    };
  }
  const existing = choice === undefined ? here : worktreeAt(path);
  const home = from ?? worktreeAt(subject.session?.repository) ?? existing ?? here;
  if (!home) {
    throw new Refusal("That work is in no git repository that is still there. Run this inside its repository.");
  }
  if (existing && existing.commonDir !== home.commonDir) {
    throw new Refusal(
      `${existing.root} belongs to another repository. Name a worktree of ${placeOfWorktree(home).repository}.`,
    );
  }
  if (path && isWithin(path, home.commonDir)) throw new Refusal(`${path} is inside git's own folder. Name another.`);
  if (from && (await uncommittedIn(from)).files.some(({ status }) => /U|AA|DD/.test(status))) {
    throw new Refusal(`${from.root} has unresolved conflicts, which cannot be copied. Take it over in place.`);
  }
  return existing ? await sibling(from, existing) : await newWorktree(subject, placeOfWorktree(home).repository, path);
}
