import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { NOTES_REF } from "../../git/notes.ts";
import { DEFINITIONS, FEATURES, isTrackerPath } from "../../git/tracker-files.ts";
import { type FileEffect, type GitCall, textsOf } from "../effects/effects.ts";
import { reaches } from "../effects/selection.ts";
import { filesWithGitRemovals } from "../git-removals.ts";
import type { Guard, GuardContext } from "../guard.ts";

const IN_FOLDER = /^(.*)\/(\.assay(?:\/.*)?)$/i;

/** Only the folder at the top of a repository is a tracker: one in a test's fixtures is not. */
function isDefinition(path: string): boolean {
  const [, root, inside] = path.match(IN_FOLDER) ?? [];
  return root !== undefined && isTrackerPath(inside) && existsSync(`${root}/.git`);
}

/** Deleting a whole project is a matter of lost work. */
function changes(file: FileEffect, { worktree }: GuardContext): boolean {
  const { action, path, source, bulk, invocation } = file;
  if (action === "read" || action === "mode" || action === "create" && invocation?.program === "mkdir") return false;
  if (isDefinition(path)) return true;
  const root = path.match(/^(.*)\/\.assay$/i)?.[1] ?? (bulk && action === "edit" ? worktree?.root : undefined);
  if (root === undefined || !existsSync(`${root}/.git`)) return false;
  return DEFINITIONS.some((place) =>
    source !== undefined && existsSync(place.replace(".assay", () => source)) ||
    existsSync(`${root}/${place}`) && [place, `${place}/any.yaml`].some((name) => reaches(file, `${root}/${name}`))
  );
}

/** Git can put another version of a definition in its place. Adding and committing it are fine. */
function restoresOne({ subcommand, args, cwd }: GitCall): boolean {
  if (!cwd || subcommand !== "checkout" && subcommand !== "restore") return false;
  const words = textsOf(args);
  if (words.includes("--staged") && !words.includes("--worktree")) return false;
  return words.map((word) => resolve(cwd, word).replace(/\/\.assay$/, `/${FEATURES}`))
    .some((path) => isDefinition(path) && existsSync(path));
}

/** Acceptances, reviews and receipts are notes. One that the model wrote, or a revocation that it removed, would count. */
function writesRecords({ subcommand, args, config, invocation }: GitCall): boolean {
  if (subcommand !== "notes" && subcommand !== "update-ref") return false;
  const words = textsOf(args), named = [...words, config["core.notesref"], invocation.env.GIT_NOTES_REF?.text];
  if (subcommand === "update-ref") return words.includes(NOTES_REF);
  return named.some((word) => /^(--ref=)?((refs\/)?notes\/)?assay$/.test(word ?? "")) &&
    words.some((word) => /^(add|append|copy|edit|merge|remove|prune)$/.test(word));
}

/** A release check reads the definitions, so the model changes them only where a person is asked. */
export const trackerFilesGuard: Guard = {
  name: "tracker-files",
  check(_, effects, context) {
    if (effects.git.some(writesRecords)) {
      const reason = `${NOTES_REF} holds receipts and a person's acceptances, so only Assay writes it. ` +
        "`assay receipt --push` shares it, and `assay release check` fetches it.";
      return { verdict: "deny", reason };
    }
    if (!filesWithGitRemovals(effects).some((file) => changes(file, context)) && !effects.git.some(restoresOne)) return;
    return {
      verdict: "deny",
      reason:
        "Features, journeys and the product change only through Assay, or by a person's hand. Call Assay's `do` tool " +
        'with {"operation":"track","input":{"features":[{"edit":"KEY","priority":"high"}]}}. Leave out "edit" to add one.',
    };
  },
};
