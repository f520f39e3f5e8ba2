import { literal, unknown, type Word } from "./effects.ts";
import { invoke } from "./programs/invoke.ts";
import { byName } from "./programs/run.ts";
import type { Shell } from "./shell/shell.ts";
import { joinWords, OPAQUE, printed, SILENT, type Stream } from "./shell/stream.ts";

const TOKEN =
  /<#[^]*?#>|#.*|`\r?\n|@(["'])\r?\n[^]*?\n\1@|&&|\|\||[;|\n{}(),]|[\d*]?>>?(?:&\d)?|(?:'(?:''|[^'])*'|"(?:`[^]|[^"`])*"|\$\{[^}]*\}|[^\s;|{}(),>'"&])+/g;
const FILE_METHOD = /\[(?:System\.)?IO\.File\]::(Write|Append)All\w+\(([^,\n]{1,500}),/gi;
const VALUED =
  /^(path|literalpath|filepath|value|destination|newname|name|itemtype|encoding|filter|include|exclude|erroraction|ea|inputobject|target|pattern)$/;

/** A cmdlet's arguments, by parameter name in lower case. */
interface Cmdlet {
  readonly paths: Word[];
  /** The value of a parameter, or else the second positional argument. */
  second(...names: string[]): Word[];
  named(name: string): Word[] | undefined;
  readonly input?: Stream;
}

type Translation = (cmdlet: Cmdlet) => { words: (string | Word)[]; stdin?: Stream };

const writing = (append: boolean): Translation => ({ paths, second, named, input }) => {
  const value = second("value", "inputobject");
  const words = ["tee", ...append || named("append") ? ["-a"] : [], "--", ...paths];
  return { words, stdin: value.length > 0 ? printed(joinWords(value, "\n")) : input };
};

const transfer = (...program: string[]): Translation => ({ paths, second }) => ({
  words: [...program, "--", ...paths, ...second("destination", "newname")],
});

/** Each cmdlet as the POSIX command that does the same. */
const CMDLETS = byName<Translation>({
  "remove-item ri rm del erase rd rmdir": ({ paths, second, named, input }) => ({
    words: named("whatif") ? [":"] : [
      "rm",
      ...named("recurse") || named("rf") ? ["-r"] : [],
      "--",
      ...paths.length > 0 ? [...paths, ...second()] : input?.names ?? [],
    ],
  }),
  "set-content sc out-file tee-object tee": writing(false),
  "add-content ac": writing(true),
  "clear-content clc": ({ paths }) => ({ words: ["truncate", "-s0", "--", ...paths] }),
  "new-item ni": (cmdlet) => cmdlet.named("value") ? writing(false)(cmdlet) : { words: ["touch", ...cmdlet.paths] },
  "copy-item cpi copy cp": transfer("cp", "-r"),
  "move-item mi move mv rename-item ren": transfer("mv"),
  "get-content gc cat type": ({ paths }) => ({ words: ["cat", "--", ...paths] }),
  "set-location sl cd chdir push-location": ({ paths }) => ({ words: ["cd", ...paths] }),
  "write-output write echo": ({ paths }) => ({ words: ["echo", ...paths] }),
  "get-childitem gci ls dir": ({ paths, second, named }) => ({
    words: [
      "find",
      ...paths,
      ...["-mindepth", "1", ...named("recurse") ? [] : ["-maxdepth", "1"]],
      ...second("filter", "include").slice(0, 1).flatMap((pattern) => ["-iname", pattern]),
    ],
  }),
});

function wordOf(shell: Shell, token: string): Word {
  let known = true;
  const fill = (text: string) =>
    text.replace(/`([^])|\$\{?(?:env:)?(\w+)\}?/gi, (source, escaped, name) => {
      if (escaped) return escaped === "n" ? "\n" : escaped;
      const upper = name.toUpperCase();
      const [value] =
        shell.variable({ USERPROFILE: "HOME", TEMP: "TMPDIR", TMP: "TMPDIR" }[upper as string] ?? upper) ?? [];
      known &&= !!value?.known;
      return value?.text ?? source;
    });
  const here = token.match(/^@(["'])\r?\n([^]*)\n\1@$/);
  const text = here ? (here[1] === "'" ? here[2] : fill(here[2])) : token.replace(
    /'((?:''|[^'])*)'|"((?:`[^]|[^"`])*)"|([^'"]+)/g,
    (_, single, double, bare) => single?.replaceAll("''", "'") ?? fill(double ?? bare),
  );
  shell.recorder.spend(1, text.length);
  return { text, known };
}

function asPath(shell: Shell, { text, known }: Word): Word {
  const path = text.replaceAll("\\", "/").replace(/^~(?=\/|$)/, shell.recorder.surroundings.home);
  return { text: path, known, pattern: known && /[*?]/.test(path) ? path : undefined };
}

function cmdletOf(shell: Shell, tokens: string[], input: Stream | undefined): Cmdlet {
  const parameters = new Map<string, Word[]>(), positional: Word[][] = [];
  for (let at = 0, list: Word[] = []; at < tokens.length; at++) {
    const name = tokens[at].match(/^-([a-z]+)/i)?.[1].toLowerCase();
    if (name) {
      parameters.set(name, list = VALUED.test(name) && at + 1 < tokens.length ? [wordOf(shell, tokens[++at])] : []);
    } else if (tokens[at] === ",") list.push(wordOf(shell, tokens[++at] ?? ""));
    else positional.push(list = [wordOf(shell, tokens[at])]);
  }
  const named = (name: string) => [...parameters].find(([given]) => name.startsWith(given))?.[1];
  const paths = parameters.get("path") ?? parameters.get("literalpath") ?? parameters.get("filepath") ??
    positional.shift();
  const second = (...names: string[]) => {
    const words = names.map((name) => parameters.get(name)).find(Boolean) ?? positional[0] ?? [];
    return names.includes("value") ? words : words.map((word) => asPath(shell, word));
  };
  return { paths: (paths ?? []).map((word) => asPath(shell, word)), second, named, input };
}

function assign(shell: Shell, tokens: string[]): boolean {
  const [, env, name, rest] = tokens.join(" ").match(/^\$(env:)?(\w+) ?= ?([^]*)$/i) ?? [];
  if (!name) return false;
  const plain = /^["'@\d$]/.test(rest), value = plain ? wordOf(shell, rest) : unknown(`$${name}`);
  if (!plain) runStage(shell, rest.match(TOKEN) ?? [], undefined);
  shell.assign(name.toUpperCase(), [value]);
  if (env) shell.export(name.toUpperCase(), value);
  return true;
}

function runStage(shell: Shell, all: string[], input: Stream | undefined): Stream {
  const cut = all.findIndex((token) => /^[\d*]?>/.test(token)), tokens = cut < 0 ? all : all.slice(0, cut);
  if (tokens.length === 0 || assign(shell, tokens)) return SILENT;
  const translate = CMDLETS.get(tokens[0].toLowerCase()), { cwd, env } = shell;
  const own = () => tokens.map((token) => wordOf(shell, token));
  const { words, stdin } = translate?.(cmdletOf(shell, tokens.slice(1), input)) ??
    { words: tokens.length === 1 && /^["'@$]/.test(tokens[0]) ? ["echo", ...own()] : own(), stdin: input };
  const output = invoke(shell, words.map((word) => typeof word === "string" ? literal(word) : word), {
    cwd,
    env,
    stdin,
  });
  const target = all.findIndex((token) => /^[1*]?>>?$/.test(token));
  if (target < 0 || !all[target + 1]) return output;
  const path = asPath(shell, wordOf(shell, all[target + 1])), by = shell.recorder.invocations.at(-1)!;
  shell.recorder.file(all[target].endsWith(">>") ? "append" : "write", path, by, {
    added: output.added,
    redirect: true,
  });
  return OPAQUE;
}

/** A best effort: common cmdlets, redirects and native programs. Blocks are read as if they ran once. */
export function runPowerShell(shell: Shell, code: string): void {
  let stage: string[] = [], input: Stream | undefined;
  const cmdlets = code.replace(FILE_METHOD, (_, verb, path) => `${/^w/i.test(verb) ? "Set" : "Add"}-Content ${path} `);
  for (const [token] of `${cmdlets}\n`.matchAll(TOKEN)) {
    shell.recorder.spend(1);
    if (/^(#|<#|`\r?\n)/.test(token)) continue;
    if (!/^([;|\n{}()]|&&|\|\|)$/.test(token)) stage.push(token);
    else if (stage.length > 0) {
      const output = runStage(shell, stage, input);
      [stage, input] = [[], token === "|" ? output : undefined];
    }
  }
}
