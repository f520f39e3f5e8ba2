import { printable } from "../core/text.ts";

const KEPT_LINES = 120;
const LINES_AFTER_FAILURE = 24;
const SHOWN_LINE = 300;
const SHOWN_CHARACTERS = 4000;
const ENDING_CHARACTERS = 1500;

const FAILURE =
  /^\s*(?:not ok\b|[✖✗×●] |--- FAIL|FAIL\b|FAILED\b|ERROR\b|\[ERROR\]|E {3}|_{3,} .+ _{3,}$|---- .+ ----$|panic:|Traceback |\w*(?:Error|Exception)\b|error(?:\[\w+\])?:)|\berror TS\d|\bFAILED\b/;
const ROUTINE =
  /^\s*(?:ok\b|[✔✓√] |PASS\b|--- PASS|=== (?:RUN|PAUSE|CONT)|# Subtest: |---$|\.\.\.$|duration_ms: |type: '|\?\s+\S+\s+\[no test|(?:at )?.{0,80}\bnode:(?:internal|async_hooks))| \.\.\. ok\b| PASSED\b/;

interface Line {
  readonly number: number;
  readonly text: string;
}

/** Keeps the useful part of a log of any length: its first failures, and its end. */
export class Tail {
  private seen = 0;
  private excerptEnd = 0;
  private readonly failures: Line[] = [];
  private readonly notable: Line[] = [];
  private readonly latest: Line[] = [];

  add(text: string): void {
    if (!text) return;
    const line = { number: ++this.seen, text };
    keep(this.latest, line);
    if (ROUTINE.test(text)) return;
    keep(this.notable, line);
    if (this.failures.length >= KEPT_LINES) return;
    if (FAILURE.test(text)) this.excerptEnd = this.seen + LINES_AFTER_FAILURE;
    if (this.seen <= this.excerptEnd) this.failures.push(line);
  }

  get lastLine(): string {
    return this.latest.at(-1)?.text ?? "";
  }

  /** The latest lines as they came, for someone who watches. */
  recent(unfinished: string, mask: (text: string) => string): string {
    return showable([...this.latest.map(({ text }) => text), unfinished], mask).slice(-KEPT_LINES).join("\n").trimEnd();
  }

  text(failed: boolean, mask: (text: string) => string): string {
    const show = (lines: Line[]): string[] => showable(lines.map(({ text }) => text), mask);
    const last = (lines: string[], room: number): string[] => fitting(lines.toReversed(), room).reverse();

    const everything = show(this.latest);
    if (!failed) return last(everything, ENDING_CHARACTERS).join("\n");
    if (everything.join("\n").length <= SHOWN_CHARACTERS && this.seen === this.latest.length) {
      return everything.join("\n");
    }
    // The very last lines stay even if routine: after a timeout they say where the run stood.
    const closing = [...new Set([...this.notable, ...this.latest.slice(-3)])].sort((a, b) => a.number - b.number);
    const shown = show(closing);
    const endingStart = closing.at(-last(shown, ENDING_CHARACTERS).length)?.number ?? 0;
    const earlier = this.failures.filter(({ number }) => number < endingStart);
    const fitsWhole = this.notable.length < KEPT_LINES && shown.join("\n").length < SHOWN_CHARACTERS;
    if (fitsWhole || earlier.length === 0) return last(shown, SHOWN_CHARACTERS).join("\n");
    const excerpt = fitting(show(earlier), SHOWN_CHARACTERS - ENDING_CHARACTERS);
    return [...excerpt, "…", ...last(shown, ENDING_CHARACTERS)].join("\n");
  }
}

/** `mask` sees more than is shown, so that a cut cannot leave half a secret. */
function showable(lines: string[], mask: (text: string) => string): string[] {
  return printable(mask(lines.join("\n"))).split("\n")
    .map((line) => line.length > SHOWN_LINE ? `${line.slice(0, SHOWN_LINE).toWellFormed()}…` : line);
}

function keep(lines: Line[], line: Line): void {
  if (lines.push(line) >= 2 * KEPT_LINES) lines.splice(0, KEPT_LINES);
}

function fitting(lines: string[], room: number): string[] {
  return lines.filter((line) => (room -= line.length + 1) >= 0);
}
