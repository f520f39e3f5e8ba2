import { existsSync, realpathSync } from "node:fs";
import type { HookEvent } from "../claude/event.ts";
import { REVIEWER_AGENT, REVIEWER_TOOLS } from "../claude/names.ts";
import type { Config } from "../config/config.ts";
import type { Worktree } from "../git/worktree.ts";
import type { GuardContext } from "../guards/guard.ts";
import type { Creations } from "../guards/history/creations.ts";
import type { Grants } from "../store/grants.ts";

/** What Assay knows about a call besides the event itself. */
export interface Knowledge {
  readonly home: string;
  readonly worktree: Worktree | undefined;
  readonly config: Config;
  readonly grants: Grants;
  readonly creations: Creations;
  readonly dryRun?: boolean;
}

const resolved = new Map<string, string>();

/** Effects name real paths, so the few fixed folders that they are compared with must be real too. */
function realFolder(path: string): string {
  if (!resolved.has(path) && existsSync(path)) resolved.set(path, realpathSync.native(path));
  return resolved.get(path) ?? path;
}

export function guardContext({ payload, client }: HookEvent, known: Knowledge): GuardContext {
  const { agent_id: id, agent_type: type = "" } = payload;
  return {
    cwd: payload.cwd,
    home: client.home,
    tmpdir: client.tmpdir,
    worktree: known.worktree,
    projectDir: client.projectDir && realFolder(client.projectDir),
    assayHome: realFolder(known.home),
    claudeConfigDir: realFolder(client.configDir),
    pluginRoot: client.pluginRoot && realFolder(client.pluginRoot),
    config: known.config,
    grants: known.grants,
    sessionId: payload.session_id,
    agent: id ? { id, type, tools: type === REVIEWER_AGENT ? REVIEWER_TOOLS : undefined } : undefined,
    unattended: false,
    dryRun: known.dryRun ?? false,
    createdBySession: (path) => known.creations.includes(path),
  };
}
