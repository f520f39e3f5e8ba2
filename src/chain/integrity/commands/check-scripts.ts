// Shell scripts that are made of checks. They come as `scriptLines` gives them.
import { lacking } from "../../../core/lists.ts";

const CHECK = /(^|[\s;&|!])(\[\[?|test|grep|diff|cmp|(assert|refute|expect|check)\w*) /;
const DISARMS =
  /\b(exit|return)\s*(0|;|$)|^(exec|trap|alias|set \+|PATH=|export PATH=|: *<<)|\|\| *(true|:|echo[^;&]*$)|\b(if|while) (false|! true)|\(\) *\{|^function |&$/m;
/** Ends the script with a failure if the line before it fails. */
const GUARD = / \|\| (exit [1-9]\d*|\{ ((echo|printf) [^;]*; )?exit [1-9]\d*; \})$/;
const CLEANS_UP = /^trap (['"])rm [^;&|]*\1 (EXIT|0)\b[\w ]*$/;
const SUCCEEDS = /^exit( 0)?$/;

/** A line without the expected values and messages that it may change. */
function shapeOf(line: string): string {
  const bare = line.replace(GUARD, "");
  if (!CHECK.test(bare)) return bare.replace(/^(echo|printf) [^|;&>]*$/, "echo");
  return bare.replace(
    /\$\([^()]*\)|(exit \d+)|"[^"$]*"|'[^']*'|(?<=[=\s])-?\d+\b|(?<= (=|==|-eq|-q\w*) )[\w.]+/g,
    (text, exit) => exit ?? (text[0] === "$" ? text : "_"),
  );
}

const isMessage = (line: string): boolean => shapeOf(line) === "echo";

/** Checks that are joined by `&&` count one by one, and a guard at the end holds for each. */
function checksIn(line: string): string[] {
  const parts = line.replace(GUARD, "").split(" && "), guard = line.match(GUARD)?.[0] ?? "";
  return parts.every((part) => CHECK.test(part) && !/\|\||;/.test(part)) ? parts.map((part) => part + guard) : [line];
}

/** Whether a script of checks has only gained lines or changed expected values, and can still fail. */
export function isOrdinaryEdit(before: string, after: string): boolean {
  const [oldLines, lines] = [before, after].map((script) => script.replace(/(&&|\|\|?)\n/g, "$1 ").split("\n"));
  const [old, current] = [oldLines, lines].map((script) => script.flatMap(checksIn));
  const stopsAtFailure = /^set -\w*e|^set -o errexit/m.test(after), last = lines.at(-1)!;
  const guarded = (script: string[]) => script.filter((line) => GUARD.test(line));
  const held = stopsAtFailure ? current : [...guarded(current), ...checksIn(last)];
  // Without `set -e`, a script's result is that of its last line.
  const decisive = checksIn(oldLines.at(-1)!).filter((line) => !isMessage(line) && !SUCCEEDS.test(line));
  const keepsResult = lacking(decisive, held, shapeOf).length === 0 || CHECK.test(last) || /^exit [^0]/.test(last);
  const added = lacking(SUCCEEDS.test(last) ? current.slice(0, -1) : current, old, shapeOf);
  const disarms = added.some((line) =>
    DISARMS.test(line) && !(CLEANS_UP.test(line) || /\(\) *\{/.test(line) && !before.includes(line.split("(")[0]))
  );
  const leaves = (script: string[]) => script.findIndex((line) => SUCCEEDS.test(line));
  const leavesEarlier = leaves(current) >= 0 && current.length - leaves(current) > old.length - leaves(old);
  const keepsGuards = lacking(guarded(old), held, shapeOf).length === 0;
  return lacking(old, current, shapeOf).every(isMessage) && keepsGuards && keepsResult && !disarms && !leavesEarlier;
}
