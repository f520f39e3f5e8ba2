import {
  amount,
  NOT_LOADED,
  note,
  type Reader,
  SETUP_FAILED,
  STOPPED,
  type Tally,
  tally,
  unfinished,
} from "./tally.ts";

const SUMMARY =
  /^(?:=+ )?((?:\d+ [a-z ]+, )*\d+ [a-z ]+|no tests ran) in [\d.]+ ?s(?:econds)?(?: \([\d:]+\))?(?: =+)?$/;
const OUTCOME = /^(?:no tests ran|\d+ (?:passed|failed|skipped|deselected|xfailed|xpassed|errors?|warnings?)(?:,|$))/;
const LISTED = /^(?:FAILED|ERROR|SUBFAILED(.*?[)\]])) ([^[]+?(?:\[.*?\])?)(?: - .*)?$/;

export const pytest: Reader = (emit) => {
  let headings: string[] = [], listed: string[] | undefined, unnamed: string | undefined;
  // A failed test's captured output may hold a whole session of its own.
  let isRunning = false, isCaptured = false, nested = 0;
  const finish = (run: Tally): void => {
    emit(run);
    headings = [], listed = unnamed = undefined, isRunning = isCaptured = false;
  };
  return {
    line(text) {
      const summary = SUMMARY.exec(text)?.[1], isSummary = summary && OUTCOME.test(summary);
      if (/^=+ test session starts =+$/.test(text)) isCaptured ? nested++ : isRunning = true;
      else if (nested > 0) nested -= isSummary ? 1 : 0;
      else if (isSummary) {
        const failed = amount(summary, "failed|errors?"), passed = amount(summary, "x?passed");
        // With `-rs` and the like, the closing list leaves failures out.
        const failures = (listed?.length ?? 0) >= failed ? listed ?? [] : headings;
        finish(tally("pytest", { passed, failed, skipped: amount(summary, "skipped|xfailed"), failures, unnamed }));
      } else if (/^-+ Captured /.test(text)) isCaptured = true;
      else if (/^=+ short test summary info =+$/.test(text)) listed = [];
      else if (/^_+ ERROR collecting |^!+ Interrupted: .* during collection/.test(text)) unnamed = NOT_LOADED;
      else if (/^!+ (stopping after|KeyboardInterrupt|_pytest\.outcomes\.Exit|xdist)/.test(text)) unnamed = STOPPED;
      else if (/^_+ [^_ ].* _+$/.test(text)) note(headings, text.replace(/^_+ | _+$/g, ""));
      else if (listed) {
        const [, subtest = "", id] = LISTED.exec(text) ?? [];
        if (id) note(listed, id + subtest);
        if (id && !id.includes("::")) unnamed = NOT_LOADED;
      }
    },
    end() {
      // `-qq` prints no totals.
      if (isRunning) emit(unfinished("pytest"));
      else if (listed?.length) {
        emit(tally("pytest", { failed: listed.length, failures: listed, partial: true, unnamed }));
      }
    },
  };
};

export const unittest: Reader = (emit) => {
  let failures: string[] = [], ran: number | undefined, previous = "";
  return {
    line(text) {
      const name = /^={70}$/.test(previous) && /^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (.+)/.exec(text)?.[1];
      if (name) note(failures, name);
      previous = text;
      if (/^Ran \d+ tests? in [\d.]+s$/.test(text)) ran = parseInt(text.slice(4));
      if (ran === undefined || !/^(OK|FAILED|NO TESTS RAN)( \(.*\))?$/.test(text)) return;
      const number = (key: string): number => Number(new RegExp(`[(,] ?${key}=(\\d+)`).exec(text)?.[1] ?? 0);
      const namesNeeded = number("failures") + number("errors") + number("unexpected successes");
      // Each failed subtest is listed, but its test ran once.
      const failed = failures.length ? new Set(failures.map((name) => name.split(")")[0])).size : namesNeeded;
      const skipped = number("skipped") + number("expected failures"), passed = Math.max(0, ran - failed - skipped);
      const unnamed = failures.some((name) => name.includes("unittest.loader._FailedTest"))
        ? NOT_LOADED
        : failures.some((name) => /^setUp(Class|Module) /.test(name))
        ? SETUP_FAILED
        : undefined;
      emit(tally("unittest", { passed, failed, skipped, failures, namesNeeded, unnamed }));
      failures = [], ran = undefined;
    },
  };
};
