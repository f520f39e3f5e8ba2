import { cargo } from "./cargo.ts";
import { go } from "./go.ts";
import { deno, jest, mocha, nodeSpec, vitest } from "./javascript.ts";
import { gradle, maven } from "./jvm.ts";
import { pytest, unittest } from "./python.ts";
import { nameOf, type Reader, type Tally, tally } from "./tally.ts";
import { tap } from "./tap.ts";

const pnpm: Reader = (emit) => ({
  line(text) {
    if (!text.includes("ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL")) return;
    emit(tally("pnpm", { partial: true, unnamed: "pnpm stopped at the first failing package; add --no-bail" }));
  },
});

const READERS = [pnpm, tap, nodeSpec, jest, vitest, mocha, deno, pytest, unittest, go, cargo, maven, gradle];
/** How pnpm, Turborepo, concurrently and Docker Compose label the lines of tasks that run side by side. */
const LABEL = /^([\w@./-]+[ :]test[\w:-]*:|\[\d+\]|[\w.-]+-\d+ +\|)(?: |$)/;
const MOST_LABELS = 500;
const MOST_RUNS = 10_000;

/** Finds the test runs in a log. */
export class LogReader {
  /** The package scripts that npm and its kin said they ran. */
  readonly scripts: string[] = [];
  private readonly runs: { run: Tally; scope: string }[] = [];
  private readonly streams = new Map<string, ReturnType<Reader>[]>();
  private workspace = "";
  private scriptFollows = false;

  line(line: string): void {
    const [prefix = "", label = ""] = this.streams.size < MOST_LABELS && LABEL.exec(line) || [];
    const text = line.slice(prefix.length);
    if (this.scriptFollows && this.scripts.length < MOST_RUNS) this.scripts.push(text);
    const workspace = /^> (\S+)@\S* \S+/.exec(text)?.[1];
    this.scriptFollows = Boolean(workspace);
    if (workspace) this.workspace = workspace;
    for (const reader of this.streams.get(label) ?? this.open(label)) reader.line(text);
  }

  end(): Tally[] {
    for (const readers of this.streams.values()) readers.forEach((reader) => reader.end?.());
    const certain = this.runs.filter(({ run }) => !run.isDoubtful), runs = certain.length > 0 ? certain : this.runs;
    // Two packages may well have a test file and a test of the same name.
    const isShared = new Set(runs.map(({ scope }) => scope)).size > 1;
    return runs.map(({ run, scope }) =>
      isShared ? { ...run, failures: run.failures.map((name) => nameOf(scope, name)) } : run
    );
  }

  private open(label: string): ReturnType<Reader>[] {
    const emit = (run: Tally): void => {
      if (this.runs.length < MOST_RUNS) this.runs.push({ run, scope: label.replace(/ *[:|]$/, "") || this.workspace });
    };
    const readers = READERS.map((reader) => reader(emit));
    this.streams.set(label, readers);
    return readers;
  }
}
