import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { register, removeIfEmpty, removeInstallation, unregister, writeInstallation } from "../claude/install.ts";
import { writePlugin } from "../claude/plugin.ts";
import { messageOf, UsageError } from "../core/errors.ts";
import { assayHome } from "../core/paths.ts";
import { shellQuote, someOf } from "../core/text.ts";
import { liveAddress } from "../daemon/address.ts";
import { ensureDaemon, stopDaemon } from "../daemon/launch.ts";
import type { Outcome } from "../daemon/operation.ts";
import { workFolder } from "../daemon/work/order.ts";
import { findWorktree } from "../git/worktree.ts";
import { howToPurge, purge } from "./purge.ts";

export interface InstallOptions {
  dir?: string;
  scope: string;
  register: boolean;
}

const NO_CLIENT = "Claude Code is not on PATH.";
const IN_REPOSITORIES =
  "Repositories keep their .assay/ folder, receipts (refs/notes/assay) and snapshots (refs/assay/).";

function projectFor(scope: string): string | undefined {
  if (scope === "user") return undefined;
  const root = findWorktree(Deno.cwd())?.root;
  if (!root) throw new UsageError(`--scope ${scope} is for one repository, and this folder is in none. Run it in one.`);
  return root;
}

export async function install({ dir, scope, register: registers }: InstallOptions): Promise<Outcome> {
  if (dir !== undefined) {
    if (!dir) throw new UsageError("--dir needs the name of a folder.");
    const plugin = resolve(dir);
    writePlugin(plugin, Deno.execPath());
    return { data: { plugin }, text: `Wrote the plugin. Try it with: claude --plugin-dir ${shellQuote(plugin)}` };
  }
  const home = assayHome(), project = projectFor(scope), written = writeInstallation(home);
  const registered = registers && await register(home, scope, project);
  // The shim talks to whichever daemon is up, so an older one has to make way now.
  if (liveAddress(home)) await ensureDaemon(home);
  const next = registered
    ? `Assay is installed. Start \`claude\` in ${project ?? "a git repository"} and type: /assay:build <what you want>`
    : registers
    ? "Claude Code is not on PATH, so the plugin is not registered. Install Claude Code, then run `assay install`."
    : `Wrote the plugin to ${written.plugin}, and did not register it.`;
  const path = `For the \`assay\` command: export PATH=${shellQuote(dirname(written.command))}:"$PATH"`;
  return { data: { ...written, scope, registered }, text: `${next}\n${path}`, failed: registers && !registered };
}

export async function uninstall(options: { purge?: boolean }): Promise<Outcome> {
  // A client that is missing or broken must not keep anyone from getting rid of Assay.
  const home = assayHome(), obstacle = await unregister().then((done) => done ? "" : NO_CLIENT, messageOf);
  // With the plugin gone first, no hook can start the daemon again.
  removeInstallation(home);
  await stopDaemon(home);
  const work = workFolder(home);
  removeIfEmpty(work);
  const others = options.purge ? await purge(home) : [], kept = existsSync(home) ? home : null;
  const records = "chains, ledger, trail and config";
  const text = [
    "Assay is uninstalled; restart open Claude Code sessions.",
    obstacle && `${obstacle}\nIf it still lists the plugin, run: claude plugin marketplace remove assay`,
    options.purge
      ? `Deleted your ${records} from ${home}.`
      : kept && `Your ${records} are still in ${home}. To remove them, ${howToPurge(home)}.`,
    others.length > 0 && `Left there, as not Assay's: ${someOf(others)}.`,
    existsSync(work) &&
    `Worktrees of work orders stay in ${work}, as they may hold unsaved work. Use \`git worktree remove\` on each.`,
    IN_REPOSITORIES,
  ].filter(Boolean).join("\n");
  const data = { unregistered: !obstacle, purged: Boolean(options.purge), kept };
  return { data, text, failed: Boolean(obstacle) && obstacle !== NO_CLIENT };
}
