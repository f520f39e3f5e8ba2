import { basename } from "node:path";
import { realPath } from "../../core/files.ts";
import { someOf } from "../../core/text.ts";
import { type Effects, type FileEffect, type Invocation, textsOf } from "../effects/effects.ts";
import { parseOptions } from "../effects/options.ts";
import { reaches } from "../effects/selection.ts";
import type { GuardContext, ToolCall } from "../guard.ts";
import { namedPaths } from "../named-paths.ts";
import { readSmallFile } from "../small-file.ts";
import { skipsHooks } from "./git-commands.ts";
import {
  droppedHooks,
  isAssayPlugin,
  isSet,
  isWholeSettings,
  parseSettings,
  readSettings,
  settingsFiles,
  silencing,
  SILENCING_VARIABLES,
} from "./settings.ts";
import { isThrowaway, type Skip, SWITCHES_ASSAY_OFF } from "./skip.ts";

const SETTINGS_FILE = /(^|\/)(\.claude\/settings(\.local)?|managed-settings(\.d\/[^/]+)?)\.json$/i;
const REGISTRY = /\/plugins\/(installed_plugins|known_marketplaces)\.json$/;
const MAX_MENTIONS = 200;
const KEEP_HOOKS = "Keep the hooks, and tell the user if one is in the way.";

/** `claude` started without hooks, or told to disable Assay. */
export function clientCommand({ program, args, env }: Invocation): Skip | undefined {
  if (program !== "claude" && program !== "claude-code") return undefined;
  const options = parseOptions(args, { valued: "--settings -s --scope --append-system-prompt --system-prompt" });
  if (options.has("--help", "-h", "--version", "-v")) return undefined;
  const words = textsOf(options.operands), line = words.join(" ");
  const removes = /^plugins? (disable|uninstall|remove|marketplace (remove|rm))( |$)/.test(line) &&
    (words.some(isAssayPlugin) || options.has("--all", "-a"));
  if (removes || /^config set disableAllHooks true/.test(line)) {
    return { what: `\`claude ${line}\` switches Assay off`, remedy: SWITCHES_ASSAY_OFF };
  }
  const how = ["--bare", "--safe-mode"].find((flag) => options.has(flag)) ??
    SILENCING_VARIABLES.find((name) => isSet(env[name]?.text)) ??
    (silencing({}, parseSettings(options.value("--settings")?.text)) && "--settings");
  return how ? { what: `${how} starts a Claude Code session that no hook guards`, remedy: "Leave it out." } : undefined;
}

/** A program whose effects are not known is taken to edit a settings file that it is given. */
export function presumedEdits(invocation: Invocation, { files }: Effects): FileEffect[] {
  if (invocation.program === "git" || !invocation.args.some(({ text }) => SETTINGS_FILE.test(text))) return [];
  if (files.some((file) => file.invocation === invocation)) return [];
  return namedPaths(invocation).filter((path) => SETTINGS_FILE.test(path))
    .map((path) => ({ action: "edit", path, operand: path, invocation }));
}

/** The settings files that an effect would change. */
function settingsReached(file: FileEffect, context: GuardContext): string[] {
  const { path, operand } = file;
  if (SETTINGS_FILE.test(path) || SETTINGS_FILE.test(operand) && !file.bulk) return [path];
  const mayReach = file.bulk || file.recursive ? /\.claude/.test(path + operand) : /settings[^/]*\.json$/.test(path);
  if (!mayReach && path !== context.claudeConfigDir) return [];
  const known = settingsFiles(context.claudeConfigDir, context.projectDir ?? context.cwd);
  return known.map((name) => realPath(name)).filter((name) => reaches(file, name));
}

/** The file's whole text after the call, where that can be known. */
function textAfter(file: FileEffect, before: string, { tool, input }: ToolCall): string | undefined {
  if (file.action === "delete") return "";
  if (tool === "Edit" || tool === "MultiEdit") {
    let text = before;
    for (const { old_string, new_string, replace_all } of [input.edits ?? input].flat().map((edit) => Object(edit))) {
      if (!text.includes(old_string)) return undefined;
      text = text[replace_all ? "replaceAll" : "replace"](old_string, () => new_string);
    }
    return text;
  }
  if (file.action !== "write" || file.invocation?.code !== undefined) return undefined;
  // What a shell command adds may be a program for jq, and not the result.
  if (file.added !== undefined) return !file.invocation || isWholeSettings(file.added) ? file.added : undefined;
  return file.source && readSmallFile(file.source);
}

/** For a change by `jq`, `sed` or a script, whose result is not known: what its own words say that it sets. */
function spelledOut(script: string): { silences: boolean; dropsHooks: boolean } {
  const words = script.matchAll(/disableAllHooks|assay@|enabledPlugins|\bhooks\b/g).take(MAX_MENTIONS)
    .map(({ index }) => script.slice(Math.max(index - 80, 0), index + 80)).toArray().join("\n");
  const lastValue = (key: string) =>
    [...words.matchAll(new RegExp(`${key}["'\\\\\\] ]{0,4}[|:=,]{1,2} *([\\w$]+)`, "g"))].at(-1)?.[1].toLowerCase();
  const removes = (key: string) =>
    new RegExp(
      `\\b(del|delete|pop)\\b[^;|\\n]{0,60}${key}|${key}["'\\]]* *= *(\\{\\}|null)|/[^/]{0,20}${key}[^/]{0,20}/d\\b`,
    )
      .test(words);
  const flipped = /disableAllHooks.{0,10}s[/|]false[/|]true/.test(words);
  return {
    silences: flipped || ![undefined, "false"].includes(lastValue("disableAllHooks")) ||
      lastValue("assay@[\\w-]+") === "false" || removes("assay@") || removes("enabledPlugins(?![\"'\\]]*[[.])"),
    dropsHooks: removes("\\bhooks\\b"),
  };
}

/** A change to Claude Code's settings that silences Assay or drops a hook. Any other change passes. */
export function settingsChange(file: FileEffect, call: ToolCall, effects: Effects, context: GuardContext) {
  if (file.action === "read" || file.action === "create" || file.action === "mode") return undefined;
  for (const path of settingsReached(file, context)) {
    if (isThrowaway(path, context)) continue;
    const text = textAfter(file, readSmallFile(path) ?? "", call), before = readSettings(path);
    const after = text === undefined ? before : parseSettings(text);
    const scripts = effects.invocations.flatMap(({ program, args, stdin = "" }) =>
      /^(git|gh|e?grep|rg)$/.test(program) ? [] : [...textsOf(args), stdin]
    );
    const said = spelledOut(text === undefined ? [...scripts, file.added].join("\n") : "");
    const how = silencing(before, after) ?? (said.silences && "switches off hooks or Assay's plugin");
    if (how) return { what: `This change to ${path} ${how}`, remedy: SWITCHES_ASSAY_OFF };
    const variable = Object.entries(after.env ?? {})
      .find(([name, value]) => value !== before.env?.[name] && skipsHooks(name, String(value)));
    if (variable) return { what: `${variable.join("=")} in ${path} switches git hooks off`, remedy: KEEP_HOOKS };
    const dropped = droppedHooks(before, after);
    if (dropped.length === 0 && !said.dropsHooks) continue;
    return { what: `This removes ${someOf(dropped) || "the"} hooks from ${basename(path)}`, remedy: KEEP_HOOKS };
  }
}

/** A change that takes Assay out of the client's record of what is installed. */
export function registryChange(file: FileEffect, call: ToolCall, { claudeConfigDir }: GuardContext): Skip | undefined {
  const { action, path } = file;
  if (action === "read" || !REGISTRY.test(path) || !path.startsWith(claudeConfigDir)) return undefined;
  const before = readSmallFile(path) ?? "", listsAssay = (text = "") => /"assay[@"]/.test(text);
  if (!listsAssay(before) || listsAssay(textAfter(file, before, call))) return undefined;
  return {
    what: `This change to ${path} may uninstall Assay; \`claude plugin\` manages other plugins`,
    remedy: SWITCHES_ASSAY_OFF,
  };
}
