import { readFiles } from "../../git/blobs.ts";
import { casesReader, readTestFile, type TestCase } from "./cases/test-case.ts";
import { languageOf } from "./source/language.ts";

/** Words that open a bracket without calling anything under test. */
const NOT_A_CALL =
  /\b(test|it|specify|def|fn|func|function|async|void|(assert|expect|require)[\w.!]*|to[A-Z]\w*|Test\w*|_?test_?\w*) *\(/g;

/** A test that calls something may fail by an exception, or through a helper that is not in view. */
function isHollow({ assertions, code, language }: TestCase): boolean {
  return language !== "shell" && assertions.length === 0 && !/[\w$!] ?\(/.test(code.replace(NOT_A_CALL, ""));
}

/** Those test files in which no test can fail. Such a file fails on the base only because an import is missing there. */
export async function hollowAmong(root: string, tree: string, paths: readonly string[]): Promise<string[]> {
  const texts = await readFiles(root, tree, paths.filter(languageOf));
  return [...texts].filter(([path, text]) => {
    const file = readTestFile(path, text, languageOf(path)!);
    const cases = casesReader([file])(file).filter(({ isHelper }) => !isHelper);
    return cases.length > 0 && cases.every(isHollow);
  }).map(([path]) => path);
}
