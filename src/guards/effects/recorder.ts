import { realPath } from "../../core/files.ts";
import { isWithin } from "../../core/paths.ts";
import type { Surroundings } from "../guard.ts";
import { type Effects, type FileEffect, type GitCall, type Invocation, literal, type Word } from "./effects.ts";
import { locate } from "./paths.ts";
import { selectionOf } from "./selection.ts";

const MAX_STEPS = 20_000;
const MAX_FILES = 1_000;
const MAX_CHARACTERS = 128 * 1024 * 1024;
const STREAMS = /^\/dev\/(null|zero|u?random|tty|std(in|out|err)|(fd|tcp|udp|pts)\/.*)$/;

export class Unreadable extends Error {}

export type FileDetails = Partial<Omit<FileEffect, "action" | "path" | "operand" | "invocation">> & {
  /** False if the program acts on a symlink itself. */
  follow?: boolean;
  /** Where a relative name starts, if not in the program's own folder. Null if unknown. */
  cwd?: string | null;
};

/** Collects the effects of one call, and keeps the work of finding them within limits. */
export class Recorder implements Effects {
  readonly invocations: Invocation[] = [];
  readonly wrappers: Invocation[] = [];
  readonly git: GitCall[] = [];
  readonly files: FileEffect[] = [];
  /** The text that each `<(…)` yields, by its source. */
  readonly substituted = new Map<string, string | undefined>();
  unreadable?: string;
  steps = 0;
  #characters = 0;
  readonly #written = new Map<string, FileEffect>();
  readonly #links = new Map<string, string>();

  constructor(readonly surroundings: Surroundings) {}

  spend(steps: number, characters = 0): void {
    if ((this.steps += steps) > MAX_STEPS) throw new Unreadable(`it expands to more than ${MAX_STEPS} words`);
    if ((this.#characters += characters) > MAX_CHARACTERS) throw new Unreadable("it expands to too much text");
  }

  /** The file that `word` names, through the links on disk and those that this call makes. */
  pathOf(word: Word, cwd: string | undefined, follow = true): string | undefined {
    if (!word.known || word.pattern !== undefined) return undefined;
    const path = locate(word.text, cwd, follow);
    for (const [link, target] of this.#links) {
      const through = path && isWithin(path, link) && (follow || path !== link || word.text.endsWith("/"));
      if (through) return realPath(target + path.slice(link.length));
    }
    return path;
  }

  link(path: string, target: string): void {
    this.#links.set(path, target);
  }

  /** The latest effect of this call that put content at `path`. */
  writeTo(path: string | undefined): FileEffect | undefined {
    return path === undefined ? undefined : this.#written.get(path);
  }

  /** Records an effect on what `word` names, if that can be known and is a file. */
  file(action: FileEffect["action"], word: Word, by: Invocation, given: FileDetails = {}): FileEffect | undefined {
    if (STREAMS.test(word.text)) return undefined;
    if (this.files.length >= MAX_FILES) throw new Unreadable(`it names more than ${MAX_FILES} files`);
    const { follow, cwd = by.cwd, selection: chosen, ...details } = given;
    const selection = chosen ?? selectionOf(word, cwd ?? undefined, (name, from) => this.pathOf(literal(name), from));
    const path = selection?.folder ?? this.pathOf(word, cwd ?? undefined, follow);
    if (!path) return undefined;
    const operand = word.selection ? word.text : word.written ?? word.text;
    const effect = { action, path, operand, ...details, ...selection && { bulk: true, selection }, invocation: by };
    this.files.push(effect);
    if (!selection && (action === "write" || action === "append")) this.#written.set(path, effect);
    return effect;
  }
}
