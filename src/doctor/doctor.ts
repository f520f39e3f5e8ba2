import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { installedPlugin } from "../claude/install.ts";
import { readInventory } from "../claude/inventory.ts";
import { readRegistry } from "../claude/registry.ts";
import { defaultConfigDir } from "../claude/transcripts/layout.ts";
import { messageOf } from "../core/errors.ts";
import { realPath } from "../core/files.ts";
import { assayHome } from "../core/paths.ts";
import { isRunning } from "../core/process.ts";
import { executablePath } from "../core/self.ts";
import { liveAddress } from "../daemon/address.ts";
import { callDaemon } from "../daemon/client.ts";
import type { Health } from "../daemon/operations/health.ts";
import { findWorktree } from "../git/worktree.ts";
import type { Registration } from "../trail/facts.ts";
import { type Check, fail, ok, warn } from "./check.ts";
import { checkLogin } from "./login.ts";
import { checkIntegrity, checkVersions, sendCanary } from "./plugin.ts";
import { checkClaude, checkGit } from "./programs.ts";
import { checkRegistration, checkSilencing, readSources } from "./settings.ts";
import { checkConfig, checkDatabase, checkFolder } from "./state.ts";
import { checkChains, checkSessions } from "./work.ts";

const DAEMON_PATIENCE_MS = 10_000;
const NOT_STARTED = warn(
  "daemon",
  "It was not started, so the hooks, sessions and chains were not checked.",
  "Mend the lines marked ✗, then run `assay doctor` again.",
);

/** One check that breaks must not hide the others. */
function attempt(name: string, check: () => Check | Check[] | Promise<Check>): Promise<Check | Check[]> {
  return Promise.try(check).catch((error) =>
    fail(name, `Could not be checked: ${messageOf(error)}`, "Put that right, then run `assay doctor` again.")
  );
}

async function askDaemon(sessions: Registration[]): Promise<{ health?: Health; check: Check }> {
  const request = { input: { sessions: sessions.map(({ id }) => id) }, cwd: Deno.cwd(), env: {} };
  try {
    const { data } = await callDaemon("health", request, { signal: AbortSignal.timeout(DAEMON_PATIENCE_MS) });
    const health = data as Health;
    return { health, check: ok("daemon", `It answers (pid ${health.daemon.pid}).`) };
  } catch (error) {
    const remedy = `Run \`assay stop\` and try again. ${join(assayHome(), "daemon.log")} may say more.`;
    return { check: fail("daemon", messageOf(error), remedy) };
  }
}

/** The plugin that was named, else the one that this executable is part of, else the installed one. */
function pluginToCheck(named: string | undefined, installed: string): string {
  const beside = dirname(realPath(executablePath()));
  return named ? resolve(named) : readInventory(beside) ? beside : installed;
}

async function examineAll(pluginDir: string | undefined): Promise<Check[]> {
  const home = assayHome(), env = Deno.env.toObject(), cwd = Deno.cwd(), root = findWorktree(cwd)?.root;
  const configDir = env.CLAUDE_CONFIG_DIR ? resolve(env.CLAUDE_CONFIG_DIR) : defaultConfigDir(env.HOME ?? "/");
  const sources = readSources(configDir, existsSync(join(cwd, ".claude")) ? cwd : root ?? cwd);
  const installed = installedPlugin(home), plugin = pluginToCheck(pluginDir, installed);
  const inventory = readInventory(plugin), isInstalled = realPath(plugin) === realPath(installed);

  // Starting a daemon would make a state folder, mend its mode or replace a damaged database. So those come first.
  const state = existsSync(home)
    ? [checkFolder(home), await attempt("database", () => checkDatabase(home))].flat()
    : [];
  const mayAsk = liveAddress(home) || (inventory || state.length > 0) && state.every(({ status }) => status !== "fail");
  const sessions = readRegistry(configDir)
    .filter(({ foreign, process }) => !foreign && isRunning(process.pid, process.started));
  const { health, check: daemon } = mayAsk ? await askDaemon(sessions) : { check: NOT_STARTED };
  const checks = await Promise.all([
    attempt("version", () => checkVersions(inventory, health?.daemon)),
    attempt("claude", checkClaude),
    attempt("plugin", () => checkIntegrity(plugin)),
    isInstalled ? attempt("registration", () => checkRegistration(sources, configDir, dirname(installed))) : [],
    attempt("settings", () => checkSilencing(sources, env, home)),
    daemon,
    inventory && mayAsk ? attempt("hooks", () => sendCanary(plugin, cwd)) : [],
    health ? checkSessions(sessions, health.lastHeard) : [],
    attempt("config", () => checkConfig(home, root ?? cwd, health?.untrusted ?? [])),
    attempt("git", checkGit),
    root ? attempt("forge", () => checkLogin(root, env)) : [],
    state,
    health ? checkChains(health.chains) : [],
  ]);
  return checks.flat();
}

/** Looks at the whole installation from this folder. It mends nothing, and needs no working daemon. */
export async function examine(pluginDir?: string): Promise<Check[]> {
  try {
    return await examineAll(pluginDir);
  } catch (error) {
    return [fail("doctor", messageOf(error), "Put that right, then run `assay doctor` again.")];
  }
}
