import { resolve } from "node:path";
import { realPath } from "../../../core/files.ts";
import { UsageError } from "../../../core/errors.ts";
import { isWithin } from "../../../core/paths.ts";
import { oneLine } from "../../../core/text.ts";
import { stringify } from "yaml";
import { readText } from "../../documents.ts";
import type { Opening } from "../definition.ts";

/** With the rest of a brief, this stays within what is known to arrive whole. */
const MAX_CHARACTERS = 45_000;
const PLAN_MODE_FILE = /\/\.claude\/plans\/[^/]+\.md$/;

const tidy = (text: string): string => text.replace(/\r\n?/g, "\n").replace(/^\uFEFF/, "").trimEnd();

export const readPlan = (file: string): string | undefined => readText(file)?.trimEnd();

function fromFile(path: string, { worktree: { root }, folder }: Opening): { text: string; file: string } {
  const file = realPath(resolve(root, folder, path));
  // The daemon must not read for the model what the client would have asked about.
  if (!isWithin(file, root) && !PLAN_MODE_FILE.test(file)) {
    throw new UsageError(`${oneLine(path)} is outside the worktree. Read it, and give its content as "text".`);
  }
  const text = readPlan(file);
  if (text !== undefined && !text.includes("\0")) return { text, file };
  throw new UsageError(`${oneLine(path)} is not a text file of at most ${MAX_CHARACTERS} characters. Check the path.`);
}

/** The plan to review: a file, a text, or else that of the open chain. */
export function findPlan(
  { path, text }: { path?: string; text?: string },
  opening: Opening,
): { text: string; file?: string } {
  if (path && text) throw new UsageError('Give the plan as "path" or as "text", not both.');
  const approved = opening.live?.approved?.plan;
  const plan = path
    ? fromFile(path, opening)
    : { text: tidy(text ?? (approved ? stringify(approved, { lineWidth: 0 }) : "")) };
  if (!plan.text.trim()) {
    throw new UsageError('There is no plan to review. Ask the user for one, and give its "path" or "text".');
  }
  if (plan.text.length <= MAX_CHARACTERS) return plan;
  throw new UsageError(
    `The plan has ${plan.text.length} characters; the limit is ${MAX_CHARACTERS}. Review it in parts.`,
  );
}

/** Words that look like files: those with a folder and an extension, and file names in backticks. */
export function pathsNamedIn(plan: string): string[] {
  const words = plan.split(/[\s,;()[\]<>"'*]+/).flatMap((word) => {
    const [, tick, path] =
      word.length < 300 && word.match(/^(`?)(?:\.\/)?([\p{L}\d_.@/-]+\.[a-z]\w{0,9})(?::\d+)?[`.:]*$/u) || [];
    return path && (tick || path.includes("/")) && !/^(\/|\.\.\/)/.test(path) ? [path] : [];
  });
  return [...new Set(words)];
}
