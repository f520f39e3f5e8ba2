import { sensitiveAmong } from "../chain/review/panel.ts";
import type { Config } from "../config/config.ts";
import type { Rule } from "../config/guard-settings.ts";
import { count } from "../core/text.ts";
import type { Survey } from "./survey.ts";

/** A value for a key, or one more item for a list. A suggestion never loosens anything. */
export interface Suggestion {
  key: "rules" | "review.sensitivePaths" | "app" | "guards.siblingCheckout";
  value: unknown;
  because: string;
}

const MOST_OF_A_KIND = 8;
const NOT_THE_PROJECT = /(^|\/)(node_modules|vendor|third_party|(test)?data|(__)?fixtures(__)?|examples?|tests?)\//i;

/** A file that shows a tool is in use, the glob for such files, and its commands that change a live system. */
const DEPLOYERS: [file: RegExp, glob: string, ...commands: string[]][] = [
  [/\.tf$/, "*.tf", "terraform apply", "terraform destroy"],
  [/(^|\/)Pulumi\.ya?ml$/, "Pulumi.*", "pulumi up", "pulumi destroy"],
  [/(^|\/)Chart\.yaml$/, "values*.yaml", "helm install", "helm upgrade", "helm uninstall"],
  [/(^|\/)kustomization\.ya?ml$/, "kustomization.y*ml", "kubectl apply", "kubectl delete"],
  [/(^|\/)cdk\.json$/, "cdk.json", "cdk deploy", "cdk destroy"],
  [/(^|\/)serverless\.ya?ml$/, "serverless.y*ml", "serverless deploy", "serverless remove"],
  [/(^|\/)fly\.toml$/, "fly.toml", "fly deploy"],
  [/(^|\/)wrangler\.(toml|jsonc?)$/, "wrangler.*", "wrangler deploy"],
];

const LOCK_FILES = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun" };

const managerOf = ({ files }: Survey): string =>
  Object.entries(LOCK_FILES).find(([name]) => files.includes(name))?.[1] ?? "npm";

const asking = (rule: Omit<Rule, "verdict">, because: string): Suggestion => ({
  key: "rules",
  value: { ...rule, verdict: "ask" },
  because,
});

function forDeployers({ files }: Survey, config: Config): Suggestion[] {
  const own = files.filter((path) => !NOT_THE_PROJECT.test(path));
  return DEPLOYERS.flatMap(([pattern, glob, ...commands]): Suggestion[] => {
    const found = own.filter((path) => pattern.test(path)), because = `it has ${found[0]}`;
    if (found.length === 0) return [];
    const covered = sensitiveAmong(found, config["review.sensitivePaths"]).length === found.length;
    return [
      ...commands.map((command) => asking({ command, message: "That changes a live system." }, because)),
      ...covered ? [] : [{ key: "review.sensitivePaths" as const, value: glob, because }],
    ];
  });
}

function forScripts(survey: Survey): Suggestion[] {
  // All but npm run a script without the word "run" too.
  const manager = managerOf(survey), runners = manager === "npm" ? ["npm run"] : [`${manager} run`, manager];
  return Object.keys(survey.scripts).filter((name) => /^(deploy|release|publish)(:[\w-]{1,40})?$/.test(name))
    .slice(0, MOST_OF_A_KIND).flatMap((name) => runners.map((runner) => `${runner} ${name}`))
    .map((command) => asking({ command, message: "That ships the project." }, "package.json has that script"));
}

function forGenerated({ attributes }: Survey): Suggestion[] {
  const marked = attributes.matchAll(/^([^\s#"![]\S{0,200})[ \t](?:.*[ \t])?linguist-generated(?:=true)?(?=\s|$)/gm);
  // Package managers write lock files in the ordinary course of work.
  return [...marked].map(([, path]) => path).filter((path) => !/lock|\.sum$/i.test(path)).slice(0, MOST_OF_A_KIND)
    .map((path) =>
      asking({ path, message: "That is generated. Change its source." }, ".gitattributes marks it as generated")
    );
}

function forApp(survey: Survey): Suggestion[] {
  const { files, scripts, procfile } = survey, web = procfile.match(/^web:[ \t]*(\S.{0,500}?)\s*$/m)?.[1];
  const script = ["dev", "start"].find((name) => typeof scripts[name] === "string"), manager = managerOf(survey);
  // These two ignore $PORT.
  const port = script && /\b(vite|astro)\b/.test(String(scripts[script]))
    ? `${manager === "npm" ? " --" : ""} --port $PORT`
    : "";
  const [start, because] = web
    ? [web, "the Procfile starts it so"]
    : files.includes("manage.py")
    ? ["python3 manage.py runserver $PORT", "it has manage.py"]
    : script && !/\b(tsc|tsup|rollup)\b/.test(String(scripts[script]))
    ? [`${manager} run ${script}${port}`, "package.json has that script"]
    : [];
  return start ? [{ key: "app", value: { start }, because: because! }] : [];
}

function isNew({ key, value }: Suggestion, config: Config): boolean {
  const { command, path } = value as Rule;
  if (key === "rules") return !config.rules.some((rule) => rule.command === command && rule.path === path);
  if (key === "review.sensitivePaths") return !config[key].includes(value as string);
  return key === "app" ? Object.keys(config.app).length === 0 : config[key] !== value;
}

/** What would suit the repository, and is not in force already. */
export function propose(survey: Survey, config: Config): Suggestion[] {
  const because = `it has ${count(survey.linkedWorktrees, "more worktree")}`;
  return [
    ...forDeployers(survey, config),
    ...forScripts(survey),
    ...forGenerated(survey),
    ...forApp(survey),
    ...survey.linkedWorktrees > 0 ? [{ key: "guards.siblingCheckout" as const, value: true, because }] : [],
  ].filter((suggestion) => isNew(suggestion, config));
}
