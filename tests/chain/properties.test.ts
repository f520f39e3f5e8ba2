import assert from "node:assert/strict";
import * as fc from "fast-check";
import { assess, commandsDigest } from "../../src/chain/flow.ts";
import { requirementsOf } from "../../src/chain/plan.ts";
import { ChainRecord } from "../../src/chain/record.ts";
import { splitDiff } from "../../src/chain/review/diff-parts.ts";
import { Quotable } from "../../src/chain/review/grading.ts";

const word = fc.stringMatching(/^[a-cé]{1,6}$/);

Deno.test("a quote is found at its line whatever its whitespace, and a foreign one never", () => {
  const file = fc.array(fc.array(word, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 20 });
  fc.assert(
    fc.property(file, fc.nat(), fc.nat(), fc.constantFrom("\n", "\r\n"), (lines, pick, claimed, eol) => {
      const text = lines.map((words) => `  ${words.join(" ")}`).join(eol), at = pick % lines.length;
      const quote = lines.slice(at, at + 2).flat().join("\t");
      assert.deepEqual(new Quotable(text).locate(quote, at + 1), { grade: "verified", line: at + 1 });
      assert.equal(
        new Quotable(text).locate(quote, new Quotable(text).locate(quote, claimed % 30).line).grade,
        "verified",
      );
      assert.equal(new Quotable(text).locate(`${quote}z`, at + 1), undefined);
    }),
    { seed: 2 },
  );
});

Deno.test("splitting a diff loses nothing, and no part is too large", () => {
  const section = fc.array(fc.stringMatching(/^[a-z ]{0,300}$/, { size: "max" }), { maxLength: 10 });
  fc.assert(
    fc.property(fc.array(section), (files) => {
      const patch = files.map((lines, at) =>
        `diff --git a/${at} b/${at}\n${lines.map((line) => `+${line}\n`).join("")}`
      ).join("");
      const { parts } = splitDiff(patch, 200);
      assert.ok(parts.every((part) => part.length <= 200));
      assert.equal(parts.join("").replace(/diff --git a\/\d+ b\/\d+ \(continued\)\n/g, ""), patch);
    }),
    { seed: 3 },
  );
});

const RULES = { suite: "required", criteria: "required", strictTdd: false, rounds: 2, baseWaived: false };
const PLAN = { title: "T", suite: "suite", criteria: [{ text: "C", check: "check" }] };

/** Plays the daemon, with outcomes drawn from `luck`, and keeps its own account of what happened on each tree. */
function play(luck) {
  const record = new ChainRecord(), seen = new Set(), criticals = new Map();
  let tree = "t1", at = 0;
  const add = (fact) => record.apply({ ...fact, at: ++at });
  add({ type: "opened", place: { root: "/", branch: "main" }, base: { tree: "base" }, sessionStartedAt: 0 });
  add({ type: "approved", plan: PLAN, folder: "" });
  const ran = (command, where, content, passes) => {
    const result = { ending: "exited", exitCode: passes ? 0 : 1, durationMs: 1, tail: "" };
    add({ type: "ran", run: { command, folder: "", where, content, result } });
    if (passes && where === "worktree") seen.add(`${command} ${content}`);
  };
  for (const roll of luck) {
    const { state, next } = assess(record, tree, RULES), task = next?.step.task, lucky = roll > 1;
    assert.equal(state === "open", next !== undefined, "an open chain always has a next action");
    if (state === "proven") {
      for (const what of ["suite", "check", "review", "note"]) {
        assert.ok(seen.has(`${what} ${tree}`), `${what} is missing`);
      }
      assert.ok([...criticals.values()].every(Boolean), "a critical finding was never cleared");
      seen.add("proven");
    }
    if (record.ended) break;
    if (roll === 0 || !next) tree = `t${at++}`;
    else if (task?.kind === "inspect") {
      const inspection = {
        tree,
        commands: commandsDigest(record),
        fileCount: 1,
        production: [],
        tests: "",
        testFiles: [],
        older: [],
        hollow: [],
        testChanges: [],
        sensitive: [],
      };
      add({ type: "inspected", inspection });
    } else if (task?.kind === "run") ran(task.command, "worktree", tree, lucky);
    else if (task?.kind === "scratch") {
      ran(task.command, task.where, task.tree, task.where === "control" || task.command === "suite");
    } else if (task?.kind === "give-up") add({ type: "ended", how: "out-of-rounds" });
    else if (task?.kind === "open-round") {
      const rulesOn = [...criticals].filter(([, cleared]) => !cleared).map(([id]) => id);
      const seats = [{ name: "fixes", role: "fixes", part: 0, rulesOn }];
      add({
        type: "round",
        round: { from: "base", tree, requirements: requirementsOf(PLAN), seats, counted: rulesOn.length > 0 },
      });
    } else if (next.id === "review") {
      const spawn = `s${at}`, round = record.review.latest;
      add({ type: "spawned", spawn, seat: "fixes" });
      add({ type: "bound", spawn, agent: spawn });
      const findings = roll < 6
        ? [{ severity: "critical", path: spawn, quote: "q", claim: "c", grade: "verified" }]
        : [];
      const rulings = roll % 3 ? round.seats[0].rulesOn.map((id) => ({ id, verdict: "fixed" })) : [];
      if (lucky) {
        add({ type: "reported", agent: spawn, findings, rulings });
        seen.add(`review ${round.tree}`);
        for (const { id } of rulings) criticals.set(id, true);
        if (findings.length > 0) criticals.set(`F${criticals.size + 1}`, false);
      }
      add({ type: "finished", spawn });
    } else if (next.id === "self-review") {
      add({ type: "noted", tree, note: "n" });
      seen.add(`note ${tree}`);
    } else tree = `t${at++}`;
  }
  return seen.has("proven");
}

Deno.test("whatever happens in whatever order, proven means run, reviewed and cleared on this very tree", () => {
  let proven = 0;
  fc.assert(
    fc.property(fc.array(fc.nat(14), { minLength: 60, maxLength: 80 }), (luck) => void (proven += play(luck))),
    { seed: 4, numRuns: 300 },
  );
  assert.ok(proven > 50, `only ${proven} histories got as far as a proof`);
});
