// tox and nox, whose environments and sessions hold the real test command.
import { join } from "node:path";
import { settingsOf } from "../config/settings.ts";
import { compact, headerOf, readSource } from "../source/source.ts";
import { readArguments } from "./shell.ts";
import type { Tool } from "./trace.ts";

const TOX_KEY = /^(commands(_pre|_post)?|ignore_(errors|outcome)|change_?dir|set_?env(\..*)?|platform)$/;
const TOX_SECTION = /^(?:tool\.tox\.)?(?:testenv(?::(.*))?|env_run_base|env\.([^.]+))\.([\w.]+)$/;

export const tox: Tool = (trace, args, cwd) => {
  const settings = ["tox.ini", "setup.cfg", "pyproject.toml", "tox.toml"].map((name) => join(cwd, name))
    .flatMap((path) => settingsOf(path, trace.tree.read(path)).map((setting) => ({ path, ...setting })));
  const listed = settings.filter(({ key }) => /(^|tox\.)env_?list$/.test(key));
  const asked = readArguments(args, ["-e"]).values("-e");
  const chosen = (asked.length > 0 ? asked : listed.flatMap(({ items }) => items)).join(",").split(/[\s,"]+/);
  const used = settings.filter(({ key }) => {
    const [, inIni, inToml, name = ""] = key.match(TOX_SECTION) ?? [], environment = inIni ?? inToml;
    return TOX_KEY.test(name) &&
      (environment === undefined || environment.includes("{") || chosen.includes(environment));
  });
  const value = used.map(({ key, items }) => `${key} = ${items.join("; ")}`).join("\n") || undefined;
  trace.step({
    path: used[0]?.path ?? join(cwd, "tox.ini"),
    key: `${cwd} tox ${asked}`,
    label: "tox environment",
    value,
  }, () => {
    for (const { key, items } of used) {
      if (key.includes("commands")) trace.follow(items.join("\n").replace(/\{[^{}]*\}|[[\]",]/g, " "), cwd);
    }
  });
  trace.runs.push({ runner: "tox", cwd, args: asked });
};

export const nox: Tool = (trace, args, cwd) => {
  const path = join(cwd, "noxfile.py"), source = readSource(trace.tree.read(path) ?? "", "python");
  const { operands, values } = readArguments(args, ["-s", "--session", "--sessions", "-e"]);
  const asked = [...values("-s", "--session", "--sessions", "-e"), ...operands].map((name) =>
    name.replace(/-\d.*|\(.*/, "")
  );
  const sessions = source.blocks.filter((block) => {
    const header = headerOf(source, block), code = source.code.slice(block.start, block.end);
    if (!/@(nox\.)?session/.test(header)) return false;
    const name = code.slice(0, block.open - block.start).match(/\bname\s*=\s*["'](.*?)["']|\bdef (\w+)/)?.slice(1).find(
      Boolean,
    );
    return asked.length > 0 ? asked.includes(name ?? "") : /test/.test(code);
  }).map(({ open, end }) => source.code.slice(open + 1, end).replace(/session\.install\([^)]*\)/g, ""));
  const defaults = asked.length > 0 ? [] : source.code.match(/options\.sessions\s*=\s*[[(][^\])]*/g) ?? [];
  const value = [...defaults, ...sessions].map(compact).join("\n") || undefined;
  trace.step({ path, key: `${path} ${asked}`, label: "nox session", value }, () => {
    for (const [, words] of sessions.join("\n").matchAll(/\.run\(([^)]*)\)/g)) {
      trace.follow(words.replace(/[,\s]+/g, " "), cwd);
    }
  });
};
