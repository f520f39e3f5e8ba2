import { existsSync } from "node:fs";
import { join } from "node:path";
import { shellQuote } from "../../core/text.ts";
import type { CallerSetup, TranscriptFile } from "../../trail/client.ts";
import { entriesOf } from "../../trail/files.ts";

const SESSION = /^[^/]+\/(?!agent-)([\w-]+)\.jsonl$/;
const SUBAGENT = /^[^/]+\/([\w-]+)\/subagents\/(?:[^/]+\/){0,3}agent-([\w-]+)\.jsonl$/;
const HOLDER = /^[^/]*(\/[\w-]+(\/subagents(\/[^/]+){0,3})?)?$/;

export const transcriptFolder = (configDir: string): string => join(configDir, "projects");

export function identify(name: string): Pick<TranscriptFile, "session" | "agent"> | undefined {
  const match = SESSION.exec(name) ?? SUBAGENT.exec(name);
  return match ? { session: match[1], agent: match[2] } : undefined;
}

export const mayHold = (name: string): boolean => HOLDER.test(name);

export const defaultConfigDir = (home: string): string => join(home, ".claude");

/** Where people keep further accounts: `~/.claude-work` and the like. A backup is no account. */
export function accountsIn(home: string): string[] {
  return entriesOf(home).filter(({ name }) => /^\.claude[-_\d]/.test(name) && !/backup|\b(bak|old)\b/i.test(name))
    .map(({ name }) => join(home, name)).filter((folder) => existsSync(transcriptFolder(folder)));
}

export function resumeCommand(
  { id, configDir, folder }: { id: string; configDir: string; folder?: string },
  caller: CallerSetup,
): string {
  // Naming the default folder is not the same as naming none: the client would look for its sign-in elsewhere.
  const account = configDir !== defaultConfigDir(caller.home)
    ? `CLAUDE_CONFIG_DIR=${shellQuote(configDir)} `
    : caller.configDir === configDir
    ? ""
    : "env -u CLAUDE_CONFIG_DIR ";
  return `${folder ? `cd ${shellQuote(folder)} && ` : ""}${account}claude --resume ${shellQuote(id)}`;
}
