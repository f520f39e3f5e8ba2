import { appendFileSync, existsSync, lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Worktree } from "../../git/worktree.ts";

const MARKER = ".worktree-keep";
const CONTENT = "Assay holds this file while a session works here, so that Claude Desktop leaves the worktree alone.\n";

const statOf = (root: string) => lstatSync(join(root, MARKER), { throwIfNoEntry: false });

export function holdMarker({ root, commonDir }: Worktree): void {
  if (statOf(root)) return;
  const exclude = join(commonDir, "info", "exclude"), rules = existsSync(exclude) ? readFileSync(exclude, "utf8") : "";
  if (!/^\/?\.worktree-keep\s*$/m.test(rules)) {
    mkdirSync(dirname(exclude), { recursive: true });
    appendFileSync(exclude, `${rules && !rules.endsWith("\n") ? "\n" : ""}${MARKER}\n`);
  }
  writeFileSync(join(root, MARKER), CONTENT, { flag: "wx" });
}

/** Removes the marker, unless someone else put it there. Returns whether it did. */
export function liftMarker(root: string): boolean {
  const stat = statOf(root), path = join(root, MARKER);
  const ours = Boolean(stat?.isFile() && stat.size === CONTENT.length && readFileSync(path, "utf8") === CONTENT);
  if (ours) rmSync(path);
  return ours;
}
