import { readFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { isWithin } from "../../core/paths.ts";

export interface Place {
  command: string;
  root: string;
  cwd: string;
  env: Record<string, string>;
}

export const REPORT_FILE: RegExp = /\.(xml|tap)$/i;

const WORD = `(?:"([^"]+)"|'([^']+)'|([^\\s"'=<>|;&(),]+))`;
const ENTERED = new RegExp(`(?:\\bcd|-C|--prefix|--dir|-w|--workspace)[ =]${WORD}`, "g");
const WRITTEN = new RegExp(`(?:>|\\btee(?: -a)? |(?:junit|report|output|destination)[\\w.-]*[= ])\\s*${WORD}`, "gi");
const QUOTED = /"([^"]+)"|'([^']+)'/g;
const BARE = /([^\s"'=<>|;&(),]+)/g;
const REPORT_SETTING = /JUNIT|PYTEST_ADDOPTS|MOCHA_FILE/;

function captures(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern).map((match) => match.slice(1).find(Boolean)!)];
}

/** Report files and folders that the command, its package script or the environment mention. */
export async function namedPaths({ command, cwd, root, env }: Place): Promise<{ named: string[]; folders: string[] }> {
  const manifest = await readFile(join(cwd, "package.json"), "utf8").catch(() => "");
  const settings = Object.entries(env).filter(([name]) => REPORT_SETTING.test(name)).map(([, value]) => value);
  const expanded = command.replace(/\$\{?(\w+)\}?/g, (_, name) => name === "PWD" ? cwd : env[name] ?? "");

  const entered = captures(expanded, ENTERED).map((word) => resolve(cwd, word)).filter((it) => isWithin(it, root));
  const written = captures(expanded, WRITTEN).filter((word) => !word.startsWith("/dev/"));
  const mentioned = [expanded, manifest, ...settings]
    .flatMap((text) => [...captures(text, QUOTED), ...captures(text, BARE)]).filter((word) => REPORT_FILE.test(word));
  const named = [cwd, ...entered].flatMap((from) => [...mentioned, ...written].map((word) => resolve(from, word)));
  // A name may hold a placeholder, such as [hash], so its neighbours count too.
  const around = named.filter((path) => /[[*%{]/.test(path)).map((path) => dirname(path));
  return { named, folders: [...entered, ...[...written, ...settings].map((word) => resolve(cwd, word)), ...around] };
}
