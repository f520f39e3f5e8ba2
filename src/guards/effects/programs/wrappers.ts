import { literal, type Word } from "../effects.ts";
import { type OptionSpec, parseOptions } from "../options.ts";
import { folderAfter } from "../shell/builtins.ts";
import { byName, type Launch } from "./run.ts";

/** A program whose job is to run the rest of its arguments. */
interface Wrapper extends OptionSpec {
  /** It wraps only with one of these as its first operand. */
  readonly verbs?: readonly string[];
  /** Programs that it also runs without a verb: `pnpm prisma`. */
  readonly bare?: RegExp;
  /** Options that name a file or set of variables. */
  readonly envFile?: readonly string[];
  /** Operands of its own, before the command. */
  readonly skip?: number;
  /** Options that change folder. */
  readonly chdir?: readonly string[];
  /** Options whose value is a line of shell. */
  readonly line?: readonly string[];
  /** With one of these options it runs nothing. */
  readonly inert?: readonly string[];
  /** Options that make it run in a folder that the command does not name. */
  readonly elsewhere?: readonly string[];
}

const PACKAGE_RUNNER = {
  valued: "-p --package -c --call -C --dir --prefix --cwd -w --workspace -F --filter --registry",
  line: ["-c", "--call"],
  chdir: ["-C", "--dir", "--cwd"],
  elsewhere: ["-w", "--workspace", "--workspaces", "-F", "--filter", "-r", "--recursive"],
};

const WRAPPERS = byName<Wrapper>({
  "sudo doas": { valued: "-u -g -h -p -C -D -R -T -U --user --group --chdir", chdir: ["-D", "--chdir"], inert: ["-l"] },
  "env genv": { valued: "-u -C -S --unset --chdir --split-string", chdir: ["-C", "--chdir"], line: ["-S"] },
  "command": { inert: ["-v", "-V"] },
  "builtin nohup setsid busybox chronic unbuffer noglob nocorrect cross-env shx": {},
  "exec": { valued: "-a" },
  "time gtime": { valued: "-f -o --format --output" },
  "timeout gtimeout": { valued: "-s -k --signal --kill-after", skip: 1 },
  "nice ionice": { valued: "-n -c --adjustment" },
  "stdbuf": { valued: "-i -o -e" },
  "caffeinate": { valued: "-t -w" },
  "flock": { valued: "-w -E --timeout", skip: 1 },
  "taskset chrt": { skip: 1 },
  "xvfb-run": { valued: "-n -s -f -e" },
  "dotenv": { valued: "-e -c -v -f", envFile: ["-e", "-f", "-c"] },
  "dotenvx": { valued: "-f", verbs: ["run"], envFile: ["-f"] },
  "doppler infisical railway op": {
    valued: "-c -e -p -s --config --env --environment --env-file --project --service --command",
    verbs: ["run"],
    envFile: ["-c", "-e", "--config", "--env", "--environment", "--env-file"],
    line: ["--command"],
  },
  "npx pnpx bunx": PACKAGE_RUNNER,
  "npm pnpm yarn bun": {
    ...PACKAGE_RUNNER,
    verbs: ["exec", "dlx", "x"],
    bare: /^(rimraf|prisma|supabase|wrangler|dotenv)$/,
  },
  "deno": { valued: "-c --config --import-map", verbs: ["run", "x"] },
  "uvx": { valued: "--from --with -p --python" },
  "uv": {
    valued: "--with --from -p --python --project --directory --package --extra --group --env-file",
    verbs: ["run"],
    chdir: ["--directory"],
  },
  "poetry pipenv pdm hatch rye pixi pipx conda mamba micromamba": { valued: "-n --name -p --prefix", verbs: ["run"] },
  "bundle asdf rbenv pyenv": { verbs: ["exec"] },
  "direnv": { verbs: ["exec"], skip: 1 },
});

/** The command inside a wrapper such as `sudo` or `npx`, and how it starts. Undefined if there is none. */
export function unwrap(
  program: string,
  args: readonly Word[],
  outer: Launch,
): { words: readonly Word[]; launch: Launch } | undefined {
  const wrapper = WRAPPERS.get(program);
  if (!wrapper) return undefined;
  const { verbs, skip = 0, chdir = [], line = [], inert = [], elsewhere = [] } = wrapper;
  const spec = { valued: wrapper.valued, stopAtOperand: true };
  let options = parseOptions(args, spec);
  if (verbs) {
    const verb = options.operands[0]?.text;
    if (verbs.includes(verb)) options = parseOptions(args.toSpliced(args.length - options.operands.length, 1), spec);
    else if (!wrapper.bare?.test(verb)) return undefined;
  }
  if (options.has(...inert)) return undefined;
  const words = options.operands.slice(skip), folder = options.value(...chdir), code = options.value(...line);
  const envFile = options.value(...wrapper.envFile ?? []);
  let env = envFile ? { ...outer.env, DOTENV_CONFIG_PATH: envFile } : outer.env;
  for (let name; (name = words[0]?.text.match(/^(\w+)=|^--?$/));) {
    const { text, known } = words.shift()!;
    if (name[1]) env = { ...env, [name[1]]: { text: text.slice(name[0].length), known } };
  }
  const cwd = options.has(...elsewhere) ? undefined : folder ? folderAfter(outer.cwd, folder) : outer.cwd;
  const launch = { ...outer, cwd, env };
  if (code) return { words: [literal("sh"), literal("-c"), code], launch };
  if (words[0]?.text === "-c") return { words: [literal("sh"), ...words], launch };
  return words.length > 0 ? { words, launch } : undefined;
}
