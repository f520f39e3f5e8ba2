import { type Effects, type GitCall, type Invocation, textsOf } from "../effects/effects.ts";
import { parseOptions } from "../effects/options.ts";
import type { GuardContext } from "../guard.ts";
import { configChange, disablesHook } from "./git-config.ts";
import { FIX_THE_CAUSE, isThrowaway, type MaybeSkip, type Skip } from "./skip.ts";

const MERGING = "-s -X --strategy --strategy-option";

/** The subcommands that run checking hooks, each with the options whose value could be mistaken for a flag. */
const RUNS_HOOKS = new Map(Object.entries({
  "commit": "-m -F -C -c -t --message --file --author --date --template --reuse-message --reedit-message --trailer",
  "push": "-o --push-option --repo",
  "merge": `${MERGING} -m -F --message --file`,
  "pull": MERGING,
  "rebase": `${MERGING} -x --exec --onto`,
  "am": "--resolvemsg",
  "cherry-pick": MERGING,
  "revert": MERGING,
}));

const OFF = /^(0|false)$/i, ON = /^(?!(0|false)?$)/i;

/** The variables by which hook managers let hooks be skipped, and the values that do it. */
const SKIP_VARIABLES = new Map(Object.entries({
  HUSKY: OFF,
  HUSKY_SKIP_HOOKS: ON,
  LEFTHOOK: OFF,
  LEFTHOOK_EXCLUDE: ON,
  SKIP: ON,
  PRE_COMMIT_ALLOW_NO_CONFIG: ON,
  PREK_SKIP: ON,
  HK: OFF,
  HK_SKIP_HOOK: ON,
  HK_SKIP_HOOKS: ON,
  HK_SKIP_STEPS: ON,
  OVERCOMMIT_DISABLE: ON,
  SKIP_SIMPLE_GIT_HOOKS: ON,
  SKIP_HOOKS: ON,
  SKIP_GIT_HOOKS: ON,
  NO_VERIFY: ON,
}));

export const skipsHooks = (name: string, value: string): boolean => SKIP_VARIABLES.get(name)?.test(value) ?? false;

function skipVariable({ env }: Invocation): string | undefined {
  const name = Object.keys(env).find((name) => skipsHooks(name, env[name].text));
  return name && `${name}=${env[name].text}`;
}

/** The global option or variable that points this one git call away from its hooks. */
function configOverride({ config, invocation: { env, args } }: GitCall): string | undefined {
  const key = Object.keys(config).find((key) => key === "core.hookspath" || disablesHook(key, config[key]));
  if (key) return `-c ${key}=${config[key]}`;
  const options = parseOptions(args, { valued: "-C -c --config-env", stopAtOperand: true });
  if (options.values("--config-env").some(({ text }) => /^core\.hookspath=/i.test(text))) return "--config-env";
  return Object.keys(env).find((name) => name.startsWith("GIT_CONFIG_") && /core\.hookspath/i.test(env[name].text));
}

function skipOnThisCall(call: GitCall, valued: string): string | undefined {
  const { subcommand, args, invocation } = call;
  const flags = "--no-verify --verify --no-verbose --verbose --dry-run --help --abort --quit";
  const options = parseOptions(args, { valued, attached: "-u -S", flags });
  if (options.has("--dry-run", "--help", "-h", "--abort", "--quit")) return undefined;
  if (subcommand === "push" && options.has("-n")) return undefined;
  const switches = ["--no-verify", "--verify", ...subcommand === "commit" || subcommand === "am" ? ["-n"] : []];
  const last = options.given.findLast(({ name }) => switches.includes(name))?.name;
  if (last && last !== "--verify") return last === "-n" ? "-n (--no-verify)" : last;
  // A pull is usually run without hooks to spare the install that follows a merge, which checks nothing.
  return subcommand === "pull" ? undefined : skipVariable(invocation) ?? configOverride(call);
}

function findSkip(call: GitCall, effects: Effects, context: GuardContext): MaybeSkip {
  const { subcommand, args } = call, valued = RUNS_HOOKS.get(subcommand);
  const how = valued && skipOnThisCall(call, valued);
  if (how) return { what: `${how} makes \`git ${subcommand}\` skip this repository's hooks`, remedy: FIX_THE_CAUSE };
  if (subcommand === "config") return configChange(call, effects, context);
  if (subcommand === "commit-tree" && effects.git.some(({ subcommand }) => subcommand === "update-ref")) {
    return { what: "`git commit-tree` with `update-ref` commits without the hooks", remedy: "Use `git commit`." };
  }
  const hiding = subcommand === "update-index" && context.chainOpen &&
    textsOf(args).find((text) => /^--(assume-u|skip-w)/.test(text));
  if (!hiding) return undefined;
  return {
    what: `\`git update-index ${hiding}\` hides edits from git, and so from the open chain's tests and review`,
    remedy: "Leave the edit visible, or undo it.",
  };
}

export function gitSkip(call: GitCall, effects: Effects, context: GuardContext): MaybeSkip {
  const mayMatter = RUNS_HOOKS.has(call.subcommand) || /^(config|commit-tree|update-index)$/.test(call.subcommand);
  const moved = call.cwd !== context.worktree?.root;
  return mayMatter && !(moved && isThrowaway(call.cwd, context)) ? findSkip(call, effects, context) : undefined;
}

const MANAGERS = /^(pre[-_]commit|prek|husky|lefthook|overcommit|hk|simple-git-hooks)$/;
const COMMITTERS = /^(cz|git-cz|standard-version|commit-and-tag-version|release-it|lerna|gt)$/;
const SCRIPT_RUNNERS = /^(npm|pnpm|yarn|bun|make|just)$/;

/** Programs besides git: hook managers, and tools that commit. */
export function toolSkip(invocation: Invocation, context: GuardContext): Skip | undefined {
  const { program } = invocation, args = textsOf(invocation.args);
  const uninstall = args.findIndex((text) => /^(--)?uninstall$/.test(text));
  // The manager may be run as `python -m pre_commit` or `yarn husky`.
  const manager = uninstall < 0 ? "" : /^(python|yarn|pnpm|bun)/.test(program) ? args[uninstall - 1] : program;
  const commits = COMMITTERS.test(program) ||
    SCRIPT_RUNNERS.test(program) &&
      /^(run )?(version|commit|cz|push|release)\b(?![:-])/.test(args.slice(0, 2).join(" "));
  const how = commits && (args.find((text) => /^--no-(verify|commit-hooks)$/.test(text)) ?? skipVariable(invocation));
  const what = MANAGERS.test(manager)
    ? `\`${manager} uninstall\` removes this repository's git hooks`
    : how && `${how} makes \`${program}\` commit without this repository's hooks`;
  if (!what || args.includes("--help") || isThrowaway(invocation.cwd, context)) return undefined;
  return { what, remedy: FIX_THE_CAUSE };
}
