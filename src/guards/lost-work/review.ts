import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { isFolder, realPath } from "../../core/files.ts";
import { isWithin } from "../../core/paths.ts";
import { someOf } from "../../core/text.ts";
import type { KeptBranch, KeptStash } from "../../git/snapshots.ts";
import { findWorktree, type Worktree } from "../../git/worktree.ts";
import type { Effects, FileEffect, GitCall } from "../effects/effects.ts";
import { descent } from "../effects/paths.ts";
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

  /** Files and folders of which an earlier step would keep a copy. */
  readonly copied = new Set<string>();
  /** For each place that an earlier step would move something to, the move that took it from where it is now. */
  readonly moves = new Map<string, FileEffect>();
  readonly #made = new Set<string>();
  readonly #checkouts = new Map<string, Checkout>();

  constructor(readonly effects: Effects, readonly context: GuardContext) {
    this.places = new Places(context);
  }

  /** Notes what `effect` makes or moves, for the effects after it. */
  follow(effect: FileEffect): void {
    const { action, path, movedTo, bulk } = effect;
    if (movedTo) {
      const first = this.moves.get(path) ?? effect;
      this.moves.delete(path);
      if (movedTo !== first.path) this.moves.set(movedTo, first);
    } else if (!bulk && (action === "write" || action === "append" || action === "create")) {
      for (let made = path; !existsSync(made); made = dirname(made)) this.#made.add(made);
    }
  }

  /** Whether the session made `path`, in an earlier call or an earlier step of this one. */
  isOwn(path: string): boolean {
    return descent("/", path).some((step) => this.#made.has(step)) || this.context.createdBySession(path);
  }

  /** Whether an earlier step would move what is at `path` out of the way. */
  isVacated(path: string): boolean {
    return this.moves.values().some((move) => !move.bulk && isWithin(path, move.path));
  }

  isCopied(path: string): boolean {
    return descent("/", path).some((step) => this.copied.has(step));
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
      !this.isCopied(path) && !(isNew && this.context.createdBySession(path))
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
