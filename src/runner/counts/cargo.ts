import { amount, CRASHED, nameOf, NOT_LOADED, note, type Reader, type Tally, tally } from "./tally.ts";

const STOPPED_EARLY = "cargo stopped at the first failing target; add --no-fail-fast to the command";

/** One summary for each target: the library, each integration test, the doc tests. */
export const cargo: Reader = (emit) => {
  let run: Tally | undefined, target: string | undefined, names: string[] | undefined;
  let isRunning = false, stoppedEarly = false;
  return {
    line(text) {
      const heading = /^ +(?:Running (?:unittests )?(\S+) \(.*?([^/]+)-[\da-f]{16}\)|Doc-tests \S+)$/.exec(text);
      if (heading) target = nameOf(heading[2], heading[1]);
      else if (/^running \d+ tests?$/.test(text)) {
        if (!run) emit(run = tally("cargo"));
        if (isRunning) run.unnamed = CRASHED;
        isRunning = true, names = undefined;
      }
      if (!run) return;
      if (text === "failures:") names = [];
      else if (/^test result: \w+\. \d+ passed/.test(text)) {
        run.passed += amount(text, "passed"), run.failed += amount(text, "failed");
        run.skipped += amount(text, "ignored");
        for (const name of names ?? []) note(run.failures, nameOf(target, name.replace(/ \(line \d+\)/, "")));
        isRunning = false, names = undefined;
      } else if (/^error: test failed, to rerun/.test(text)) stoppedEarly = true;
      else if (/^error: \d+ targets? failed/.test(text)) stoppedEarly = false;
      else if (text.startsWith("error: could not compile") && !isRunning) run.unnamed = NOT_LOADED;
      else if (/^ {4}\S/.test(text)) note(names, text.trim());
      else if (text) names = undefined;
    },
    end() {
      if (run && isRunning) Object.assign(run, { partial: true, unnamed: CRASHED });
      if (run && stoppedEarly) Object.assign(run, { partial: true, unnamed: run.unnamed ?? STOPPED_EARLY });
    },
  };
};
