import * as z from "zod";
import { Refusal } from "../../../core/errors.ts";
import { parseInput } from "../../../core/input.ts";
import { bullets, oneLine, someOf } from "../../../core/text.ts";
import { hasObject } from "../../../git/history.ts";
import { git } from "../../../git/run.ts";
import type { RunResult } from "../../../runner/run.ts";
import type { Chain } from "../../chain.ts";
import { isTestPath } from "../../integrity/test-paths.ts";
import {
  awaiting,
  callDecide,
  met,
  type Obligation,
  type Situation,
  unmet,
  type Verdict,
} from "../../obligations/obligation.ts";
import { byPerson } from "../../obligations/person.ts";
import { couldNotStart, faultOf, latestRun, passesNow, quoted, testFilesOf } from "../../obligations/runs.ts";
import type { ChainRecord } from "../../record.ts";
import { Quotable } from "../../review/grading.ts";
import { entryKind } from "../entries.ts";
import { prose } from "../team/outcome.ts";

/** The bug, as Assay saw it before any production code had changed. `files` are the chain's tests that it ran. */
export const reproductions = entryKind<{ command: string; tree: string; symptom: string; files: string[] }>(
  "reproduction",
);

/** The check of the first criterion. */
export const reproductionOf = ({ plan }: ChainRecord): string => plan.criteria[0].check!;

/** What has to happen first, if production code has changed `before` its time. */
export function untouched({ record, tree, inspection }: Situation, id: string, before: string): Verdict | undefined {
  if (!inspection) return awaiting({ kind: "inspect" });
  if (inspection.sinceOpening.length === 0) return undefined;
  const detail = `${someOf(inspection.sinceOpening)} changed before ${before}`;
  const diff = `git diff ${(record.found ?? record.opened.base).tree} ${tree}`;
  const text = `${detail} (\`${diff}\`). If that was your fix or experiment, undo just that through the shell, keep ` +
    `the tests, and call \`next\`. Otherwise leave it, and ${callDecide("waive", id)}.`;
  return unmet(detail, { by: "model", text });
}

async function takeSymptom(situation: Situation, chain: Chain, input: unknown): Promise<void> {
  const { symptom } = parseInput(z.object({ symptom: prose(500) }), input, "`submit`");
  const command = reproductionOf(chain), { tree } = situation;
  if (!new Quotable(latestRun(situation, command)!.result!.tail).find({ quote: symptom })) {
    throw new Refusal("That is not in the log. Call `next` without `submit`, and copy a line from the log it shows.");
  }
  const files = testFilesOf(situation, command);
  await chain.append(reproductions.fact({ command, tree, symptom, files }), { type: "red", command });
}

const NO_SUCH_FILE = /no such file|not found|(could not|cannot|can't) (find|open)|does not exist/i;

/** A command also fails when the test that it names has not been written. */
function missingTest(command: string, { tests, tail }: RunResult): string | undefined {
  const complaints = tests?.failed ? [] : tail.split("\n").filter((line) => NO_SUCH_FILE.test(line));
  return command.match(/[\w./-]+\.\w+/g)?.find((path) =>
    isTestPath(path) && complaints.some((line) => line.includes(path))
  );
}

function whyNoReproduction(situation: Situation, command: string, result: RunResult): string | undefined {
  const files = testFilesOf(situation, command), missing = files.length === 0 && missingTest(command, result);
  if (missing) return `${missing} does not exist`;
  if (files.length > 0 && files.every((path) => situation.inspection!.hollow.includes(path))) {
    return `${someOf(files)} asserts nothing`;
  }
  if (result.exitCode === 0 && !result.tests?.failed) return `${quoted(command)} does not fail`;
}

function seenFailing(situation: Situation): Verdict {
  const { record } = situation, seen = reproductions.last(record), command = reproductionOf(record);
  if (seen) return met(`${quoted(seen.command)} failed before the fix: ${oneLine(seen.symptom, 200)}`);
  const early = untouched(situation, "reproduced", "the bug was reproduced");
  if (early) return early;
  const verdict = passesNow(situation, command), run = latestRun(situation, command);
  if (verdict.step?.by === "daemon" || run?.disturbed || couldNotStart(run!.result!)) return verdict;
  const result = run!.result!, detail = whyNoReproduction(situation, command, result);
  if (detail) {
    const text = `The bug is not reproduced: ${detail}. Write a test that fails because of the bug, then call ` +
      "`next`. If you cannot reproduce it, ask the user for what you lack; do not fix on a guess.";
    return unmet(detail, { by: "model", text });
  }
  return unmet("its failure has not been tied to the bug", {
    by: "model",
    log: result.tail,
    takes: (chain, _, input) => takeSymptom(situation, chain, input),
    text: `The reproduction ${quoted(command)}: ${faultOf(result)}. If the log shows the reported bug, call \`next\` ` +
      'with "submit":{"symptom":"the line of the log that shows it"}. If it fails for another reason, correct the test.',
  });
}

export const reproduced = (situation: Situation): Obligation[] => [
  { id: "reproduced", basis: "chain", ...seenFailing(situation) },
];

const comparisons = entryKind<{ tests: string; lost: string[] }>("comparison of the reproduction");

async function compare(chain: Chain, tree: string, tests: string): Promise<void> {
  const { root } = chain.place, seen = reproductions.last(chain)!;
  const comparable = seen.files.length > 0 && await hasObject(root, seen.tree);
  const args = ["--literal-pathspecs", "diff-tree", "-p", "-w", "-U0", seen.tree, tree, "--", ...seen.files];
  const lines = comparable ? (await git(root, args)).split("\n") : [];
  // An import list grows with each further test.
  const lost = lines.filter((line) => /^-(?!-- )\s*(?!(import|from|use)\b)\S/.test(line));
  await chain.append(comparisons.fact({ tests, lost: lost.slice(0, 20).map((line) => oneLine(line.slice(1), 200)) }));
}

/** The test that passes is the one that failed. Lines may be added to it; a person has to accept any other edit. */
export function sameReproduction(situation: Situation): Obligation[] {
  const { record, tree, inspection } = situation, id = "same-reproduction";
  if (!reproductions.last(record)) return [];
  if (!inspection) return [{ id, ...awaiting({ kind: "inspect" }) }];
  const { tests } = inspection, found = comparisons.all(record).findLast((made) => made.tests === tests);
  if (!found) return [{ id, ...awaiting({ kind: "act", act: (chain) => compare(chain, tree, tests) }) }];
  if (found.lost.length === 0) return [{ id, ...met("the test has lost no line since it failed") }];
  return [byPerson(situation, {
    id,
    basis: found.lost.join("\n"),
    detail: "the reproduction was edited after it failed",
    question: `The reproduction lost these lines after it failed. Is it still the same test?\n${
      bullets(found.lost, 5)
    }`,
    before: `The reproduction has lost these lines since Assay saw it fail:\n${bullets(found.lost)}\nRestore them ` +
      "and call `next`. If the edit is needed, tell the user why",
  })];
}
