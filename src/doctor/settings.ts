import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { PLUGIN_ID } from "../claude/install.ts";
import { realPath } from "../core/files.ts";
import { readSmallFile } from "../guards/small-file.ts";
import {
  isSet,
  isWholeSettings,
  parseSettings,
  type Settings,
  settingsFiles,
  SILENCING_VARIABLES,
} from "../guards/skipped-checks/settings.ts";
import { entriesOf, readRecord, textOf } from "../trail/files.ts";
import { type Check, fail, ok, REINSTALL, warn } from "./check.ts";

const MANAGED = Deno.build.os === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";

/** One of Claude Code's settings files. A later one overrides an earlier one. */
export interface Source {
  file: string;
  settings: Settings;
  managed?: boolean;
  unreadable?: boolean;
}

function readSource(file: string, managed: boolean): Source {
  try {
    const text = readSmallFile(file);
    if (text !== undefined && isWholeSettings(text)) return { file, managed, settings: parseSettings(text) };
  } catch { /* It is reported like one that cannot be parsed. */ }
  return { file, managed, settings: {}, unreadable: true };
}

export function readSources(configDir: string, project: string): Source[] {
  const parts = entriesOf(join(MANAGED, "managed-settings.d")).map(({ name }) => `managed-settings.d/${name}`).sort();
  const managed = ["managed-settings.json", ...parts].filter((name) => name.endsWith(".json"));
  return [...new Set([...settingsFiles(configDir, project), ...managed.map((name) => join(MANAGED, name))])]
    .filter((file) => existsSync(file)).map((file) => readSource(file, file.startsWith(MANAGED)));
}

function inForce(sources: readonly Source[], pick: (settings: Settings) => unknown) {
  const source = sources.findLast(({ settings }) => pick(settings) !== undefined);
  return source && { ...source, value: pick(source.settings) };
}

const undo = (key: string, { file, managed }: Source): string =>
  managed ? `Ask your administrator about ${key}.` : `Remove ${key} from ${file}, then restart Claude Code.`;

/** What keeps a plugin's hooks from running, or from finding the state folder `home`. */
export function checkSilencing(sources: readonly Source[], env: Record<string, string>, home: string): Check[] {
  const managed = sources.filter(({ managed }) => managed), checks: Check[] = [];
  const forced = inForce(managed, ({ enabledPlugins }) => enabledPlugins?.[PLUGIN_ID])?.value;
  const switches = {
    disableAllHooks: inForce(sources, ({ disableAllHooks }) => disableAllHooks),
    allowManagedHooksOnly: forced ? undefined : inForce(managed, (settings) => settings.allowManagedHooksOnly),
    ...Object.fromEntries(SILENCING_VARIABLES.map((name) => [name, inForce(sources, ({ env }) => env?.[name])])),
  };
  for (const [key, source] of Object.entries(switches)) {
    if (source && isSet(source.value)) {
      checks.push(fail("settings", `${source.file} sets ${key}, which silences Assay's hooks.`, undo(key, source)));
    } else if (!source && SILENCING_VARIABLES.includes(key) && isSet(env[key])) {
      const remedy = `Run \`unset ${key}\` before starting Claude Code.`;
      checks.push(fail("settings", `${key} is set in this shell, which silences Assay's hooks.`, remedy));
    }
  }
  const moved = inForce(sources, ({ env }) => env?.ASSAY_HOME);
  if (moved?.value && resolve(String(moved.value)) !== home) {
    const detail = `${moved.file} gives sessions the state folder ${moved.value}, while this shell uses ${home}.`;
    checks.push(warn("settings", detail, "Set ASSAY_HOME to the same folder in both."));
  }
  for (const { file } of sources.filter(({ unreadable }) => unreadable)) {
    checks.push(warn("settings", `${file} cannot be read as JSON, so what it sets is unknown.`, "Correct that file."));
  }
  return checks.length > 0 ? checks : [ok("settings", "Nothing in Claude Code's settings silences hooks here.")];
}

/** Whether a session that starts here loads the plugin. Reading the client's files, unlike its commands, changes nothing. */
export function checkRegistration(sources: readonly Source[], configDir: string, market: string): Check {
  const enabled = inForce(sources, ({ enabledPlugins }) => enabledPlugins?.[PLUGIN_ID]);
  if (!enabled) return fail("registration", `No settings that apply here enable ${PLUGIN_ID}.`, REINSTALL);
  if (!enabled.value) {
    const remedy = enabled.managed ? undo(PLUGIN_ID, enabled) : `Set it to true there, then restart Claude Code.`;
    return fail("registration", `${enabled.file} disables ${PLUGIN_ID}.`, remedy);
  }
  const location = textOf(
    Object(readRecord(join(configDir, "plugins", "known_marketplaces.json")).assay).installLocation,
  );
  if (!location || !existsSync(location)) {
    return fail("registration", `${PLUGIN_ID} is enabled, but Claude Code cannot find its marketplace.`, REINSTALL);
  }
  // The repository's own marketplace passes everything on to the installed plugin. Another state folder's does not.
  if (existsSync(join(location, "assay")) && realPath(location) !== realPath(market)) {
    return fail("registration", `Claude Code loads the plugin from ${location}, not from ${market}.`, REINSTALL);
  }
  return ok("registration", `${enabled.file} enables ${PLUGIN_ID}.`);
}
