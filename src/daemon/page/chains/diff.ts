import { giveWay } from "../../../core/turns.ts";
import { patchBetween } from "../../../git/diff.ts";
import { clip } from "../../../trail/text.ts";
import { redactLines } from "./excerpt.ts";

const PAGE_LINES = 800;
/** Lines before and after a page that are searched too, for a private key that crosses its edge. */
const MARGIN = 120;
const SEARCHED_CHARACTERS = 4000, SHOWN_CHARACTERS = 1000;

export interface DiffLine {
  path: string;
  kind: "added" | "removed" | "same" | "note";
  /** In the later tree; for a removed line, in the earlier one. */
  number?: number;
  text: string;
}

export interface DiffPage {
  lines: DiffLine[];
  files: Map<string, { added: number; removed: number }>;
  page: number;
  pages: number;
}

const KINDS = { "+": "added", "-": "removed", " ": "same" } as const;
const UNTOLD = /^(index |--- |similarity |new file mode 100644|$)/;

export async function parsePatch(patch: string): Promise<Pick<DiffPage, "lines" | "files">> {
  const lines: DiffLine[] = [], files: DiffPage["files"] = new Map();
  for (const section of patch.split(/^diff --git /m).slice(1)) {
    const [names, ...rest] = section.split("\n"), isBinary = section.includes("\0");
    const renamed = section.slice(0, section.indexOf("\n@@") >>> 0).match(/^rename to (.*)/m)?.[1];
    // Unless the file was renamed, the two names are the same, whatever they hold.
    const path = renamed ?? names.slice((names.length + 1) / 2).replace("b/", "");
    const counts = files.getOrInsert(path, { added: 0, removed: 0 }), before = lines.length;
    let at: { added: number; removed: number } | undefined;
    for (const line of isBinary ? ["A binary file."] : rest) {
      const hunk = line.match(/^@@ -(\d+)\S* \+(\d+)/), kind = at && KINDS[line[0] as keyof typeof KINDS];
      if (hunk) at = { removed: Number(hunk[1]), added: Number(hunk[2]) };
      if (at && kind) {
        lines.push({
          path,
          kind,
          number: at[kind === "removed" ? kind : "added"],
          text: line.slice(1).replace(/\r$/, ""),
        });
        if (kind !== "added") at.removed++;
        if (kind !== "removed") at.added++;
        if (kind !== "same") counts[kind]++;
      } else if (!UNTOLD.test(line) && !line.startsWith("+++ ")) lines.push({ path, kind: "note", text: line });
      if (lines.length % 500 === 0) await giveWay();
    }
    if (lines.length === before) lines.push({ path, kind: "note", text: "An empty file." });
  }
  return { lines, files };
}

async function pageOf(root: string, from: string, to: string, wanted: number): Promise<DiffPage> {
  const { lines, files } = await parsePatch(await patchBetween(root, from, to));
  const pages = Math.max(1, Math.ceil(lines.length / PAGE_LINES)), page = Math.min(wanted, pages);
  const start = (page - 1) * PAGE_LINES, searchedFrom = Math.max(0, start - MARGIN);
  const searched = lines.slice(searchedFrom, start + PAGE_LINES + MARGIN);
  const masked = redactLines(searched.map(({ text }) => text.slice(0, SEARCHED_CHARACTERS)).join("\n"));
  const shown = lines.slice(start, start + PAGE_LINES)
    .map((line, at) => ({ ...line, text: clip(masked[start - searchedFrom + at], SHOWN_CHARACTERS) }));
  return { lines: shown, files, page, pages };
}

let latest: { key: string; page: DiffPage } | undefined;

/** One page of the difference between two trees, with credentials masked. */
export async function diffPage(root: string, from: string, to: string, page: number): Promise<DiffPage> {
  const key = [root, from, to, page].join();
  if (latest?.key !== key) latest = { key, page: await pageOf(root, from, to, page) };
  return latest.page;
}
