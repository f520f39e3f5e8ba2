import { isAbsolute, join, normalize, relative } from "node:path";
import { realPath } from "../../core/files.ts";
import { giveWay } from "../../core/turns.ts";
import { readFiles } from "../../git/blobs.ts";
import { redact } from "../../secrets/redact.ts";
import type { Citation, GradedFinding } from "./facts.ts";
import { squeeze } from "./findings.ts";

export interface Located {
  grade: "verified" | "moved";
  line: number;
}

/** A text made ready for many quotes. */
export class Quotable {
  private readonly lines: string[];
  private readonly whole: string;
  private masked?: Quotable;

  constructor(private readonly text: string) {
    this.lines = text.split(/\r\n?|\n/).map(squeeze);
    this.whole = this.lines.join("");
  }

  /** Also finds a quote that was copied from the brief, with its diff markers or a masked credential. */
  find({ quote, line }: Omit<Citation, "path">): Located | undefined {
    const unmarked = quote.split("\n").every((part) => /^([-+ ]|$)/.test(part)) ? quote.replace(/^[-+]/gm, "") : quote;
    return this.locate(quote, line) ?? this.locate(unmarked, line) ??
      (this.masked ??= new Quotable(redact(this.text))).locate(unmarked, line);
  }

  occurrences(quote: string): number {
    return this.whole.split(squeeze(quote.replace(/^-/gm, ""))).length - 1;
  }

  /** Where `quote` stands, whitespace aside: at `line` if it is there, otherwise as near to it as it occurs. */
  locate(quote: string, line: number | undefined): Located | undefined {
    const wanted = squeeze(quote), { lines, whole } = this;
    if (!wanted) return undefined;
    let nearest: number | undefined, first = 0, firstEnd = lines[0].length;
    // The line that holds each end of a match only moves forward, so this stays linear.
    let last = 0, lastEnd = firstEnd;
    for (let at = whole.indexOf(wanted); at >= 0; at = whole.indexOf(wanted, at + 1)) {
      while (firstEnd <= at) firstEnd += lines[++first].length;
      while (lastEnd < at + wanted.length) lastEnd += lines[++last].length;
      if (line === undefined) return { grade: "moved", line: first + 1 };
      if (line > first && line <= last + 1) return { grade: "verified", line };
      if (nearest === undefined || Math.abs(first + 1 - line) < Math.abs(nearest - line)) nearest = first + 1;
      if (first >= line) break;
    }
    return nearest === undefined ? undefined : { grade: "moved", line: nearest };
  }
}

/** The path as git names it; undefined outside the worktree. */
function treePath(root: string, path: string): string | undefined {
  const inside = isAbsolute(path) ? relative(root, path) : normalize(path);
  return inside === ".." || inside === "." || inside.startsWith("../") || inside.startsWith("./") ? undefined : inside;
}

export interface Sources {
  root: string;
  /** Where the reviewer read the files, if not at the root. */
  copy?: string;
  /** Where the session works, relative to the root: a reviewer may name paths from there. */
  folder: string;
  /** The reviewed tree, then the earlier ones whose removed lines may be quoted. */
  trees: string[];
  /** The former paths of renamed files. */
  formerly?: ReadonlyMap<string, string>;
  criteria: string[];
  /** A plan under review, which is cited by the path "plan". */
  plan?: string;
}

/** Checks each quote against git's copy of the reviewed tree. No file on disk is read. */
export async function gradeFindings(
  filed: Omit<GradedFinding, "grade">[],
  { root, copy = root, folder, trees, formerly, criteria, plan }: Sources,
): Promise<GradedFinding[]> {
  const spellings = (written: string) => {
    const path = written.replace(/:\d+([-:]\d+)?$/, "");
    const others = isAbsolute(path) ? [realPath(path)] : [join(folder, path), path.replace(/^[ab]\//, "")];
    const named = [written, path, ...others].flatMap((one) => treePath(copy, one) ?? []);
    return [...new Set([...named, ...named.flatMap((one) => formerly?.get(one) ?? [])])];
  };
  const paths = [...new Set(filed.flatMap(({ path }) => spellings(path)))];
  const files = await Promise.all(trees.map((tree) => readFiles(root, tree, paths))),
    ready = new Map<string, Quotable>();
  const quotable = (text: string) => ready.getOrInsertComputed(text, () => new Quotable(text));

  function grade(finding: Omit<GradedFinding, "grade">): GradedFinding {
    const [first, ...others] = trees.flatMap((tree, index) =>
      spellings(finding.path).flatMap((path) => {
        const text = files[index].get(path), found = text !== undefined && quotable(text).find(finding);
        return found ? [{ source: quotable(text), place: { ...found, path, foundIn: { tree } } }] : [];
      })
    );
    // A removed line may have a twin that is still there, and that the finding is not about.
    const removed = first?.place.grade === "moved" &&
      others.find(({ source, place }) =>
        place.grade === "verified" && source.occurrences(finding.quote) > first.source.occurrences(finding.quote)
      );
    if (first) return { ...finding, ...(removed || first).place };
    const inPlan = plan !== undefined && quotable(plan).find(finding);
    if (inPlan) return { ...finding, ...inPlan, path: "plan", foundIn: "criteria" };
    const path = spellings(finding.path)[0] ?? finding.path;
    return criteria.some((text) => quotable(text).locate(finding.quote, undefined))
      ? { ...finding, path, grade: "verified", foundIn: "criteria" }
      : { ...finding, path, grade: "unsupported" };
  }

  const graded: GradedFinding[] = [];
  for (const finding of filed) {
    await giveWay();
    graded.push(grade(finding));
  }
  return graded;
}
