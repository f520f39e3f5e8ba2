import { CRASHED, nameOf, NOT_LOADED, note, type Reader, type Tally, tally } from "./tally.ts";

const RESULT = /--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/;
const PACKAGE = /^(ok {2}|FAIL|\? {3})\t(\S+)(.*)/;
const EVENT = /^\{"(?:Time|Action)":.*"Output":/;

/** Without `-v` or `-json`, Go lists only the tests that failed. */
export const go: Reader = (emit) => {
  // With `-json`, the output of packages is interleaved.
  const open = new Map<string, { tests: Tally; isVerbose: boolean }>();
  let run: Tally | undefined, previous = "";

  function read(text: string, stream: string): void {
    if (!open.has(stream)) open.set(stream, { tests: tally("go"), isVerbose: false });
    const current = open.get(stream)!, { tests } = current;
    const [, outcome, name] = text.endsWith("s)") && RESULT.exec(text) || [];
    if (outcome === "PASS") tests.passed++;
    else if (outcome === "SKIP") tests.skipped++;
    else if (outcome) tests.failed++, note(tests.failures, name);
    else if (text.startsWith("=== RUN ")) current.isVerbose = true;
    else if (/^(panic|fatal error): |^exit status (?!1$)/.test(text)) tests.unnamed = CRASHED;
    else if (/^go: warning: .* matched no packages$/.test(text) && !run) emit(run = tally("go"));

    // A package without tests that does not compile gets no line of its own.
    if (previous.startsWith("# ") && /^\S+\.go:\d+:\d+: /.test(text)) {
      emit(tally("go", { partial: true, unnamed: NOT_LOADED }));
    }
    previous = text;

    const [, verdict, path, detail] = PACKAGE.exec(text) ?? [];
    if (!verdict) return;
    open.delete(stream);
    if (!run) emit(run = tally("go"));
    run.passed += tests.passed, run.skipped += tests.skipped, run.failed += tests.failed;
    for (const name of tests.failures) note(run.failures, nameOf(path, name));
    if (!current.isVerbose && !detail.includes("[no test")) run.partial = true;
    if (verdict !== "FAIL") return;
    if (/\[(build|setup) failed\]/.test(detail)) run.unnamed = NOT_LOADED;
    else if (tests.unnamed || tests.failures.length === 0) run.unnamed = CRASHED;
  }

  return {
    line(text) {
      if (!EVENT.test(text)) return read(text, "");
      // A cut line is a test's own output, never a result.
      const [, stream = "", output] =
        /(?:"Package":"([^"]+)".*)?"Output":("(?:[^"\\]|\\["\\nrt]|\\u[\da-f]{4})*")/.exec(text) ?? [];
      if (output) read(JSON.parse(output.replace(/\p{Cc}/gu, "")).trimEnd(), stream);
    },
  };
};
