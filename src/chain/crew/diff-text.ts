import { fenced, someOf } from "../../core/text.ts";
import { patchBetween } from "../../git/diff.ts";
import { splitDiff } from "../review/diff-parts.ts";

/** As much of the difference between two trees as fits one brief. */
export async function diffText(root: string, from: string, to: string, size?: number): Promise<string> {
  const [shown, ...rest] = splitDiff(await patchBetween(root, from, to), size).parts;
  if (!shown) return "Nothing has changed.";
  const unseen = new Set(
    rest.flatMap((part) => [...part.matchAll(/^diff --git .* b\/(.*?)(?: \(continued\))?$/gm)]).map(([, path]) => path),
  );
  return fenced(shown, "diff") +
    (rest.length > 0 ? `\nThe diff is cut short. Read these yourself: ${someOf([...unseen], 100)}.` : "");
}
