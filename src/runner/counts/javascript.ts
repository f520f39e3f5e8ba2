import { amount, CRASHED, MOST_NAMES, nameOf, NOT_LOADED, note, type Reader, SETUP_FAILED, STOPPED } from "./tally.ts";
import { type Tally, tally, totalOf, unfinished } from "./tally.ts";

export const SCRIPT_FILE: RegExp = /^\S+\.[cm]?[jt]sx?$/;

/** node:test's spec reporter: a tree, the totals, then each failure with its file. */
export const nodeSpec: Reader = (emit) => {
  const suites: string[] = [], paths = new Map<string, string>();
  let run: Tally | undefined, file: string | undefined;
  return {
    line(text) {
      if (text.startsWith("test at ")) return void (file = text.slice(8).replace(/:\d+:\d+$/, ""));
      const [, indent, mark, rest] = /^( *)([▶✖ℹ]) (.*)/.exec(text) ?? [];
      if (mark === "▶") suites.splice(indent.length / 2, Infinity, rest);
      else if (mark === "ℹ" && !indent) {
        const [, word, number] = /^(\w+) (\d+)$/.exec(rest) ?? [];
        if (word === "tests") emit(run = tally("node", { namesNeeded: 0 }));
        else if (run && word === "pass") run.passed += Number(number);
        else if (run && /^(skipped|todo)$/.test(word)) run.skipped += Number(number);
        else if (run && /^(fail|cancelled)$/.test(word)) run.namesNeeded = Math.min(1, run.failed += Number(number));
      } else if (mark === "✖") {
        const name = rest.replace(/ \([\d.]+ms\)$/, "");
        if (paths.size >= MOST_NAMES) paths.clear();
        if (!run || !file) paths.set(rest, nameOf(...suites.slice(0, indent.length / 2), name));
        else if (SCRIPT_FILE.test(name) && name.endsWith(file.split("/").at(-1)!)) run.unnamed = NOT_LOADED;
        else if (!/\) # /.test(name)) note(run.failures, nameOf(file, paths.get(rest) ?? name));
      }
      if (mark) file = undefined;
    },
  };
};

function summarised(runner: string, summary: string, names: string[], unnamed?: string): Tally {
  const failed = amount(summary, "failed");
  // A test with several errors is listed once for each.
  const failures = names.length === failed ? names : [...new Set(names)];
  const skipped = amount(summary, "skipped|todo|pending|expected fail");
  return tally(runner, { passed: amount(summary, "passed"), failed, skipped, failures, unnamed });
}

export const jest: Reader = (emit) => {
  let names: string[] = [], file: string | undefined, unnamed: string | undefined, summaryFollows = false;
  return {
    line(text) {
      const heading = /^ ?(?:FAIL|PASS) +(\S.*?)(?: \([\d.]+ m?s.*\))?$/.exec(text);
      if (heading) file = heading[1];
      else if (text === "Summary of all failing tests") names = [];
      else if (text === "  ● Test suite failed to run") unnamed = NOT_LOADED;
      else if (text.startsWith("  ● ") && text !== "  ● Console") note(names, nameOf(file, text.slice(4)));
      else if (text.startsWith("No tests found, exiting with code")) emit(tally("jest"));
      else if (summaryFollows && text.startsWith("Tests: ")) {
        emit(summarised("jest", text, names, unnamed));
        names = [], unnamed = undefined;
      }
      summaryFollows = text.startsWith("Test Suites: ");
    },
  };
};

export const vitest: Reader = (emit) => {
  let names: string[] = [], unnamed: string | undefined, isRunning = false, summaryFollows = false;
  const finish = (run: Tally): void => {
    emit(run);
    names = [], unnamed = undefined, isRunning = false;
  };
  return {
    line(text) {
      if (/^ RUN {2}v\d/.test(text)) names = [], isRunning = true;
      else if (text.startsWith(" FAIL  ")) note(names, text.slice(7).trim());
      else if (/^⎯+ Failed Suites/.test(text)) unnamed = NOT_LOADED;
      else if (/^⎯+ Unhandled Errors/.test(text)) unnamed = CRASHED;
      else if (text.startsWith("No test files found, exiting with code")) finish(tally("vitest"));
      else if (summaryFollows && /^ +Tests {2}/.test(text)) {
        const run = summarised("vitest", text, names, unnamed);
        if (totalOf([run]) < Number(/\((\d+)\)$/.exec(text)?.[1])) run.unnamed ??= STOPPED;
        finish(run);
      }
      summaryFollows = text.startsWith(" Test Files  ");
    },
    end: () => void (isRunning && emit(unfinished("vitest"))),
  };
};

/** The totals come first, then each failure as a numbered title that ends in a colon. */
export const mocha: Reader = (emit) => {
  let run: Tally | undefined, title: string[] | undefined;
  return {
    line(text) {
      if (/^ {2}\d+ passing \(\w+\)$/.test(text)) return emit(run = tally("mocha", { passed: parseInt(text) }));
      if (text.startsWith("Error: No test files found")) return emit(tally("mocha"));
      if (!run) return;
      if (/^ {2}\d+ pending$/.test(text)) run.skipped = parseInt(text);
      else if (/^ {2}\d+ failing$/.test(text)) run.failed = parseInt(text);
      if (run.failures.length >= run.failed) return;
      const number = `  ${run.failures.length + 1}) `;
      const isError = title?.at(-1)?.endsWith(":") && !text.startsWith("       ");
      if (text.startsWith(number)) title = [text.slice(number.length)];
      else if (!isError) note(title, text.trim());
      // A suite's title may end in a colon too, so a title is over only where the error, indented less, begins.
      if (!title || !isError) return;
      const name = nameOf(...title).slice(0, -1);
      if (/"(before|after) (all|each)" hook/.test(name)) run.unnamed = SETUP_FAILED;
      if (name.startsWith("Uncaught error outside test suite")) run.unnamed = CRASHED;
      note(run.failures, name);
      title = undefined;
    },
  };
};

export const deno: Reader = (emit) => {
  let names: string[] | undefined, unnamed: string | undefined, isRunning = false;
  const withSteps = (summary: string, word: string): number =>
    amount(summary, word) + Number(new RegExp(`${word} \\((\\d+) step`).exec(summary)?.[1] ?? 0);
  return {
    line(text) {
      if (/^running \d+ tests? from /.test(text)) isRunning = true;
      else if (text === " FAILURES") names = [];
      else if (text === "error: No test modules found") emit(tally("deno"));
      else if (/^(ok|FAILED) \| \d+ passed/.test(text)) {
        const [passed, failed, skipped] = ["passed", "failed", "ignored"].map((word) => withSteps(text, word));
        const namesNeeded = amount(text, "failed");
        emit(tally("deno", { passed, failed, skipped, failures: names ?? [], namesNeeded, unnamed }));
        names = unnamed = undefined, isRunning = false;
      } else if (names && text.endsWith("(uncaught error)")) unnamed = NOT_LOADED;
      else if (names && text) {
        const [, name, file] = /^(.*) => (.+):\d+:\d+$/.exec(text) ?? [];
        // A describe() reports the place of the library that registered it.
        note(names, nameOf(file?.includes(":") ? undefined : file, name ?? text));
      }
    },
    end: () => void (isRunning && emit(unfinished("deno"))),
  };
};
