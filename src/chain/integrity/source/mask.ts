import type { Language } from "./language.ts";

/** Two views of a text, with the same offsets. */
export interface Masked {
  /** Comments are blank. */
  readonly code: string;
  /** Comments and the insides of strings are blank. */
  readonly bare: string;
}

const SLASHES = /\/\/.*|\/\*[^]*?(?:\*\/|$)/;
const DOUBLE = /"[^"\\\n]*(?:\\[^][^"\\\n]*)*"/;
const SINGLE = /'[^'\\\n]*(?:\\[^][^'\\\n]*)*'/;
const TRIPLE = /"""[^]*?(?:(?<!(?<!\\)\\)"""|$)|'''[^]*?(?:(?<!(?<!\\)\\)'''|$)/;
const LONG_DOUBLE = /"[^"\\]*(?:\\[^][^"\\]*)*"/;
// A slash after an operator starts a pattern; after a value it divides.
const PATTERN =
  /\/(?<=(?:[(,=:[!&|?;{]|=>|\breturn)\s{0,40}\/)(?![>*])(?:[^/\\\n[]|\\.|\[(?:[^\]\\\n]|\\.){0,200}\]){1,500}\//;

function lexer(comment: RegExp, ...strings: RegExp[]): RegExp {
  return new RegExp(`(?<comment>${comment.source})|${strings.map(({ source }) => source).join("|")}`, "g");
}

const LEXERS: Record<Language, RegExp> = {
  javascript: lexer(SLASHES, DOUBLE, SINGLE, PATTERN, /`/),
  python: lexer(/#.*/, TRIPLE, DOUBLE, SINGLE),
  go: lexer(SLASHES, DOUBLE, SINGLE, /`[^`]*`/),
  rust: lexer(SLASHES, /\b[bc]?r(?<hashes>#*)"[^]*?(?:"\k<hashes>|$)/, LONG_DOUBLE, /'(?:[^'\\\n]|\\.[^'\n]{0,9})'/),
  jvm: lexer(SLASHES, TRIPLE, DOUBLE, SINGLE, /`[^`\n]*`/),
  shell: lexer(
    /(?<!\S)#.*/,
    /(?<!<)<<-? ?['"\\]?(?<word>[A-Za-z_!]\w*)['"]?[^]*?(?:\n\t*\k<word>(?=\n)|$)/,
    /\\./,
    // A command substitution has quotes of its own.
    /"[^"\\$]*(?:(?:\\[^]?|\$\((?:"[^"\n]*"|'[^'\n]*'|[^()"']){0,500}\)|\$)[^"\\$]*)*(?:"|$)/,
    /'[^']*'/,
  ),
};

function blank(text: string): string {
  return text.replace(/[^\n]+/g, (run) => " ".repeat(run.length));
}

/** The offset after the template literal that opens at `start`, templates inside its placeholders included. */
function templateEnd(text: string, start: number): number {
  const open = ["`"];
  let at = start + 1;
  for (; at < text.length && open.length > 0; at++) {
    const char = text[at], inText = open.at(-1) === "`";
    if (char === "\\") at++;
    else if (char === (inText ? "`" : "}")) open.pop();
    else if (inText && text.startsWith("${", at)) open.push(text[++at]);
    else if (!inText && (char === "`" || char === "{")) open.push(char);
    else if (!inText && (char === '"' || char === "'")) {
      const length = text.slice(at + 1, at + 200).split("\n", 1)[0].indexOf(char);
      at += length + 1;
    }
  }
  return Math.min(at, text.length);
}

export function mask(text: string, language: Language): Masked {
  const tokens = new RegExp(LEXERS[language]);
  let code = "", bare = "", done = 0;
  for (let match; (match = tokens.exec(text));) {
    if (match[0] === "`") tokens.lastIndex = templateEnd(text, match.index);
    const gap = text.slice(done, match.index), token = text.slice(match.index, done = tokens.lastIndex);
    const isComment = match.groups!.comment !== undefined;
    code += gap + (isComment ? blank(token) : token);
    // A string becomes one line, so that its lines are never taken for statements.
    bare += gap + (isComment || token.length < 2 ? blank(token) : `"${" ".repeat(token.length - 2)}"`);
  }
  return { code: code + text.slice(done), bare: bare + text.slice(done) };
}
