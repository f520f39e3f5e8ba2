/** With the plan and evidence, a brief stays under the 60,000 characters that are known to arrive whole. */
const PART_SIZE = 36_000;

const GENERATED =
  /^diff --git .*(\.lock|-lock\.(json|yaml)|\.lockb|go\.sum|npm-shrinkwrap\.json|\.min\.(js|css)|\.(js|css)\.map)"?$/;
const DATA = /\.(jsonl?|csv|tsv|svg|snap|har)"?$/;
const GENERATED_SHOWN = 6000, BULK_SHOWN = 2 * PART_SIZE, SAMPLE = 2000;

export interface DiffParts {
  /** Together they hold the whole patch. A file that is left out has a line that says so. */
  parts: string[];
  changedLines: number;
}

function shown(section: string): string {
  const header = section.slice(0, section.indexOf("\n"));
  if (section.includes("\0")) return `${header}\n(Binary file: its content is not shown.)\n`;
  const bulky = section.length > GENERATED_SHOWN && GENERATED.test(header)
    ? "Generated"
    : section.length > BULK_SHOWN &&
      (DATA.test(header) ? "Data" : section.includes("\ndeleted file mode ") && "Deleted");
  if (!bulky) return section;
  return `${section.slice(0, section.lastIndexOf("\n", SAMPLE) + 1) || `${header}\n`}` +
    `(${bulky} file: its diff has ${section.length} characters, and only the start is shown.)\n`;
}

/** Cuts one file's diff at line ends where it can. Each later piece names the file again. */
function piecesOf(section: string, size: number): string[] {
  const header = `${section.slice(0, section.indexOf("\n")).slice(0, size / 4)} (continued)\n`, pieces: string[] = [];
  for (let start = 0; start < section.length;) {
    const prefix = start > 0 ? header : "", room = section.slice(start, start + size - prefix.length);
    const length = start + room.length < section.length && room.lastIndexOf("\n") + 1 || room.length;
    pieces.push(prefix + room.slice(0, length));
    start += length;
  }
  return pieces;
}

export function splitDiff(patch: string, size = PART_SIZE): DiffParts {
  const sections = patch.split(/(?<=\n)(?=diff --git )/).filter(Boolean).map(shown), parts = [""];
  for (const piece of sections.flatMap((section) => piecesOf(section, size))) {
    if (parts.at(-1)!.length + piece.length > size) parts.push("");
    parts[parts.length - 1] += piece;
  }
  const changedLines = sections.reduce((sum, text) => sum + (text.match(/^[-+](?!--|\+\+)/gm)?.length ?? 0), 0);
  return { parts, changedLines };
}
