import { resolve } from "node:path";
import * as z from "zod";
import type { Configs } from "../../config/configs.ts";
import { Refusal } from "../../core/errors.ts";
import { count, oneLine, someOf } from "../../core/text.ts";
import { type Restored, restoreSnapshot } from "../../git/restore.ts";
import { listSnapshots, type Snapshot } from "../../git/snapshots.ts";
import { findWorktree, headCommit, type Worktree } from "../../git/worktree.ts";
import { redact } from "../../secrets/redact.ts";
import { type Operation, operation, type Outcome } from "../operation.ts";

function listing(snapshots: Snapshot[], here: Worktree, keepDays: number): Outcome {
  const data = snapshots.map(({ id, at, before, root, branch, head = null }) => (
    { id, at: new Date(at).toISOString(), before, worktree: root, branch, head }
  ));
  const rows = snapshots.map(({ id, at, before, root, branch }) =>
    `${id}  ${new Date(at).toLocaleString("sv").slice(0, 16)}  ${root === here.root ? branch : root}  before: ${before}`
  );
  const text = rows.length === 0
    ? `No snapshots. One is taken before a command that would lose work, and kept for ${count(keepDays, "day")}.`
    : `${rows.join("\n")}\n\nRestore one with: assay undo <id> [paths…]`;
  return { data: { snapshots: data }, text };
}

function report({ root, files, stashes, branches, undo }: Restored, snapshot: Snapshot, moved: boolean): string {
  const lines = [
    files.length > 0 && `Restored ${count(files.length, "file")} in ${root}: ${someOf(files, 10)}`,
    ...stashes.map((label) => `Restored the stash "${oneLine(label, 80)}".`),
    ...branches.map((name) => `Restored the branch ${name}.`),
    undo && `To take this back: assay undo ${undo}`,
  ].filter(Boolean);
  if (lines.length === 0) lines.push(`Nothing to restore: what ${snapshot.id} holds is already in place.`);
  if (moved) lines.push(`HEAD was not moved. At the time it was ${snapshot.head!.slice(0, 8)}, on ${snapshot.branch}.`);
  return lines.join("\n");
}

const INPUT = z.object({ id: z.string().min(1).optional(), paths: z.array(z.string()).default([]) });

export async function undoIn(cwd: string, { id, paths }: z.infer<typeof INPUT>, configs: Configs): Promise<Outcome> {
  const here = findWorktree(cwd);
  if (!here) throw new Refusal(`${cwd} is not in a git repository. Run \`assay undo\` in the one that lost work.`);
  const keepDays = configs.for(here.root).config["undo.keepDays"];
  const snapshots = await listSnapshots(here, keepDays);
  if (!id) return listing(snapshots, here, keepDays);
  const matching = id === "last" ? snapshots.slice(0, 1) : snapshots.filter((snapshot) => snapshot.id.startsWith(id));
  if (matching.length !== 1) {
    const problem = matching.length > 0 ? "Several snapshots match" : "No snapshot matches";
    throw new Refusal(`${problem} "${id}". Run \`assay undo\` to list them.`);
  }
  const [snapshot] = matching, only = paths.map((path) => resolve(Deno.realPathSync(cwd), path));
  const restored = await restoreSnapshot(snapshot, here, only, keepDays);
  const data = { ...restored, stashes: restored.stashes.map((label) => redact(label)) };
  const moved = !!snapshot.head && snapshot.head !== await headCommit(findWorktree(data.root)!);
  return { data: { restored: snapshot.id, ...data }, text: report(data, snapshot, moved) };
}

const undo = operation({
  name: "undo",
  callers: ["person"],
  input: INPUT,
  run: (input, { cwd, services }) => undoIn(cwd, input, services.configs),
});

export const UNDO_OPERATIONS: Operation[] = [undo];
