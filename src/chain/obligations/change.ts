import { count, someOf } from "../../core/text.ts";
import { met, type Obligation, type Situation, unmet, type Verdict } from "./obligation.ts";

function verdict({ record, tree, inspection, dirtySubmodules }: Situation): Verdict {
  const unseen = dirtySubmodules.filter((path) => !record.found?.dirtySubmodules.includes(path));
  if (unseen.length > 0) {
    const detail = `the submodule ${someOf(unseen)} has uncommitted edits, which no proof can cover`;
    return unmet(detail, { by: "model", text: `Commit or undo them there, then call \`next\`: ${detail}.` });
  }
  if (tree === record.opened.base.tree) {
    return unmet("nothing has changed since the base", { by: "model", text: "Implement the plan, then call `next`." });
  }
  return met(inspection ? `${count(inspection.fileCount, "file")} changed` : "the tree differs from the base");
}

/** There is a change, and the tree holds all of it. */
export function change(situation: Situation): Obligation[] {
  return [{ id: "change", ...verdict(situation) }];
}
