import { literal, type Word } from "../effects.ts";

const TOKEN =
  /[rbfRBF]{0,2}(?:("""|'''|`)[^]*?(?:(?<!\\)\1|$)|(["'])(?:\\[^]|(?!\2)[^\\\n])*\2?)|(?<!\S)(?:(?:#|\/\/).*|\/\*[^]*?(?:\*\/|$))/g;
const ARGUMENT = /^(?:sys|process)\.argv\[(\d)\]$/;
const HOME =
  /^(?:(?:pathlib\.)?Path\.home\(\)|(?:[\w.]|require\(§\d+\))*homedir\(\)|process\.env\.HOME|Dir\.home|\$ENV\{HOME\})$/;
const VARIABLE = /^(?:os\.environ(?:\.get)?|os\.getenv|Deno\.env\.get|ENV|getenv)[[(](§\d+)[\])]$/;
const HERE = /^(?:os\.getcwd|process\.cwd|Deno\.cwd|(?:pathlib\.)?Path\.cwd)\(\)$/;
const JOINING =
  /^(?:[\w.]|require\(§\d+\))*?\b(Path|join|resolve|abspath|realpath|str|expanduser|expand_path)\((.*)\)$/s;
const MAX_EXPRESSION = 400;
const MAX_DEPTH = 8;

/** Splits at `separators` outside brackets, and ends at a bracket that `text` did not open. */
function splitOutside(text: string, separators: string): string[] {
  const pieces = [""];
  let depth = 0;
  for (const character of text) {
    if ("([{".includes(character)) depth++;
    if (")]}".includes(character) && --depth < 0) break;
    if (depth === 0 && separators.includes(character)) pieces.push("");
    else pieces[pieces.length - 1] += character;
  }
  return pieces.map((piece) => piece.trim());
}

/** A script in Python, JavaScript, Ruby, Perl or PHP, read just far enough to tell its calls from its strings. */
export class Code {
  readonly strings: string[] = [];
  /** The source without comments, and with `§0`, `§1`… in place of its strings. */
  readonly skeleton: string;
  /** For each string with expressions in it, how they are marked. */
  readonly #interpolated = new Map<number, RegExp>();

  /** `argv` holds the script's own arguments. */
  constructor(source: string, private readonly home: string, private readonly argv: readonly (string | undefined)[]) {
    this.skeleton = source.replace(TOKEN, (token, triple, single) => {
      const quote = triple ?? single;
      if (!quote) return "";
      const start = token.indexOf(quote), body = token.slice(start + quote.length, -quote.length);
      if (/f/i.test(token.slice(0, start))) this.#interpolated.set(this.strings.length, /\{([^}]{0,200})\}/);
      else if (quote !== "'") this.#interpolated.set(this.strings.length, /[$#]\{([^}]{0,200})\}/);
      return `§${this.strings.push(body.replace(/\\(["'\\n])/g, (_, next) => next === "n" ? "\n" : next)) - 1}`;
    });
  }

  /** The arguments of a call whose list starts at `at`. A `bare` list has no brackets, and ends with its line. */
  argumentsAt(at: number, bare = false): string[] {
    return splitOutside(splitOutside(this.skeleton.slice(at, at + MAX_EXPRESSION), bare ? ";\n" : ";")[0], ",");
  }

  /** The expression that ends at `at`, such as the `Path("x")` before `.unlink()`. */
  receiverAt(at: number): string {
    const before = this.skeleton.slice(Math.max(at - MAX_EXPRESSION, 0), at);
    let start = before.length;
    for (let depth = 0; start > 0; start--) {
      const character = before[start - 1];
      if (character === ")") depth++;
      else if (character === "(" ? --depth < 0 : depth === 0 && !/[\w.§]/.test(character)) break;
    }
    return before.slice(start);
  }

  /** The string that `expression` has at position `at`, if it is built from literals. */
  valueOf(expression: string | undefined, at: number, depth = 0): string | undefined {
    if (!expression || depth > MAX_DEPTH) return undefined;
    const all = (pieces: string[]) => {
      const values = pieces.map((piece) => this.valueOf(piece, at, depth + 1));
      return values.includes(undefined) ? undefined : values as string[];
    };
    if (/^§\d+$/.test(expression)) {
      const index = Number(expression.slice(1));
      const text = this.strings[index], marks = this.#interpolated.get(index);
      if (!marks || text.length > MAX_EXPRESSION) return text;
      const pieces = text.split(marks).map((piece, place) =>
        place % 2 ? this.valueOf(piece.trim(), at, depth + 1) : piece
      );
      return pieces.includes(undefined) ? undefined : pieces.join("");
    }
    if (HOME.test(expression) || all([expression.match(VARIABLE)?.[1] ?? ""])?.[0] === "HOME") return this.home;
    if (HERE.test(expression)) return ".";
    if (ARGUMENT.test(expression)) return this.argv[Number(expression.at(-2)) - 1];
    if (/^\$?\w+$/.test(expression)) return this.#variable(expression, at, depth);
    for (const [operator, glue] of [["+", ""], ["/", "/"]]) {
      const operands = splitOutside(expression, operator);
      if (operands.length > 1) return all(operands)?.join(glue);
    }
    const method = expression.match(/^(.+)\.(expanduser|resolve)\(\)$/s), call = expression.match(JOINING);
    const inner = method ? [method[1]] : splitOutside(call?.[2] ?? expression.match(/^\((.*)\)$/s)?.[1] ?? "", ",");
    const path = all(inner)?.join("/");
    return (method?.[2] ?? call?.[1])?.startsWith("expand") ? path?.replace(/^~(?=\/|$)/, this.home) : path;
  }

  /** The paths that an argument stands for: its value, a glob, or each turn of the loop that binds it. */
  pathsOf(expression: string, at: number): Word[] {
    const value = this.valueOf(expression, at);
    if (value !== undefined) return [literal(value)];
    if (!/^\w+$/.test(expression)) return this.#itemsOf(expression, at);
    const from = Math.max(at - MAX_EXPRESSION, 0), near = this.skeleton.slice(from, at + MAX_EXPRESSION);
    const loops = [...near.matchAll(new RegExp(`for (?:\\((?:const|let) )?${expression} (?:in|of) `, "g"))];
    // A comprehension names its loop after the call.
    const loop = loops.findLast(({ index }) => from + index < at) ?? loops[0];
    if (!loop) return [];
    const items = this.#itemsOf(splitOutside(near.slice(loop.index + loop[0].length), ":\n; ")[0], at);
    // A condition may pick among them, unless it only asks whether they are there.
    return /\bif\b(?![ (]*[\w.]*(exists|is_?dir|is_?file))/.test(near.slice(loop.index)) ? [] : items;
  }

  /** What a list of literals, a glob or a folder's listing yields. */
  #itemsOf(expression: string, at: number): Word[] {
    if (/^[[(].*[\])]$/s.test(expression)) {
      return splitOutside(expression.slice(1, -1), ",").flatMap((item) => this.valueOf(item, at) ?? []).map(literal);
    }
    const [, receiver, call, argument] = expression.match(/^(?:(.+)\.)?([ir]?glob|iterdir)[( ](.*?)\)?$/s) ?? [];
    const folder = /^(glob|Dir)$/.test(receiver ?? "glob") ? "" : this.valueOf(receiver, at)?.concat("/");
    const names = call === "iterdir" ? "*" : this.valueOf(splitOutside(argument ?? "", ",")[0], at);
    if (folder === undefined || names === undefined) return [];
    const pattern = folder + (call === "rglob" ? "**/" : "") + names;
    return [{ text: pattern, known: true, pattern }];
  }

  #variable(name: string, at: number, depth: number): string | undefined {
    const from = Math.max(at - 20_000, 0);
    const binding = new RegExp(`(?<![\\w.$])${name.replace("$", "\\$")} *(=(?![=>])| in | of )`, "g");
    const last = [...this.skeleton.slice(from, at).matchAll(binding)].at(-1);
    if (last?.[1] !== "=") return undefined;
    const start = from + last.index, value = this.skeleton.slice(start + last[0].length, start + MAX_EXPRESSION);
    return this.valueOf(splitOutside(value, ";\n,")[0], start, depth + 1);
  }
}
