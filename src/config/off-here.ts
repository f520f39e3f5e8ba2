import { basename, dirname } from "node:path";
import { Refusal } from "../core/errors.ts";
import { realPath } from "../core/files.ts";
import { findWorktree } from "../git/worktree.ts";
import type { Config } from "./config.ts";
import type { Configs, LoadedConfig } from "./configs.ts";
import { setKeys } from "./edit.ts";

export const OFF_HERE = "Assay is switched off in this repository. `assay on` undoes that.";

/** One name for all the worktrees of a repository. A folder that is in none stands for itself. */
function repositoryOf(folder: string): string {
  const name = realPath(findWorktree(folder)?.commonDir ?? folder);
  return basename(name) === ".git" ? dirname(name) : name;
}

/** `assay off` is the person's way out, so it beats the project's own file too. */
export function unlessOff(loaded: LoadedConfig, root: string | undefined): LoadedConfig {
  const offIn = loaded.config["guards.offIn"];
  if (!root || !offIn.some((folder) => realPath(folder) === repositoryOf(root))) return loaded;
  const switches = Object.entries(loaded.config).filter(([key, value]) => key.startsWith("guards.") && value === true);
  const config = { ...loaded.config, ...Object.fromEntries(switches.map(([key]) => [key, false])) };
  return { ...loaded, config, offHere: true };
}

/** The person's own config, if it can be edited. */
export function soundConfig(configs: Configs): Config {
  const { config, problems } = configs.for(undefined);
  if (problems.length > 0) throw new Refusal(`Nothing was switched, since the config has a fault. ${problems[0]}`);
  return config;
}

/** Switches the repository that `folder` is in, and returns it. */
export function switchRepository(configs: Configs, folder: string, on: boolean): string {
  const repository = repositoryOf(folder);
  const others = soundConfig(configs)["guards.offIn"].filter((each) => realPath(each) !== repository);
  setKeys(configs.personalFile, { "guards.offIn": on ? others : [...others, repository] }, 0o600);
  return repository;
}
