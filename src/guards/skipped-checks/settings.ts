import { parse, type ParseError } from "jsonc-parser";
import { MAX_SMALL_FILE, readSmallFile } from "../small-file.ts";

/** The parts of a Claude Code settings file that decide whether hooks run. */
export interface Settings {
  readonly disableAllHooks?: unknown;
  readonly allowManagedHooksOnly?: unknown;
  readonly enabledPlugins?: Readonly<Record<string, unknown>>;
  readonly env?: Readonly<Record<string, unknown>>;
  readonly hooks?: Readonly<Record<string, unknown>>;
}

/** Set in a session's environment, these silence plugin hooks. */
export const SILENCING_VARIABLES: readonly string[] = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"];

export const isSet = (value: unknown): boolean => /^(1|true|yes|on)$/i.test(String(value));
export const isAssayPlugin = (id: string): boolean => /^assay(@|$)/.test(id);

/** Reads as much as can be read: a file with a fault in it may still be mended into effect. */
export function parseSettings(text: string | undefined): Settings {
  if (text && text.length > MAX_SMALL_FILE) throw new Error("the settings are larger than 1 MB");
  return Object(parse(text ?? "", [], { allowTrailingComma: true }));
}

export function isWholeSettings(text: string): boolean {
  const errors: ParseError[] = [];
  const value = parse(text.slice(0, MAX_SMALL_FILE), errors, { allowTrailingComma: true, allowEmptyContent: true });
  return errors.length === 0 && typeof (value ?? {}) === "object";
}

export const readSettings = (file: string): Settings => parseSettings(readSmallFile(file));

/** How going from `before` to `after` silences Assay, if it does. */
export function silencing(before: Settings, after: Settings): string | undefined {
  for (const key of ["disableAllHooks", "allowManagedHooksOnly"] as const) {
    if (isSet(after[key]) && !isSet(before[key])) return `sets ${key}, which silences every plugin's hooks`;
  }
  for (const id of Object.keys({ ...before.enabledPlugins, ...after.enabledPlugins }).filter(isAssayPlugin)) {
    const was = before.enabledPlugins?.[id], is = after.enabledPlugins?.[id];
    if (!is && is !== was && was !== false) return `disables the plugin ${id}`;
  }
  const variable = SILENCING_VARIABLES.find((name) => isSet(after.env?.[name]) && !isSet(before.env?.[name]));
  if (variable) return `sets ${variable}, which silences every plugin's hooks`;
  if (after.env?.ASSAY_HOME !== before.env?.ASSAY_HOME) return "changes ASSAY_HOME, which hides Assay's state from it";
}

/** The events that lose a hook. */
export function droppedHooks(before: Settings, after: Settings): string[] {
  const countOf = (groups: unknown) => [groups ?? []].flat().flatMap((group) => Object(group).hooks ?? []).length;
  return Object.keys(before.hooks ?? {}).filter((event) =>
    countOf(after.hooks?.[event]) < countOf(before.hooks![event])
  );
}

/** The person's settings file and the project's two. */
export function settingsFiles(configDir: string, project: string): string[] {
  return [`${configDir}/settings.json`, `${project}/.claude/settings.json`, `${project}/.claude/settings.local.json`];
}
