import { amount, CRASHED, NOT_LOADED, note, type Reader, type Tally, tally } from "./tally.ts";

const MODULES_SKIPPED =
  "Maven skipped the modules after the failing one; add -Dmaven.test.failure.ignore to the command";

export const maven: Reader = (emit) => {
  let failures: string[] = [];
  return {
    line(line) {
      const text = line.startsWith("[") ? line.replace(/^\[[A-Z]+\] /, "") : line;
      const totals = /^Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)(?:, Flakes: \d+)?$/.exec(text);
      if (totals) {
        const [ran, wrong, broken, skipped] = totals.slice(1).map(Number), failed = wrong + broken;
        emit(
          tally("maven", {
            passed: ran - failed - skipped,
            failed,
            skipped,
            failures: failed ? [...new Set(failures)] : [],
          }),
        );
        failures = [];
      } else if (/ <<< (FAILURE|ERROR)!$/.test(text) && !text.startsWith("Tests run:")) {
        note(failures, text.split(/ (?:--| ) ?Time elapsed/)[0]);
      } else if (text === line) return;
      else if (/^(No tests to run|Tests are skipped)\.$|No tests (were executed|matching pattern)/.test(text)) {
        emit(tally("maven"));
      } else if (text.startsWith("COMPILATION ERROR")) emit(tally("maven", { partial: true, unnamed: NOT_LOADED }));
      else if (text.includes("The forked VM terminated")) emit(tally("maven", { partial: true, unnamed: CRASHED }));
      else if (text.endsWith(". SKIPPED")) emit(tally("maven", { partial: true, unnamed: MODULES_SKIPPED }));
    },
  };
};

/** Gradle prints totals only on failure; otherwise the counts come from the reports that it always writes. */
export const gradle: Reader = (emit) => {
  let failures: string[] = [], run: Tally | undefined;
  const current = (): Tally => run ?? (emit(run = tally("gradle")), run);
  return {
    line(text) {
      const [, module, task, outcome] = /^> Task (\S*):(\w+)(?: (\S+))?$/.exec(text) ?? [];
      if (task && /^(?!compile|process)\w*[tT]est$/.test(task)) {
        if (outcome === "NO-SOURCE") current();
        else if (outcome === "UP-TO-DATE" || outcome === "FROM-CACHE") emit(tally("gradle cache", { partial: true }));
        else if (outcome === "FAILED" && module) emit(tally("gradle modules"));
        else if (!outcome) current().partial = true;
      } else if (outcome === "FAILED") current().unnamed = NOT_LOADED, current().partial = true;
      else if (text.endsWith(" FAILED") && text.includes(" > ")) note(failures, text.slice(0, -7));
      else if (/^ *> No tests found for given includes/.test(text)) current();
      else if (/^\d+ tests? completed, \d+ failed/.test(text)) {
        const failed = amount(text, "failed"), skipped = amount(text, "skipped");
        emit(tally("gradle", { passed: parseInt(text) - failed - skipped, failed, skipped, failures }));
        failures = [];
      }
    },
  };
};
