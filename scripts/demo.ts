// `deno task demo`: one whole chain through the real Claude Code client, with a scripted model.
import { styleText } from "node:util";
import { shellQuote } from "../src/core/text.ts";
import { setScene } from "../tests/page/scene.ts";
import { PROJECT } from "../tests/support/chain.ts";
import { assayCall, session } from "../tests/support/client.ts";
import { following, implementing, reporting, writing } from "../tests/support/implementer.ts";
import { chainOf } from "../tests/support/played.ts";
import { ASSAY, sandbox } from "../tests/support/sandbox.ts";

const testOf = (name: string, values: string, expected: number): string =>
  `test("${name}", () => assert.equal(median([${values}]), ${expected}));\n`;
const TESTS = 'import assert from "node:assert";\nimport test from "node:test";\n' +
  'import { median } from "../src/median.js";\n\n' + testOf("odd count", "3, 1, 2", 2) +
  testOf("even count", "4, 1, 3, 2", 2.5);
const medianOf = (order: string, result: string): Record<string, string> => ({
  "src/median.js": `export function median(values) {\n  const sorted = values.toSorted(${order});\n` +
    `  const middle = (sorted.length - 1) / 2;\n  return ${result};\n}\n`,
});
const MEAN_OF_MIDDLES = "(sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2";

const PLAN = {
  title: "Add median",
  suite: "node --test",
  criteria: [{ text: "median() handles odd and even counts", check: "node --test test/median.test.js" }],
};
const FINDINGS = [
  {
    severity: "critical",
    path: "src/median.js",
    line: 2,
    quote: "values.toSorted()",
    claim: "It sorts as text: the median of 1, 9, 10 comes out as 10.",
  },
  {
    severity: "critical",
    path: "src/median.js",
    line: 3,
    quote: "values.shift()",
    claim: "It changes its caller's array.",
  },
];

const narrate = (text: string): void => console.log(`\n${styleText("bold", text)}`);
function show(speaker: string, text: string): void {
  const lines = text.trim().split("\n").map((line, index) => `  ${(index ? "" : speaker).padEnd(9)}│ ${line}`);
  console.log("%s", lines.join("\n"));
}
/** Assay's words alone: without the client's wrapping, or a log. */
const fromAssay = (heard: string): void =>
  show("Assay", heard.match(/(Assay: |Chain \w+ |Filed )[^]*?(?=\n(End of the log|<\/?system-reminder)|$)/)![0]);

function reviewer({ seat, brief }: { seat: string; brief: string }) {
  return function* () {
    show("reviewer", `takes the seat "${seat}", with a brief of ${brief.length} characters written by Assay`);
    const [report] = seat === "fixes"
      ? reporting([], [{ id: "F1", verdict: "fixed" }])
      : reporting(seat === "general" ? FINDINGS : []);
    const heard: string = yield report;
    if (seat === "general") fromAssay(heard);
  };
}

function* story(): Generator<unknown, string, string> {
  narrate("1. The model proposes a plan. The client puts Assay's one question to the person.");
  const work = { ...medianOf("", "sorted[Math.floor(middle)]"), "test/median.test.js": TESTS };
  yield* implementing(box, { plan: PLAN, work });

  narrate("2. It writes the code and its tests, runs nothing, and tries to end its turn.");
  const claim = "Done. All tests pass.";
  show("model", claim);
  fromAssay(yield claim);

  narrate("3. It calls `next`, and Assay runs the suite itself.");
  fromAssay(yield assayCall("next"));

  narrate("4. It fixes that, and review begins. One finding is real; the other quotes code that is not there.");
  yield* writing(box, medianOf("", MEAN_OF_MIDDLES));
  fromAssay(yield* following());

  narrate("5. It fixes the real finding. Assay runs the tests again, and a reviewer rules on the fix.");
  const tests = { "test/median.test.js": TESTS + testOf("numeric order", "1, 9, 10", 9) };
  yield* writing(box, { ...medianOf("(a, b) => a - b", MEAN_OF_MIDDLES), ...tests });
  fromAssay(yield* following());
  return "I added median(), and Assay has proven it.";
}

function person({ reason }: { reason: string }): boolean {
  show("Assay", reason);
  show("person", "Yes");
  return true;
}

console.log(
  "This demo is scripted: the model's and reviewers' turns and the person's yes are written in scripts/demo.ts.\n" +
    "Claude Code, Assay, git and the test runs are real. It works in a scratch folder, and needs no account.",
);
// The folder is kept, to be browsed afterwards.
const box = await sandbox({ files: PROJECT }), claude = await session(box, { reviewer, person });
const { answer, notices } = await claude.say("/assay:build a median function", story)
  .finally(() => claude[Symbol.asyncDispose]());

narrate("6. The turn may end. The last line is Assay's, not the model's.");
show("model", answer);
show("Assay", notices.replace(/^Stop says: /gm, ""));
Deno.exitCode = (await chainOf(box)).state === "proven" ? 0 : 1;

narrate("7. More scripted work is added in three other projects, so that the page has something of everything.");
await setScene(box);
await box.assay(["stop"]);
const assay = `HOME=${box.home} ASSAY_HOME=${box.state} ${shellQuote(ASSAY)}`;
show("browse", `cd ${box.project} && ${assay} open --json\nprints a link to open.`);
show("clean up", `${assay} stop; rm -r ${box.home}`);
