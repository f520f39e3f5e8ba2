import { Refusal } from "../../../core/errors.ts";
import { count, oneLine, someOf } from "../../../core/text.ts";
import type { ChangedFile } from "../../../git/diff.ts";
import { confined, foundTree, isInlineTestEdit, straysAmong } from "../../crew/confinement.ts";
import { isTest, mayHoldInlineTests } from "../../inspect.ts";
import { change } from "../../obligations/change.ts";
import { criterionId } from "../../obligations/criteria.ts";
import { awaiting, callDecide, met, type Obligation, type Situation, unmet } from "../../obligations/obligation.ts";
import { findings, reproductions, review, selfReview } from "../../obligations/review.ts";
import { passesNow } from "../../obligations/runs.ts";
import { suite } from "../../obligations/suite.ts";
import { testChanges } from "../../obligations/test-changes.ts";
import type { ChainRecord } from "../../record.ts";
import type { Flow } from "../definition.ts";
import { canFail } from "./mutants.ts";
import { saboteur } from "./saboteur.ts";

/** The tree whose code is covered, if the plan took over a chain of another flow. */
const startOf = ({ plan }: ChainRecord): string | undefined => (plan.details as { from?: string } | undefined)?.from;

function onlyTests(situation: Situation): Obligation[] {
  const { record, inspection } = situation, earlier = [...inspection?.production ?? [], ...inspection?.older ?? []];
  const obligation = confined(situation, {
    id: "only-tests",
    from: startOf(record) ?? foundTree(record),
    holds: `only tests changed since the approval${
      earlier.length > 0 ? `; uncommitted before it: ${someOf(earlier)}` : ""
    }`,
    async strays(files, chain) {
      const others: ChangedFile[] = [];
      for (const file of files) {
        if (!isTest(chain, file.path) && !await isInlineTestEdit(chain.place.root, file)) others.push(file);
      }
      return straysAmong(others, "but is not a test");
    },
  });
  return [obligation];
}

function newTests({ inspection, record }: Situation): Obligation[] {
  const id = "tests";
  if (!inspection) return [{ id, ...awaiting({ kind: "inspect" }) }];
  if (inspection.testFiles.length > 0) {
    return [{ id, ...met(`${count(inspection.testFiles.length, "test file")} changed`) }];
  }
  const text = `Write the tests for "${oneLine(record.plan.title)}", and change nothing else. Then call \`next\`.`;
  return [{ id, ...unmet("no test has been written", { by: "model", text }) }];
}

function passing(situation: Situation): Obligation[] {
  return situation.record.plan.criteria.map(({ check }, index) => {
    const verdict = passesNow(situation, check!), { step } = verdict;
    if (step?.by !== "model") return { id: criterionId(index), ...verdict };
    const text =
      `${verdict.detail}. If the test is wrong, fix it and call \`next\`. If the code is wrong, leave it as it ` +
      "is: tell the user of the bug, take that test out, and amend the `plan` without its criterion.";
    return { id: criterionId(index), ...verdict, step: { ...step, text } };
  });
}

export const cover: Flow = {
  personas: { saboteur },

  stages: (situation) =>
    [
      [onlyTests],
      [newTests, change],
      [testChanges, passing, suite],
      [canFail],
      [reproductions],
      [review],
      [findings],
      [selfReview],
    ].map((stage) => stage.flatMap((obligationsOf) => obligationsOf(situation))),

  async prepare({ criteria }, { live }) {
    const unchecked = criteria.findIndex(({ check }) => !check);
    if (unchecked >= 0) {
      throw new Refusal(`Criterion ${unchecked + 1} needs a \`check\`: the command that runs its test.`);
    }
    if (new Set(criteria.map(({ text }) => text)).size < criteria.length) {
      throw new Refusal("Two criteria are the same. Drop one.");
    }
    return {
      details: { from: live && (live.plan.flow === "cover" ? startOf(live) : (await live.snapshot()).tree) },
      notes: ["Only tests change. Each check also runs on a copy with a deliberate fault."],
    };
  },

  refuseEdit(record, { path }) {
    if (record.concluded || isTest(record, path) || mayHoldInlineTests(path)) return undefined;
    return `${
      oneLine(path)
    } is not a test, and this chain changes only tests. Tell the user of a bug; do not fix it. ` +
      `If the tests need this edit, ${
        callDecide("pause")
      }, make it, and call \`next\`: the user is then asked to accept it.`;
  },
};
