import { relative } from "node:path";
import { beforeAndAfter, type TestChange, testChange } from "../change.ts";
import { isTestPath } from "../test-paths.ts";
import { isOrdinaryEdit } from "./check-scripts.ts";
import { type Followed, TEST_SCRIPT } from "./follow.ts";

const isTestFile = (word: string): boolean => /^[\w./-]+\.\w+$/.test(word) && isTestPath(word);

/** Whether a command that names its test files one by one has only been given more of them. */
function namesMoreTests(before: string, after: string): boolean {
  const withoutFiles = (command: string) => command.split(" ").filter((word) => !isTestFile(word)).join(" ");
  if (after.startsWith(`${before} && `)) {
    const known = before.split(" && ").filter((command) => command !== withoutFiles(command)).map(withoutFiles);
    return after.slice(before.length + 4).split(" && ").every((command) => known.includes(withoutFiles(command)));
  }
  const [old, current] = [before, after].map((text) => text.replaceAll("\n", " \n ").split(" "));
  let kept = 0;
  return current.every((word, at) => {
    if (word === old[kept]) return ++kept;
    // After `--ignore a.py`, a further file would narrow the run.
    const lead = current.slice(0, at).findLast((earlier) => !isTestFile(earlier)) ?? "";
    return isTestFile(word) && isTestFile(current[at - 1] ?? "") && !/^-(?!-test$|[qvx]$)/.test(lead);
  }) && kept === old.length;
}

/** How the steps that one command leads to differ between the base and now. */
export function scriptChanges(root: string, base: Followed, current: Followed): TestChange[] {
  const reported = new Set<string | undefined>(), changes: TestChange[] = [];
  for (const { key, path, label, value, parent, isImplicit } of current.steps.values()) {
    const old = base.steps.get(key), before = old?.value;
    // What the base lacked is new work, unless it slips in under an old step or a changed one leads to it.
    const slipsIn = isImplicit && old !== undefined;
    if (before === value || before === undefined && !slipsIn && !reported.has(parent)) continue;
    const isHarmless = old?.label === TEST_SCRIPT ? isOrdinaryEdit : namesMoreTests;
    if (before !== undefined && value !== undefined && isHarmless(before, value)) continue;
    reported.add(key);
    const detail = `${label} ${beforeAndAfter(before, value)}`.replace(" added:", old ? " added:" : " is now run:");
    changes.push(testChange("script", relative(root, path), detail, [label, before, value]));
  }
  // A script that was deleted, or no longer looks like one that starts tests, is not followed at all.
  for (const { key, path, label, value, parent } of base.steps.values()) {
    if (key !== path || value === undefined || current.steps.has(key) || reported.has(parent)) continue;
    if (parent !== undefined && !current.steps.has(parent)) continue;
    changes.push(testChange("script", relative(root, path), `${label} no longer starts tests`, [label, value]));
  }
  return changes;
}
