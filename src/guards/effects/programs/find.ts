import { literal, type Selection, type Word } from "../effects.ts";
import { below, descent } from "../paths.ts";
import { expandGlob } from "../selection.ts";
import { concatenate, SILENT, type Stream } from "../shell/stream.ts";
import { type Action, FindExpression, type Visit } from "./find-expression.ts";
import { startFor } from "./launchers.ts";
import type { Run } from "./run.ts";

const MAX_ROOTS = 50;

/** The paths below `folder` on which `action` fires. Without an action, those that would be printed. */
function selectionFor(expression: FindExpression, folder: string, root: string, action?: Action): Selection {
  const shownAs = root.endsWith("/") ? root : `${root}/`;
  const matches = (path: string) => {
    const steps = descent(folder, path), depth = steps.length - 1;
    if (depth < expression.minDepth || depth > expression.maxDepth) return false;
    return steps.slice(expression.minDepth).every((step) => {
      const shown = step === folder ? root : shownAs + below(folder, step);
      const visit: Visit = { path: step, shown, actions: new Set() }, passed = expression.evaluate(visit);
      return step !== path ? !visit.pruned : action ? visit.actions.has(action) : passed;
    });
  };
  return { folder, shownAs, matches, vague: expression.vague };
}

export function find(run: Run): Stream {
  const args = run.args.slice(Math.max(run.args.findIndex(({ text }) => !/^-[HLPEXsx]$/.test(text)), 0));
  const end = args.findIndex(({ text }) => /^[-(!]/.test(text)), named = end < 0 ? args : args.slice(0, end);
  const expression = new FindExpression(args.slice(named.length), run.cwd);
  const roots = (named.length > 0 ? named : [literal(".")]).flatMap((word) => expandGlob(word, run.cwd, MAX_ROOTS));
  return concatenate(roots.flatMap((root) => {
    const read = run.file("read", root);
    const found = (action?: Action): Word => {
      const selection = read && selectionFor(expression, read.path, root.text, action);
      return { text: root.text, known: false, selection: read?.bulk ? { ...selection!, vague: true } : selection };
    };
    if (expression.actions.length === 0) return [{ names: [found()] }];
    return expression.actions.map((action): Stream => {
      if (action.name === "-delete") return (run.file("delete", found(action)), SILENT);
      if (action.command.length === 0) return { names: [found(action)] };
      const within = action.name.endsWith("dir") ? { cwd: undefined } : {};
      const start: Run["start"] = (words, changes) => run.start(words, { ...changes, ...within });
      return startFor({ ...run, start }, action.command, "{}", found(action));
    });
  }));
}
