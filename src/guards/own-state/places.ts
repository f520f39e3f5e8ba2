import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { realPath } from "../../core/files.ts";
import { isWithin } from "../../core/paths.ts";
import { type FileEffect, type GitCall, type Invocation, textsOf } from "../effects/effects.ts";
import { reaches } from "../effects/selection.ts";
import type { GuardContext } from "../guard.ts";
import { namedPaths } from "../named-paths.ts";

const PROJECT_CONFIG = ".assay/config.json";
const VITAL = ["assay.db", "config.json", "run/address", "hooks/shim.sh"];
/** The shell's own value of this is not known here, but what it stands for is. */
const BY_VARIABLE = /^\$\{?CLAUDE_PLUGIN_ROOT\b/;

/** The state folder, the installed plugin and the client's copy of it. */
export function privateFolders({ assayHome, pluginRoot, claudeConfigDir }: GuardContext): string[] {
  return [assayHome, `${claudeConfigDir}/plugins/cache/assay`, ...pluginRoot ? [pluginRoot] : []];
}

/** A search that passes over a private folder is fine, unless its `filter` aims at it. A deletion from above is not. */
export function entersPrivate(file: FileEffect, folder: string, filter: string): boolean {
  if (isWithin(file.path, folder)) return true;
  const aimed = file.action === "read" ? /(^|\/)\.as/.test(filter) : file.action === "delete" || file.action === "edit";
  return aimed && isWithin(folder, file.path) && VITAL.some((name) => reaches(file, `${folder}/${name}`));
}

/** The private path that a program is pointed at or started in, whatever it does there. */
export function namesPrivate(invocation: Invocation, folders: readonly string[]): string | undefined {
  const { program, cwd, args } = invocation;
  if (program === "cd" || program === "echo" || program === "printf") return undefined;
  const variable = args.find(({ text, known }) => !known && BY_VARIABLE.test(text))?.text;
  const paths = [cwd ?? "/", ...namedPaths(invocation)];
  return variable ?? paths.find((path) => folders.some((folder) => isWithin(path, folder)));
}

/** Only the file at the top of a project is a config layer: one in a test's fixtures is not. */
function isLayer(path: string, { projectDir }: GuardContext): boolean {
  const root = dirname(dirname(path));
  return path.toLowerCase().endsWith(`/${PROJECT_CONFIG}`) && (root === projectDir || existsSync(`${root}/.git`));
}

/** The config layer that an effect would change. Deleting a whole project is a matter of lost work. */
export function changedConfig(file: FileEffect, context: GuardContext): string | undefined {
  const { action, path, operand, source } = file;
  if (action === "read") return undefined;
  if (isLayer(path, context)) return path;
  const own = `${context.worktree?.root ?? context.projectDir}/${PROJECT_CONFIG}`;
  if (path.endsWith(".json") && !file.bulk) {
    // Either layer may be a link into a folder of dotfiles.
    return [own, `${context.assayHome}/config.json`].find((layer) => existsSync(layer) && realPath(layer) === path);
  }
  if (!/\.assay/.test(path + operand) && !(file.bulk && action === "edit")) return undefined;
  const layer = path.endsWith("/.assay") ? `${path}/config.json` : own;
  const arrives = action === "write" && source !== undefined && existsSync(`${source}/config.json`);
  const changes = arrives || action !== "create" && action !== "write" && existsSync(layer);
  return changes && isLayer(layer, context) && reaches(file, layer) ? layer : undefined;
}

/** Git can put another version of the project's config in its place. Adding and committing it are fine. */
export function configChangedByGit({ subcommand, args, cwd }: GitCall, context: GuardContext): string | undefined {
  if (!cwd || !/^(checkout|restore)$/.test(subcommand)) return undefined;
  const words = textsOf(args);
  if (words.includes("--staged") && !words.includes("--worktree")) return undefined;
  return words.map((word) => resolve(cwd, word).replace(/\/\.assay$/, `/${PROJECT_CONFIG}`))
    .find((path) => isLayer(path, context) && existsSync(path));
}
