import { oneLine } from "../../../core/text.ts";
import { type Changes, changesSchema, planChanges, type Rewrite } from "../../../tracker/changes.ts";
import { consentFor } from "../../../tracker/consent.ts";
import { type CallContext, type Operation, operation, type Outcome } from "../../operation.ts";
import { trackedWorktree } from "./place.ts";

/** Works out what `changes` would write, and hands that to `work`. */
function planned<Result>(changes: Changes, context: CallContext, work: (rewrites: Rewrite[], root: string) => Result) {
  const worktree = trackedWorktree(context);
  return context.services.tracking.inTurn(
    worktree,
    async ({ definitions }) => await work(planChanges(await definitions.load(), changes), worktree.root),
  );
}

export async function writeChanges(changes: Changes, context: CallContext): Promise<Outcome> {
  const { save } = await import("../../../tracker/saving.ts");
  const rewrites = await planned(changes, context, (rewrites, root) => (save(root, rewrites), rewrites));
  const lines = rewrites.map(({ before, key, after, file }) =>
    `${before ? "Changed" : "Added"} ${key}${after.title ? `: ${oneLine(String(after.title), 80)}` : ""} (${file})`
  );
  const written = rewrites.map(({ key, file, after }) => ({ key, file, ...after }));
  return { data: { written }, text: lines.join("\n") || "Nothing changed." };
}

/** The one way in which Assay, and so the model, changes a definition. */
export const track: Operation<Changes> = operation({
  name: "track",
  callers: ["person", "main"],
  input: changesSchema,
  question: (changes, context) => planned(changes, context, consentFor),
  run: writeChanges,
});
