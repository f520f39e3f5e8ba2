import { existsSync } from "node:fs";
import { mkdir, readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { digest } from "../core/digest.ts";
import { messageOf, Refusal } from "../core/errors.ts";
import type { Worktree } from "../git/worktree.ts";
import { Checkout, type Content } from "./base/checkout.ts";
import { removeTree } from "./files.ts";
import { redirect } from "./base/redirect.ts";
import { type CheckRequest, runCheck } from "./app/exercise.ts";
import { PROGRESS_EVERY_MS, type RunResult } from "./run.ts";

export type ScratchRequest = Omit<CheckRequest, "root" | "cwd"> & { /** Relative to the top. */ folder: string };

const TIDY_AFTER_MS = 1500;
const EXPIRE_AFTER_MS = 3 * 24 * 60 * 60_000;

/**
 * One checkout per worktree, outside it, for running other content than the worktree holds.
 * Runs are quickest in this order: the warmed tree, that tree with an overlay, then the current tree.
 */
export class ScratchCheckouts {
  private readonly folder: string;
  private readonly checkouts = new Map<string, Checkout>();
  private readonly queues = new Map<string, Promise<unknown>>();
  private readonly tidying = new Map<string, ReturnType<typeof setTimeout>>();

  constructor(stateFolder: string) {
    this.folder = join(stateFolder, "scratch");
    // Whatever cannot be removed now is tried again by the next daemon.
    Deno.unrefTimer(setTimeout(() => this.expire().catch(() => {}), TIDY_AFTER_MS));
  }

  /** Does the slow part ahead of time: checks out `tree`, the base, and copies the dependencies. */
  async warm(worktree: Worktree, tree: string): Promise<void> {
    const slot = this.slotOf(worktree);
    await this.inTurn(slot, () => this.prepare(slot, worktree, (checkout) => checkout.settleOn(tree)));
  }

  /** Throws a `Refusal` when the content cannot be set up. */
  run(worktree: Worktree, content: Content, { folder, ...request }: ScratchRequest): Promise<RunResult> {
    const slot = this.slotOf(worktree), started = Date.now();
    const { promise, resolve, reject } = Promise.withResolvers<RunResult>();
    const waiting = setInterval(
      () => request.onProgress?.(Date.now() - started, "Preparing a copy of the base"),
      PROGRESS_EVERY_MS,
    );
    const cancel = (): void => resolve({ ending: "cancelled", exitCode: null, durationMs: 0, tail: "" });
    const stopWaiting = (): void => (clearInterval(waiting), request.signal?.removeEventListener("abort", cancel));
    request.signal?.addEventListener("abort", cancel);

    this.inTurn(slot, async () => {
      const checkout = await this.prepare(slot, worktree, (checkout) => checkout.show(content));
      const cwd = join(checkout.root, folder);
      if (!existsSync(cwd)) throw new Refusal(`The base cannot be run: it has no folder ${folder}.`);
      const redirected = await redirect(request, { from: worktree.root, to: checkout.root }, slot);
      stopWaiting();
      return await runCheck({ ...request, ...redirected, root: checkout.root, cwd })
        .finally(() => this.tidyLater(slot, checkout));
    }).then(resolve, reject);
    return promise.finally(stopWaiting);
  }

  discard(worktree: Worktree): Promise<void> {
    const slot = this.slotOf(worktree);
    return this.inTurn(slot, () => this.remove(slot));
  }

  /** Removes the checkouts of chains that nobody came back to. */
  async expire(): Promise<void> {
    for (const name of existsSync(this.folder) ? await readdir(this.folder) : []) {
      const slot = join(this.folder, name);
      const isOld = async (): Promise<boolean> => Date.now() - (await stat(slot)).mtimeMs > EXPIRE_AFTER_MS;
      if (await isOld()) await this.inTurn(slot, async () => await isOld() && await this.remove(slot));
    }
  }

  private slotOf(worktree: Worktree): string {
    return join(this.folder, digest(worktree.root).slice(0, 12));
  }

  private inTurn<T>(slot: string, work: () => Promise<T>): Promise<T> {
    const result = (this.queues.get(slot) ?? Promise.resolve()).then(work);
    this.queues.set(slot, result.catch(() => {}));
    return result;
  }

  /** A run can damage its checkout in any way, so one that fails is built anew before giving up. */
  private async prepare(slot: string, worktree: Worktree, step: (it: Checkout) => Promise<void>): Promise<Checkout> {
    clearTimeout(this.tidying.get(slot));
    const isUsed = existsSync(slot), base = this.checkouts.get(slot)?.base;
    const attempt = async (base?: string): Promise<Checkout> => {
      await mkdir(slot, { recursive: true, mode: 0o700 });
      await Deno.utime(slot, new Date(), new Date());
      const checkout = this.checkouts.get(slot) ?? new Checkout(worktree, await Deno.realPath(slot));
      this.checkouts.set(slot, checkout);
      if (base) await checkout.settleOn(base);
      await step(checkout);
      return checkout;
    };
    try {
      return await attempt().catch(async (error) => {
        if (!isUsed) throw error;
        await this.remove(slot);
        return await attempt(base);
      });
    } catch (error) {
      await this.remove(slot);
      throw new Refusal(`The base could not be checked out: ${messageOf(error)}`);
    }
  }

  private tidyLater(slot: string, checkout: Checkout): void {
    // A failure shows again, with its remedy, when the checkout is next needed.
    const timer = setTimeout(() => this.inTurn(slot, () => checkout.reset()).catch(() => {}), TIDY_AFTER_MS);
    Deno.unrefTimer(timer);
    this.tidying.set(slot, timer);
  }

  private async remove(slot: string): Promise<void> {
    clearTimeout(this.tidying.get(slot));
    this.checkouts.delete(slot);
    await removeTree(slot);
  }
}
