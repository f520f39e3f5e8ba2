import { readdirSync } from "node:fs";
import { basename, resolve } from "node:path";
import { entryAt } from "../../../core/files.ts";
import type { Word } from "../effects.ts";
import { wildcardMatches } from "../wildcard.ts";

/** One path as `find` looks at it. Evaluating the expression fills in `actions` and `pruned`. */
export interface Visit {
  readonly path: string;
  readonly shown: string;
  readonly actions: Set<Action>;
  pruned?: boolean;
}

export interface Action {
  readonly name: string;
  /** For `-exec` and its kin. */
  readonly command: readonly Word[];
}

type Test = (visit: Visit) => boolean;

const MINUTE = 60_000;
const UNITS: Record<string, number> = { c: 1, k: 2 ** 10, M: 2 ** 20, G: 2 ** 30 };
const VALUED =
  /^-(i?regex|regextype|[ac]?newer\w*|perm|user|group|[ug]id|links|inum|i?lname|[acB](time|min)|samefile)$/;

const compare = (wanted: string, amount: number): boolean =>
  wanted[0] === "+" ? amount > parseInt(wanted) : wanted[0] === "-" ? amount < -parseInt(wanted) : amount === +wanted;

const age = (unit: number) => (wanted: string): Test => ({ path }) =>
  compare(wanted, Math.floor((Date.now() - (entryAt(path)?.mtimeMs ?? 0)) / unit));

const TESTS: Record<string, (value: string) => Test> = {
  "-name": (pattern) => ({ shown }) => wildcardMatches(pattern, basename(shown)),
  "-iname": (pattern) => ({ shown }) => wildcardMatches(pattern.toLowerCase(), basename(shown).toLowerCase()),
  "-path": (pattern) => ({ shown }) => wildcardMatches(pattern, shown),
  "-wholename": (pattern) => TESTS["-path"](pattern),
  "-ipath": (pattern) => ({ shown }) => wildcardMatches(pattern.toLowerCase(), shown.toLowerCase()),
  "-type": (kinds) => ({ path }) => {
    const entry = entryAt(path);
    return kinds.includes(entry?.isDirectory() ? "d" : entry?.isSymbolicLink() ? "l" : "f");
  },
  "-size": (size) => ({ path }) =>
    compare(size.replace(/\D$/, ""), Math.ceil((entryAt(path)?.size ?? 0) / (UNITS[size.at(-1)!] ?? 512))),
  "-newer": (file) => ({ path }) => (entryAt(path)?.mtimeMs ?? 0) > (entryAt(file)?.mtimeMs ?? Infinity),
  "-mtime": age(24 * 60 * MINUTE),
  "-mmin": age(MINUTE),
};

function isEmpty({ path }: Visit): boolean {
  const entry = entryAt(path);
  return entry?.isDirectory() ? readdirSync(path).length === 0 : entry?.size === 0;
}

/** The part of a `find` command after its starting points. */
export class FindExpression {
  readonly actions: Action[] = [];
  readonly evaluate: Test;
  minDepth = 0;
  maxDepth = Infinity;
  /** It holds a test that is not evaluated here. */
  vague = false;
  #at = 0;

  constructor(private readonly words: readonly Word[], private readonly cwd = "/") {
    this.evaluate = this.#either();
  }

  #take(...texts: string[]): boolean {
    return texts.includes(this.words[this.#at]?.text) && ++this.#at > 0;
  }

  #either(): Test {
    const choices = [this.#all()];
    while (this.#take("-o", "-or")) choices.push(this.#all());
    return (visit) => choices.some((test) => test(visit));
  }

  #all(): Test {
    const tests: Test[] = [];
    while (this.#at < this.words.length && !/^(-o|-or|\))$/.test(this.words[this.#at].text)) tests.push(this.#one());
    return (visit) => tests.every((test) => test(visit));
  }

  #one(): Test {
    if (this.#take("!", "-not")) {
      const test = this.#one();
      return (visit) => !test(visit);
    }
    if (this.#take("(")) {
      const test = this.#either();
      this.#take(")");
      return test;
    }
    const name = this.words[this.#at++]?.text;
    if (/^-(exec(dir)?|ok(dir)?|delete|print[0f]?|ls)$/.test(name)) return this.#action(name);
    if (name === "-prune") return (visit) => visit.pruned = true;
    if (name === "-empty") return isEmpty;
    if (name === "-false") return () => false;
    if (name === "-mindepth") this.minDepth = Number(this.words[this.#at++]?.text);
    else if (name === "-maxdepth") this.maxDepth = Number(this.words[this.#at++]?.text);
    else if (Object.hasOwn(TESTS, name) || VALUED.test(name) || name === "-xtype") {
      const value = this.words[this.#at++];
      if (value?.known && Object.hasOwn(TESTS, name)) {
        return TESTS[name](name === "-newer" ? resolve(this.cwd, value.text) : value.text);
      }
      this.vague = true;
    }
    return () => true;
  }

  #action(name: string): Test {
    const start = this.#at, runs = /^-(exec|ok)/.test(name);
    if (runs) { while (this.#at < this.words.length && !/^[;+]$/.test(this.words[this.#at].text)) this.#at++; }
    const action = { name, command: this.words.slice(start, this.#at) };
    if (runs || name === "-printf") this.#at++;
    // The exit code of one command decides whether the next runs.
    if (/^(e?grep|test|\[)$/.test(action.command[0]?.text)) this.vague = true;
    this.actions.push(action);
    return (visit) => !!visit.actions.add(action);
  }
}
