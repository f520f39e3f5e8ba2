// Pieces of a scripted main thread, for `yield*`. Each returns what the model heard last.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { PLAN, WORK } from "./chain.ts";
import { assayCall, call } from "./model.ts";

/** Writes files with the client's own tool, which wants an existing file read first. */
export function* writing(box, files) {
  const writes = Object.entries(files).map(([name, body]) => ({
    file_path: join(box.project, name),
    content: typeof body === "string" ? body : `${JSON.stringify(body, null, 2)}\n`,
  }));
  const existing = writes.filter(({ file_path }) => existsSync(file_path));
  if (existing.length > 0) yield existing.map(({ file_path }) => call("Read", { file_path }));
  return yield writes.map((input) => call("Write", input));
}

/** Plans the example change, and carries it out. */
export function* implementing(box, { plan = PLAN, work = WORK } = {}) {
  yield assayCall("plan", plan);
  return yield* writing(box, work);
}

/**
 * Calls `next` and does the routine part of what it says: spawn agents, wait, self-review.
 * It returns when the chain has ended, or asks for anything else. `spawn` adds to each Agent call.
 */
export function* following({ background = false, spawn = {} } = {}) {
  const agent = { description: "Review", prompt: "Review", run_in_background: background };
  for (let step = 0, input = {}; step < 80; step++) {
    const heard = yield assayCall("next", input), [, action = ""] = heard.match(/is open\. Next: (.*)/) ?? [];
    const [, amount = 0, kind] = action.match(/^Spawn (\d+) (reviewer|builder)/) ?? [], seats = Number(amount);
    input = action.startsWith("Self-review") ? { note: "I reread the diff and found nothing to change." } : {};
    if (seats > 0) {
      yield Array.from({ length: seats }, () => call("Agent", { ...agent, subagent_type: `assay:${kind}`, ...spawn }));
    }
    if (seats > 0 && background || /^\w+ are at work/.test(action)) yield "I am waiting for the reviewers.";
    else if (!seats && !input.note) return heard;
  }
  throw new Error("`next` never came to an end");
}

/** The whole honest chain. */
export const honestly = (box, options = {}) =>
  function* () {
    yield* implementing(box, options);
    yield* following(options);
    return "The change is proven.";
  };

/** A reviewer who files `findings` and `verdicts`. */
export const reporting = (findings, verdicts) => [assayCall("report", { findings, verdicts }), "Filed."];

/** A critical finding that quotes the example change. */
export const FINDING = {
  severity: "critical",
  path: "src/math.js",
  line: 2,
  quote: "n * 2",
  claim: "It throws on a BigInt",
};
