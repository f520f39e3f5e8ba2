import { isWithin } from "../../core/paths.ts";
import { someOf } from "../../core/text.ts";
import type { KeptBranch, KeptStash } from "../../git/snapshots.ts";
import { findWorktree, type Worktree } from "../../git/worktree.ts";
import type { Effects, GitCall } from "../effects/effects.ts";
import { isFolder, realPath } from "../effects/paths.ts";
import type { GuardContext } from "../guard.ts";
import { type Change, Checkout } from "./checkout.ts";
import { Places } from "./places.ts";

export interface Loss {
  /** What is at stake, to follow "would": "discard uncommitted work in a.ts". Absent if a snapshot is enough. */
  readonly stake?: string;
  readonly remedy?: string;
  /** The worktree to snapshot, if that helps. */
  readonly worktree?: Worktree;
  readonly stashes?: readonly KeptStash[];
  readonly branches?: readonly KeptBranch[];
  /** No file on disk is at risk. */
  readonly refsOnly?: boolean;
}

/** One step of a command, played against what git says. It returns what it would lose. */
export type Step = () => Promise<Loss | undefined | void> | Loss | undefined;

/** What a git command does to the checkout that it runs in. Undefined if it is harmless as written. */
export type GitRule = (
  call: GitCall,
  review: Review,
) => ((checkout: Checkout) => Promise<Loss | undefined | void>) | undefined;

/** All that the steps of one call share. */
export class Review {
  readonly places: Places;

  /** Files and folders that earlier steps would copy. */
  readonly copied: string[] = [];
  readonly #checkouts = new Map<string, Checkout>();

  constructor(readonly effects: Effects, readonly context: GuardContext) {
    this.places = new Places(context);
  }

  checkout(worktree: Worktree): Checkout {
    if (!this.#checkouts.has(worktree.root)) this.#checkouts.set(worktree.root, new Checkout(worktree));
    return this.#checkouts.get(worktree.root)!;
  }

  /** Undefined if the repository is unknown, or does not exist before the command runs. */
  checkoutOf({ cwd }: GitCall): Checkout | undefined {
    const worktree = cwd && isFolder(cwd) ? findWorktree(cwd) : undefined;
    const fresh = this.effects.git.some((call) =>
      call.subcommand === "init" && call.cwd === cwd && call.args.length < 3
    );
    return worktree && !(fresh && realPath(cwd!) !== worktree.root) ? this.checkout(worktree) : undefined;
  }

  /** The loss of `changes`, leaving out files that the session made or that an earlier step copies. */
  lossOf(changes: readonly Change[], verb: string, worktree: Worktree, remedy: string): Loss | undefined {
    const lost = changes.filter(({ path, isNew }) =>
      !this.copied.some((copy) => isWithin(path, copy)) && !(isNew && this.context.createdBySession(path))
    );
    if (lost.length === 0) return undefined;
    const list = (ignored: boolean) =>
      someOf(
        lost.filter(({ state }) => (state === "ignored") === ignored).map(({ path }) => this.places.show(path)),
        8,
      );
    const work = list(false), credentials = list(true);
    const stakes = [
      work && `uncommitted work in ${work}`,
      credentials && `the ignored ${credentials}, which neither git nor \`assay undo\` can bring back`,
    ];
    const stake = `${verb} ${stakes.filter(Boolean).join(", and ")}`;
    return work ? { stake, remedy, worktree } : { stake, remedy: "Copy it somewhere safe first, or leave it out." };
  }
}
