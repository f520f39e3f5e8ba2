import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isFolder } from "../../../core/files.ts";
import { type FileEffect, literal, textsOf, type Word } from "../effects.ts";
import { type Options, parseOptions } from "../options.ts";
import { below } from "../paths.ts";
import { expandGlob } from "../selection.ts";
import { carried, SILENT } from "../shell/stream.ts";
import { excludeMatches } from "../wildcard.ts";
import { contentOf } from "./printers.ts";
import type { Handler, Run } from "./run.ts";

const MAX_MATCHES = 200;
const TARGET = "-t -S --target-directory --suffix";

/** Each source with the name that it gets: its own name inside the last operand, if that is a folder. */
function pairsOf(run: Run, options: Options, intoFolder?: boolean): [from: Word, to: Word][] {
  const { recorder } = run.shell, folder = options.value("-t", "--target-directory");
  const target = folder ?? options.operands.at(-1);
  const sources = (folder ? options.operands : options.operands.slice(0, -1))
    .flatMap((word) => expandGlob(word, run.cwd, MAX_MATCHES));
  if (!target) return [];
  const path = recorder.pathOf(target, run.cwd);
  const made = () =>
    recorder.files.slice(-MAX_MATCHES).some((effect) => effect.path === path && effect.invocation?.program === "mkdir");
  const inside = !options.has("-T", "--no-target-directory") &&
    (intoFolder ?? (!!folder || sources.length > 1 || target.text.endsWith("/") || made() || !!path && isFolder(path)));
  return sources.map((source) => {
    if (!inside) return [source, target];
    const named = source.known && source.pattern === undefined;
    const text = `${target.text.replace(/\/$/, "")}/${named ? basename(source.text) : "*"}`;
    return [source, { text, known: target.known && named, pattern: named || !path ? undefined : text }];
  });
}

/** Records the arrival of `read`'s content at `to`. Content that came from `to` itself makes it an edit. */
function arrive(run: Run, options: Options, read: FileEffect | undefined, to: Word, follow: boolean, empty = false) {
  const { recorder } = run.shell, content = carried(empty ? SILENT : contentOf(recorder, read));
  const keeps = options.has("-n", "--no-clobber", "--ignore-existing", "-b", "--backup");
  const edits = content.origin !== undefined && content.origin === recorder.pathOf(to, run.cwd, follow);
  const recursive = read && !read.bulk && isFolder(read.path) || undefined;
  return run.file(keeps ? "create" : edits ? "edit" : "write", to, { ...content, recursive, follow });
}

function copy(run: Run) {
  const installs = run.invocation.program.endsWith("install");
  const options = parseOptions(run.args, { valued: installs ? `${TARGET} -m -o -g --mode --owner --group` : TARGET });
  if (installs && options.has("-d")) return options.operands.forEach((word) => run.file("create", word));
  const recursive = options.has("-r", "-R", "-a", "--recursive", "--archive");
  for (const [from, to] of pairsOf(run, options)) {
    arrive(run, options, run.file("read", from, { recursive }), to, true, from.text === "/dev/null");
  }
  return SILENT;
}

export function move(run: Run) {
  const options = parseOptions(run.args, { valued: TARGET }), { recorder } = run.shell;
  for (const [from, to] of pairsOf(run, options)) {
    const movedTo = to.text === "/dev/null" ? undefined : recorder.pathOf(to, run.cwd, false) ?? to.text;
    arrive(run, options, run.file("delete", from, { recursive: true, follow: false, movedTo }), to, false);
  }
  return SILENT;
}

function link(run: Run) {
  const options = parseOptions(run.args, { valued: TARGET });
  if (options.operands.length === 1) options.operands.push(literal("."));
  const last = options.operands.at(-1), place = last && run.shell.recorder.pathOf(last, run.cwd, false);
  // With -n, a link to a folder is replaced instead of entered.
  const replacesLink = options.has("-n", "-h") && place && place !== run.shell.recorder.pathOf(last, run.cwd);
  for (const [from, to] of pairsOf(run, options, replacesLink ? false : undefined)) {
    const made = run.file(options.has("-f", "--force") ? "write" : "create", to, { follow: false });
    const start = options.has("-s", "--symbolic") ? made && dirname(made.path) : run.cwd;
    if (made && !made.bulk && start && from.known) run.shell.recorder.link(made.path, resolve(start, from.text));
  }
  return SILENT;
}

function rsync(run: Run): void {
  const options = parseOptions(run.args, {
    valued: "-e -f --rsh --exclude --include --filter --exclude-from --files-from --chmod --chown --backup-dir",
  });
  if (options.has("-n", "--dry-run", "--list-only") || options.operands.length < 2) return;
  const remote = ({ text }: Word) => /^[^/]*:/.test(text), target = options.operands.at(-1)!;
  const deletes = options.given.some(({ name }) => name.startsWith("--del") && name !== "--delay-updates");
  const excludes = textsOf(options.values("--exclude"));
  for (const from of options.operands.slice(0, -1)) {
    const read = remote(from) ? undefined : run.file("read", from, { recursive: true });
    if (options.has("--remove-source-files")) run.file("delete", from, { recursive: true, movedTo: target.text });
    if (remote(target)) continue;
    const intoTarget = /(^|\/)\.?$/.test(from.text) || read?.bulk;
    const place = run.shell.recorder.pathOf(target, run.cwd);
    const renames = read && !isFolder(read.path) && place && !isFolder(place) && !target.text.endsWith("/");
    const name = basename(from.text.replace(/^[^/]*:/, ""));
    const to = intoTarget || renames ? target : { text: join(target.text, name), known: target.known && from.known };
    const folder = arrive(run, options, read, to, true)?.path;
    if (!deletes || !folder || read?.bulk) continue;
    const matches = (path: string) =>
      !excludeMatches(excludes, below(folder, path)) && !(read && existsSync(join(read.path, below(folder, path))));
    run.file("delete", to, { selection: { folder, shownAs: to.text, matches } });
  }
}

export const COPIERS: Record<string, Handler> = {
  "cp gcp install ginstall": copy,
  "mv gmv": move,
  "ln gln": link,
  rsync,
};
