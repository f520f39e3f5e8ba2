import { relative } from "node:path";
import { lacking } from "../cases/losses.ts";
import { beforeAndAfter, type TestChange, testChange } from "../change.ts";
import { type Followed, TEST_SCRIPT } from "./follow.ts";

const CHECK = /(^|[\s;&|!])(\[\[?|test|grep|diff|cmp|(assert|refute|expect|check)\w*) /;
const DISARMS =
  /\b(exit|return)\s*(0|;|$)|^(exec|trap|alias|set \+|PATH=|export PATH=|: *<<)|\|\| *(true|:|echo[^;&]*$)|\b(if|while) (false|! true)|\(\) *\{|^function |&$/m;

/** Whether a script of checks has only gained lines or changed expected values, and can still fail. */
function isOrdinaryEdit(before: string, after: string): boolean {
  const shapeOf = (line: string) =>
    CHECK.test(line)
      ? line.replace(
        /\$\([^()]*\)|(exit \d+)|"[^"$]*"|'[^']*'|(?<=[=\s])-?\d+\b|(?<= (=|==|-eq|-q\w*) )[\w.]+/g,
        (text, exit) => exit ?? (text[0] === "$" ? text : "_"),
      )
      : line.replace(/^(echo|printf) [^|;&>]*$/, "echo");
  const [old, current] = [before, after].map((script) => script.split("\n"));
  const added = lacking(current, old, shapeOf), isMessage = (line: string) => shapeOf(line) === "echo";
  const last = current.at(-1)!, stopsAtFailure = /^set -\w*e|^set -o errexit/m.test(after);
  // Without `set -e`, a script's result is that of its last line.
  const keepsResult = stopsAtFailure || shapeOf(last) === shapeOf(old.at(-1)!) || CHECK.test(last) ||
    /^exit [^0]/.test(last);
  const disarming = added.filter((line) =>
    DISARMS.test(line) && !(/\(\) *\{/.test(line) && !before.includes(line.split("(")[0]))
  );
  const leaves = (lines: string[]) => lines.findIndex((line) => /^exit( 0)?$/.test(line));
  const leavesEarlier = leaves(current) >= 0 && current.length - leaves(current) > old.length - leaves(old);
  return lacking(old, current, shapeOf).every(isMessage) && keepsResult && disarming.length === 0 && !leavesEarlier;
}

/** How the steps that one command leads to differ between the base and now. */
export function scriptChanges(root: string, base: Followed, current: Followed): TestChange[] {
  const reported = new Set<string | undefined>(), changes: TestChange[] = [];
  for (const { key, path, label, value, parent, isImplicit } of current.steps.values()) {
    const old = base.steps.get(key), before = old?.value;
    // What the base lacked is new work, unless it slips in under an old step or a changed one leads to it.
    const slipsIn = isImplicit && old !== undefined;
    if (before === value || before === undefined && !slipsIn && !reported.has(parent)) continue;
    if (old?.label === TEST_SCRIPT && before !== undefined && value !== undefined && isOrdinaryEdit(before, value)) {
      continue;
    }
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
