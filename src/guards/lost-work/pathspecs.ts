import { resolve } from "node:path";
import { realPath } from "../../core/files.ts";
import { isWithin } from "../../core/paths.ts";
import { type GitCall, type Selection, textsOf, type Word } from "../effects/effects.ts";
import { parseOptions } from "../effects/options.ts";
import { below } from "../effects/paths.ts";
import { reaches, selectionOf } from "../effects/selection.ts";
import { escapeWildcards, hasWildcards, wildcardMatches } from "../effects/wildcard.ts";
import type { Change } from "./checkout.ts";

export type ChangeTest = (change: Change) => boolean;

/** Without `--`, the operands of a diff may be revisions. */
const looksLikePath = ({ text }: Word): boolean => /[/*]/.test(text) && !/\.\.|^(origin|upstream)\//.test(text);

/** Whether the git command behind a list of names would print this one. */
function isListed(listing: GitCall, change: Change, root: string): boolean {
  const options = parseOptions(listing.args, { valued: "-x --diff-filter --exclude" }), { state } = change;
  const { operands, separator } = options, ambiguous = listing.subcommand === "diff" && separator === undefined;
  const specs = ambiguous ? operands.filter(looksLikePath) : operands.slice(separator);
  if (!pathspecTest(listing, specs, root)(change)) return false;
  if (listing.subcommand === "status") return state !== "ignored";
  if (listing.subcommand === "diff") {
    const filter = options.value("--diff-filter")?.text ?? "", kind = change.isNew ? "A" : "M";
    if (state !== "tracked" || /[A-Z]/.test(filter) && !filter.includes(kind)) return false;
    return options.has("--cached", "--staged") ? change.staged : change.unstaged || options.operands.length > 0;
  }
  if (state === "tracked") {
    if (options.has("-m", "--modified")) return change.unstaged;
    return !options.has("-o", "--others", "-d", "--deleted", "-i", "--ignored", "-u", "--unmerged");
  }
  if (!options.has("-o", "--others")) return false;
  return options.has("-i", "--ignored")
    ? state === "ignored"
    : state !== "ignored" || !options.has("--exclude-standard");
}

/** Whether an effect on `selection` takes in a change. */
export function selectionTest(selection: Selection, recursive: boolean | undefined, root: string): ChangeTest {
  const { listing, folder } = selection;
  if (!listing) return ({ path }) => reaches({ path: folder, selection, recursive }, path);
  // Whichever names survive an unknown filter on a list of changed files, they are changed files.
  const onlyChanges = listing.subcommand !== "ls-files" ||
    parseOptions(listing.args).has("-m", "-o", "--modified", "--others");
  if (selection.vague && !onlyChanges) return () => false;
  const status = ({ state, staged, unstaged }: Change) =>
    state === "untracked" ? "?? " : `${staged ? "M" : " "}${unstaged ? "M" : " "} `;
  const lineOf = (change: Change) =>
    (listing.subcommand === "status" ? status(change) : "") + below(folder, change.path);
  return (change) =>
    isWithin(change.path, folder) && isListed(listing, change, root) && selection.keeps?.(lineOf(change)) !== false;
}

function specTest(word: Word, cwd: string, root: string): ChangeTest {
  if (!word.known) {
    const selection = selectionOf(word, cwd);
    return selection ? selectionTest(selection, true, root) : () => false;
  }
  const [, magic = "", name] = word.text.match(/^(:\([^)]*\)|:[/!^]*)?(.*)$/s)!;
  const base = /\/|top/.test(magic) ? root : cwd, plain = resolve(base, name);
  const path = name[0] === "/" && !hasWildcards(name) ? realPath(plain) : plain;
  const pattern = resolve(escapeWildcards(base), name.replaceAll("**/", "*"));
  return (change) =>
    isWithin(change.path, path) ||
    hasWildcards(name) && [pattern, `${pattern}/*`].some((form) => wildcardMatches(form, change.path));
}

/** The changes that git's pathspecs take in. With none, that is all of them. */
export function pathspecTest(call: GitCall, specs: readonly Word[], root: string): ChangeTest {
  const cwd = realPath(call.cwd ?? root), negative = textsOf(specs).map((text) => /^:(\/?[!^]|\(.*exclude)/.test(text));
  const tests = specs.map((word) => specTest(word, cwd, root));
  const included = tests.filter((_, at) => !negative[at]), excluded = tests.filter((_, at) => negative[at]);
  return (change) =>
    (included.length === 0 || included.some((test) => test(change))) && !excluded.some((test) => test(change));
}
