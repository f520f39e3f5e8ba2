// Examples in documentation, which Python and Rust run as tests although they lie in production files.
import { lacking } from "../../../core/lists.ts";
import { count, oneLine } from "../../../core/text.ts";
import { type TestChange, testChange } from "../change.ts";

interface Example {
  readonly code: string;
  readonly isOff: boolean;
}

function pythonExamples(text: string): Example[] {
  return [...text.matchAll(/^[ \t]*>>> (.*(?:\r?\n[ \t]*\.\.\. .*)*)/gm)].map(([, code]) => ({
    code: oneLine(code.replace(/#\s*doctest:.*/g, "")),
    isOff: /#\s*doctest:.*\+SKIP/.test(code),
  }));
}

/** A fence that names another language turns its example off, as `ignore` and `no_run` do. */
const RUNS_IN_RUST = /^(rust|should_panic|compile_fail|test_harness|standalone_crate|edition\d+|E\d+|)$/;

function rustExamples(text: string): Example[] {
  const docs = [...text.matchAll(/^[ \t]*\/\/[/!](.*)/gm)].map(([, line]) => line.trim()).join("\n");
  return [...docs.matchAll(/^```+(.*)\n([^]*?)^```+$/gm)].map(([, tags, code]) => ({
    code: oneLine(code),
    isOff: !tags.split(/[\s,]+/).every((tag) => RUNS_IN_RUST.test(tag)),
  }));
}

export const mayHoldDoctests = (path: string): boolean => /\.(py|rs)$/.test(path);

/** The examples of a file that ran on the base, and are still there but no longer run. */
export function skippedDoctests(path: string, before = "", after = ""): TestChange[] {
  const [old, current] = [before, after].map(path.endsWith(".py") ? pythonExamples : rustExamples);
  const codeOf = (examples: Example[], off: boolean) =>
    examples.filter(({ isOff }) => isOff === off).map(({ code }) => code);
  const stopped = new Set(lacking(codeOf(old, false), codeOf(current, false), String));
  const skipped = lacking(codeOf(current, true), codeOf(old, true), String).filter((code) => stopped.has(code));
  if (skipped.length === 0) return [];
  return [testChange("skipped", path, `skipped ${count(skipped.length, "doctest")}: ${skipped.join("; ")}`, skipped)];
}
