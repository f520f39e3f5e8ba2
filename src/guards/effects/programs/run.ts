import type { FileEffect, Invocation, Word } from "../effects.ts";
import type { FileDetails } from "../recorder.ts";
import type { Shell } from "../shell/shell.ts";
import type { Stream } from "../shell/stream.ts";

/** What a program inherits from whatever starts it. */
export interface Launch {
  readonly cwd: string | undefined;
  readonly env: Invocation["env"];
  readonly stdin?: Stream;
}

/** One program as it runs. */
export interface Run extends Launch {
  readonly shell: Shell;
  readonly invocation: Invocation;
  readonly args: readonly Word[];
  file(action: FileEffect["action"], word: Word, details?: FileDetails): FileEffect | undefined;
  /** Starts another program from this one. */
  start(words: readonly Word[], changes?: Partial<Launch>): Stream;
  /** Starts a new shell on `code`, with `positional` as `$0`, `$1`… */
  startShell(code: Word, positional?: readonly Word[]): Stream;
}

/** Records a program's effects, and returns what is known of its output. Tables key it by names, space-separated. */
export type Handler = (run: Run) => Stream | void;

export function byName<Value>(...tables: Record<string, Value>[]): ReadonlyMap<string, Value> {
  const entries = tables.flatMap((table) => Object.entries(table));
  return new Map(entries.flatMap(([names, value]) => names.split(" ").map((name) => [name, value])));
}
