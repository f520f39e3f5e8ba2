import { basename } from "node:path";
import { type Function as FunctionNode, parse, type ParsedScript } from "unbash";
import { type Condition, type Invocation, literal, type Word } from "../effects.ts";
import { type Recorder, Unreadable } from "../recorder.ts";
import { checkSize } from "./size.ts";
import type { Stream } from "./stream.ts";
import { runList } from "./walk.ts";

const MAX_DEPTH = 64;

/** The state of one shell process, as far as it can be known without running anything. */
export class Shell {
  cwd: string | undefined;
  env: Invocation["env"];
  /** `$0`, `$1`… Undefined in the outermost shell. */
  positional?: readonly Word[];
  /** Left by `pushd`. */
  folders: readonly (string | undefined)[] = [];
  stdin?: Stream;
  exitsOnError = false;
  exportsAll = false;
  conditions: readonly Condition[];
  #variables?: Map<string, readonly Word[] | undefined>;
  #functions?: Map<string, FunctionNode | undefined>;
  #depth: number;
  readonly #parent?: Shell;

  constructor(readonly recorder: Recorder, parent?: Shell) {
    this.#parent = parent;
    this.#depth = parent ? parent.#depth : 0;
    this.cwd = parent ? parent.cwd : recorder.surroundings.cwd;
    this.env = parent?.env ?? {};
    this.conditions = parent?.conditions ?? [];
  }

  /** A subshell: it sees this one's state, and its changes stay with it. */
  fork(stdin: Stream | undefined = this.stdin): Shell {
    const { positional, folders, exitsOnError, exportsAll } = this;
    return Object.assign(new Shell(this.recorder, this), { positional, folders, exitsOnError, exportsAll, stdin });
  }

  /** The elements of a variable; undefined if its value cannot be known. */
  variable(name: string): readonly Word[] | undefined {
    if (name === "PWD") return this.cwd === undefined ? undefined : [literal(this.cwd)];
    if (name === "@" || name === "*") return this.positional?.slice(1);
    if (/^\d+$/.test(name)) return this.positional?.slice(+name, +name + 1);
    if (this.#variables?.has(name)) return this.#variables.get(name);
    if (this.#parent) return this.#parent.variable(name);
    const { home, tmpdir, assayHome, projectDir, claudeConfigDir } = this.recorder.surroundings;
    // Whoever writes $TMPDIR means the temporary folder, set or not. On macOS it ends in a slash.
    const value = {
      TMPDIR: tmpdir ?? "/tmp/",
      HOME: home,
      ASSAY_HOME: assayHome,
      CLAUDE_PROJECT_DIR: projectDir,
      CLAUDE_CONFIG_DIR: claudeConfigDir,
    }[name];
    if (typeof value === "string") return [literal(value)];
    return name === "USER" && /^\/(home|Users)\/[^/]+$/.test(home) ? [literal(basename(home))] : undefined;
  }

  assign(name: string, values: readonly Word[] | undefined): void {
    (this.#variables ??= new Map()).set(name, values);
    if (values?.[0] && (this.exportsAll || Object.hasOwn(this.env, name))) this.export(name, values[0]);
  }

  export(name: string, value: Word): void {
    this.recorder.spend(Object.keys(this.env).length >> 5);
    this.env = { ...this.env, [name]: value };
  }

  function(name: string): FunctionNode | undefined {
    return this.#functions?.has(name) ? this.#functions.get(name) : this.#parent?.function(name);
  }

  define(name: string, definition: FunctionNode | undefined): void {
    (this.#functions ??= new Map()).set(name, definition);
  }

  /** Runs `work` one level deeper. */
  nested<Result>(work: () => Result): Result {
    if (++this.#depth > MAX_DEPTH) throw new Unreadable(`it is nested more than ${MAX_DEPTH} levels deep`);
    const result = work();
    this.#depth--;
    return result;
  }

  script(script: ParsedScript, complete = true): Stream {
    if (complete && script.errors?.length) this.recorder.unreadable ??= script.errors[0].message;
    // Each level of substitution is parsed again.
    this.recorder.spend(1, (script.end - script.pos) * this.#depth * 2);
    return runList(this, script.commands);
  }

  /** Runs text as shell code. Text with unknown parts may well be valid once they are filled in. */
  source({ text, known }: Word): Stream {
    this.recorder.spend(1, text.length * 4);
    checkSize(text);
    return this.script(parse(text), known);
  }
}
