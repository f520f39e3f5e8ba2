import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { gitFields } from "../../git/run.ts";

export const MANIFEST: RegExp =
  /package\.json|pyproject\.toml|setup\.py|requirements\.txt|go\.mod|Cargo\.toml|pom\.xml|build\.gradle(?:\.kts)?|Gemfile|composer\.json/;

const ALWAYS_INSTALLED = /^(node_modules|bower_components|__pypackages__)$/;
const INSTALLED = /(^|\/)(vendor(\/bundle)?|Pods|\.bundle|\.yarn(\/[^/]+)?|\.pnp\.[\w.]+|[^/]+\.egg-info)$/;
const SETTINGS =
  /^\.env|\.env$|^\.\w+rc$|^\.[\w-]+-versions?$|(^|[._-])local([._-].*)?\.\w+$|^_version\.py$|^go\.work|[.-]lock(\.\w+)?$|\.(ya?ml|toml|ini|cfg|conf|properties|pem|key|crt)$/;
const DISPOSABLE =
  /^(__pycache__|target|coverage|htmlcov|logs?|te?mp|test-results|\.(git|claude|assay|idea|vscode|gradle|tox|nox|next|turbo|nx|nyc_output|coverage|DS_Store|[\w-]*cache))$|\.(pyc|log|tsbuildinfo|swp)$|^junit.*\.xml$/;

/**
 * What a path that git does not track is to a test run.
 * `generated` is anything that might have been built from the project's code.
 */
export type Kind = "installed" | "settings" | "generated" | "disposable";

export function kindOf(root: string, path: string): Kind {
  const name = basename(path), holds = (file: string): boolean => existsSync(join(root, path, file));
  if (isEnvironment(root, path) || INSTALLED.test(path)) return "installed";
  if (DISPOSABLE.test(name) || holds(".git") || holds("CACHEDIR.TAG")) return "disposable";
  return SETTINGS.test(name) ? "settings" : "generated";
}

/** Installed packages, whether or not the project remembered to ignore them. */
export function isEnvironment(root: string, path: string): boolean {
  const name = basename(path);
  return ALWAYS_INSTALLED.test(name) ||
    /env|^\./.test(name) && ["pyvenv.cfg", "conda-meta"].some((marker) => existsSync(join(root, path, marker)));
}

export function mayBeNeeded(name: string): boolean {
  return [ALWAYS_INSTALLED, INSTALLED, SETTINGS, /env|^(dist|build|out|lib)$/].some((pattern) => pattern.test(name));
}

/** Whole folders are listed once, not file by file. */
export async function untracked(root: string, ...flags: string[]): Promise<string[]> {
  const args = ["ls-files", "-z", "--others", "--exclude-standard", "--directory", ...flags];
  return (await gitFields(root, args)).map((path) => path.replace(/\/$/, ""));
}
