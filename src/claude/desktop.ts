import { statSync } from "node:fs";
import { join } from "node:path";
import type { Worktree } from "../git/worktree.ts";
import { redact } from "../secrets/redact.ts";
import type { DesktopRecord } from "../trail/facts.ts";
import { entriesOf, readRecord, textOf } from "../trail/files.ts";
import { titleOf } from "../trail/text.ts";
import type { Client } from "./event.ts";
import { registrationOf } from "./registry.ts";

const APP_FOLDER = Deno.build.os === "darwin" ? "Library/Application Support/Claude" : ".config/Claude";

const parsed = new Map<string, { stamp: number; id?: string; record: DesktopRecord }>();

/** Claude Desktop's own record of each session, by session id. They lie in <account>/<organisation>/. */
export function desktopRecords(home: string): Map<string, DesktopRecord> {
  const root = join(home, APP_FOLDER, "claude-code-sessions"), records = new Map<string, DesktopRecord>();
  for (const { name: account } of entriesOf(root)) {
    const files = entriesOf(join(root, account)).flatMap(({ name }) => entriesOf(join(root, account, name)));
    for (const file of files.filter((file) => file.isFile() && /^local_.*\.json$/.test(file.name))) {
      const path = join(file.parentPath, file.name), stamp = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (parsed.get(path)?.stamp !== stamp) {
        const { cliSessionId, isArchived, title } = readRecord(path);
        const record = { account, archived: isArchived === true, title: titleOf(redact(textOf(title) ?? "")) };
        parsed.set(path, { stamp, id: textOf(cliSessionId), record });
      }
      const { id, record } = parsed.get(path)!;
      if (id) records.set(id, record);
    }
  }
  return records;
}

/** Whether Claude Desktop may hand this worktree to another session. */
export function isDesktopWorktree({ root, gitDir, commonDir }: Worktree, { configDir, pid }: Client): boolean {
  if (gitDir === commonDir) return false;
  return /\/\.claude[/-]worktrees\//.test(root) || Boolean(pid && registrationOf(configDir, pid)?.desktop);
}
