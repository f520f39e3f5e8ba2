import { existsSync, readFileSync, statSync } from "node:fs";
import { digest } from "../core/digest.ts";
import { messageOf } from "../core/errors.ts";
import type { Grants } from "../store/grants.ts";
import { type Config, DEFAULTS, SETTINGS } from "./config.ts";
import { type Layer, parseLayer } from "./layer.ts";
import { unlessOff } from "./off-here.ts";

const MAX_BYTES = 1 << 20;

export interface LoadedConfig {
  readonly config: Config;
  /** Each names a file and a key. A faulty file can tighten, and loosens nothing. */
  readonly problems: readonly string[];
  /** `assay off` has switched this repository off. */
  readonly offHere?: boolean;
  /** What the project's file would loosen, once a person trusts that content. */
  readonly untrusted?: { readonly file: string; readonly values: Partial<Config>; readonly grant: string };
}

/** The person's config, then the project's over it, key by key. Files are reread when they change. */
export class Configs {
  readonly personalFile: string;
  private readonly loaded = new Map<string | undefined, { stamp: string; result: LoadedConfig }>();

  constructor(home: string, private readonly grants: Grants) {
    this.personalFile = `${home}/config.json`;
  }

  /** The config in force in the project at `root`, or outside any. The same object comes back until a file changes. */
  for(root: string | undefined): LoadedConfig {
    const projectFile = root && `${root}/.assay/config.json`;
    const stamp = stampOf(this.personalFile) + (projectFile ? `/${stampOf(projectFile)}` : "");
    const known = this.loaded.get(root);
    if (known?.stamp === stamp) return known.result;
    const result = unlessOff(this.load(projectFile === this.personalFile ? undefined : projectFile), root);
    this.loaded.set(root, { stamp, result });
    return result;
  }

  async trust(untrusted: NonNullable<LoadedConfig["untrusted"]>): Promise<void> {
    await this.grants.add("config", untrusted.grant);
    this.loaded.clear();
  }

  private load(file: string | undefined): LoadedConfig {
    const personal = readLayer(this.personalFile, "personal");
    const own = { ...DEFAULTS, ...personal.problems.length ? sort(personal, DEFAULTS).safe : personal.values };
    if (!file) return { config: own, problems: personal.problems };
    const project = readLayer(file, "project");
    const problems = [...personal.problems, ...project.problems];
    const { safe, loosening } = sort(project, own);
    const config = { ...own, ...combined(own, safe) };
    if (project.problems.length > 0 || Object.keys(loosening).length === 0) return { config, problems };
    const grant = digest(JSON.stringify([file, project.values]));
    if (this.grants.has("config", grant)) return { config: { ...config, ...loosening }, problems };
    return { config, problems, untrusted: { file, values: loosening, grant } };
  }
}

function sort({ values }: Layer, own: Config): { safe: Partial<Config>; loosening: Partial<Config> } {
  const groups = Object.groupBy(
    Object.entries(values),
    ([key, value]) => SETTINGS.get(key)!.loosens?.(value, own[key as keyof Config]) ? "loosening" : "safe",
  );
  return { safe: Object.fromEntries(groups.safe ?? []), loosening: Object.fromEntries(groups.loosening ?? []) };
}

function combined(own: Config, values: Partial<Config>): Partial<Config> {
  const entries = Object.entries(values)
    .map(([key, value]) => [key, SETTINGS.get(key)!.combine?.(own[key as keyof Config], value) ?? value]);
  return Object.fromEntries(entries);
}

function stampOf(file: string): string {
  try {
    const stat = existsSync(file) && statSync(file);
    return stat ? `${stat.ino} ${stat.size} ${stat.mtimeMs} ${stat.ctimeMs}` : "";
  } catch {
    return "";
  }
}

function readLayer(file: string, scope: "personal" | "project"): Layer {
  if (!stampOf(file)) return { values: {}, problems: [] };
  try {
    const stat = statSync(file);
    if (!stat.isFile() || stat.size > MAX_BYTES) throw new Error("it must be a file of at most 1 MB");
    return parseLayer(file, new TextDecoder().decode(readFileSync(file)), scope);
  } catch (error) {
    return { values: {}, problems: [`Cannot read ${file}: ${messageOf(error)}.`] };
  }
}
