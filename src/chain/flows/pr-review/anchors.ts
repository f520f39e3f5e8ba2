// Where on a pull request's diff a finding can be pinned. A forge refuses the whole review for one line outside it.
import type { InlineComment } from "../../../forge/forge.ts";
import { git } from "../../../git/run.ts";
import type { GradedFinding, Round } from "../../review/facts.ts";
import { changedPaths } from "../../review/renames.ts";

export type Anchor = Omit<InlineComment, "body">;
type Line = Pick<Anchor, "line" | "oldLine">;

/** The lines that the hunks of a patch show. */
export function linesIn(patch: string): Line[] {
  const lines: Line[] = [];
  let oldLine = 0, line = 0, inHunk = false;
  for (const text of patch.split("\n")) {
    const header = text.match(/^@@ -(\d+)\S* \+(\d+)/), mark = text[0];
    if (header) [oldLine, line, inHunk] = [Number(header[1]), Number(header[2]), true];
    else if (text.startsWith("diff ")) inHunk = false;
    else if (inHunk && mark === "+") lines.push({ line: line++ });
    else if (inHunk && mark === "-") lines.push({ oldLine: oldLine++ });
    else if (inHunk && mark === " ") lines.push({ line: line++, oldLine: oldLine++ });
  }
  return lines;
}

/** For each finding its place on the diff, or undefined if its line is not shown there. */
export async function anchorsOf(
  root: string,
  { from, tree }: Pick<Round, "from" | "tree">,
  findings: readonly GradedFinding[],
): Promise<(Anchor | undefined)[]> {
  const files = await changedPaths(root, from, tree),
    shown = new Map<string, Line[]>(),
    anchors: (Anchor | undefined)[] = [];
  const diff = [
    "-c",
    "diff.suppressBlankEmpty=false",
    "--literal-pathspecs",
    "diff-tree",
    "-p",
    "-M",
    "-U3",
    from,
    tree,
  ];
  for (const { path, line, foundIn } of findings) {
    const removed = typeof foundIn === "object" && foundIn.tree !== tree;
    const file = files.find((file) => (removed ? file.oldPath : file.path) === path);
    if (file && !shown.has(file.path)) {
      shown.set(file.path, linesIn(await git(root, [...diff, "--", file.oldPath, file.path])));
    }
    const place = file && line && shown.get(file.path)!.find((one) => (removed ? one.oldLine : one.line) === line);
    anchors.push(place ? { ...file, ...place } : undefined);
  }
  return anchors;
}
