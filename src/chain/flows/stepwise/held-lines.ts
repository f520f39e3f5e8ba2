// What a step has to leave as it is, outside its regions. Imports and layout follow from the change, so they are free.
import { languageOf } from "../../integrity/source/language.ts";
import { blankInlineTests } from "../../integrity/test-paths.ts";

const IMPORTS: [file: RegExp, statement: RegExp][] = [
  [/\.([cm]?[jt]sx?|vue|svelte)$/i, /^[ \t]*import\b[^;"'`()=]{0,4000}["'][^"'\n]+["']( with \{[^{}]*\})?;?/gm],
  [/\.[cm]?[jt]sx?$/i, /^(const|let|var) (\w+|\{[^{}()=]*\}) = require\(["'][^"'\n]+["']\)(\.\w+)*;?/gm],
  [/\.pyi?$/i, /^[ \t]*(from [\w.]+ )?import (\([^()]*\)|[\w., *]+)(#.*)?/gm],
  [/\.go$/, /^import (\([^()]*\)|([\w.]+ )?"[^"\n]+")/gm],
  [/\.rs$/, /^[ \t]*(pub(\(\w+\))? )?(use [\w\s:{},*]{1,4000}|mod \w+);/gm],
  [/\.(java|kts?|groovy|scala|swift)$/, /^import [\w.*{}, ]+;?/gm],
  [/\.(cs|php)$/, /^(using|use) [\w.\\=, ]+;/gm],
  [/\.(c|cc|cpp|h|hpp|mm?)$/, /^#(include|import) *[<"][^>"\n]+[>"]/gm],
  [/\.rb$/, /^require(_relative)? ["'][^"'\n]+["']/gm],
];

/** Line feeds only, however the file was saved. */
export const plain = (text: string): string => text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");

/** Each line without the spaces that a formatter moves. Indentation stays wherever it may mean something. */
function withoutLayout(path: string, text: string): string[] {
  const keepsIndent = (languageOf(path) ?? "python") === "python";
  return text.split("\n").map((line) =>
    (keepsIndent ? line.trimEnd() : line.trim()).replace(
      /(["'`]).*?\1|(?<=\S)[ \t]+/g,
      (all, quote) => quote ? all : " ",
    )
  );
}

export function differsOnlyInLayout(path: string, before: string, after: string): boolean {
  const [old, current] = [before, after].map((text) => withoutLayout(path, plain(text)).filter(Boolean).join("\n"));
  return old === current;
}

/** One entry for each line of the file, empty where nothing is held. Tests within a source file have no region. */
export function heldLines(path: string, source: string): string[] {
  const text = IMPORTS.filter(([file]) => file.test(path)).reduce(
    (text, [, statement]) => text.replace(statement, (found) => found.replace(/[^\n]/g, "")),
    blankInlineTests(path, plain(source)),
  );
  return withoutLayout(path, text);
}
