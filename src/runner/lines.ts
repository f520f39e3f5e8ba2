import { stripVTControlCharacters } from "node:util";

const LONGEST_LINE = 4096;

/** Cuts a stream of text into lines as a terminal would leave them: no colours, and only the last redraw. */
export class Lines {
  private pending = "";

  constructor(private readonly onLine: (line: string) => void) {}

  write(text: string): void {
    let start = 0;
    for (let end; (end = text.indexOf("\n", start)) >= 0; start = end + 1) {
      this.append(text.slice(start, end));
      this.onLine(this.unfinished);
      this.pending = "";
    }
    this.append(text.slice(start));
  }

  end(): void {
    if (this.pending) this.write("\n");
  }

  /** The line in progress, such as a row of dots. */
  get unfinished(): string {
    return (this.pending.includes("\x1b") ? stripVTControlCharacters(this.pending) : this.pending).trimEnd();
  }

  private append(text: string): void {
    if (!text) return;
    if (text.includes("\r") || this.pending.endsWith("\r")) {
      const drawn = (this.pending + text).split("\r").findLast(Boolean) ?? "";
      this.pending = drawn.slice(0, LONGEST_LINE) + (text.endsWith("\r") ? "\r" : "");
    } else if (this.pending.length < LONGEST_LINE) {
      this.pending = (this.pending + text).slice(0, LONGEST_LINE);
    }
  }
}
