// The worktree in which an order is carried out.
import { copyFileSync, existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { Refusal } from "../../core/errors.ts";
import { git, gitLine } from "../../git/run.ts";
import { withoutHooks } from "../../git/settings.ts";
import { findWorktree } from "../../git/worktree.ts";
import { runCommand, type RunRequest } from "../../runner/run.ts";
import type { Order } from "./order.ts";

/** A retry finds its worktree, or makes it again from the branch. */
export async function prepareWorktree(
  order: Order,
  setting: Pick<RunRequest, "env" | "signal" | "timeoutMs">,
): Promise<void> {
  const { origin, worktree: root, branch, setup, definition } = order;
  if (findWorktree(root)?.root !== root) {
    const exists = await gitLine(origin, ["branch", "--list", "--", branch]);
    const place = exists ? ["--force", "--", root, branch] : ["--no-track", "-b", branch, "--", root, order.start];
    await git(origin, ["worktree", "add", "--quiet", ...place], { env: withoutHooks({}) });
    if (definition && existsSync(join(origin, definition))) {
      mkdirSync(dirname(join(root, definition)), { recursive: true });
      copyFileSync(join(origin, definition), join(root, definition));
    }
  }
  const result = setup && await runCommand({ ...setting, command: setup, root, cwd: root });
  if (result && result.exitCode !== 0) {
    throw new Refusal(`The setup command failed. A retry takes another with --setup.\n${result.tail}`);
  }
}
