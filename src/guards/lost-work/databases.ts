import { basename } from "node:path";
import { parseEnv } from "node:util";
import { oneLine } from "../../core/text.ts";
import { type Effects, type Invocation, literal, textsOf } from "../effects/effects.ts";
import { parseOptions } from "../effects/options.ts";
import { byName } from "../effects/programs/run.ts";
import { readSmallFile } from "../small-file.ts";
import type { Loss } from "./review.ts";

const SQL_NOISE = /'(?:''|[^'])*'|--\s.*|\/\*[^]*?(?:\*\/|$)/g;
const SQL_DROP = new RegExp(
  "^(?:(?:drop\\s+(?:table|database|schema|keyspace|owned)|truncate)\\s+[^\\s(].*|alter\\s+table\\s.*\\sdrop\\s+column\\s.*" +
    '|delete\\s+from\\s+[\\w."`]+(?:\\s+where\\s+(?:true|1\\s*=\\s*1))?)$',
  "is",
);

/** Finds what a command would wipe, given its arguments and its input. */
type Wipe = (args: readonly string[], input: string) => string | undefined;

const sql: Wipe = (args, input) => {
  const scripts = [...args.map((arg) => arg.replace(/^(--(command|execute|query)=|-[ceq](?=\w))/, "")), input];
  if (scripts.some((script) => /\brollback\b|\bcreate temp(orary)? table\b/i.test(script))) return undefined;
  const statements = scripts.flatMap((script) =>
    script.replace(SQL_NOISE, (noise) => noise[0] === "'" ? "''" : " ").split(/;|^\\.*/m)
  );
  return statements.map((statement) => statement.trim().slice(0, 500)).find((statement) => SQL_DROP.test(statement));
};
/** A verb on the command line. Quoted prose that mentions it does not count. */
const verb = (pattern: RegExp): Wipe => (args) =>
  args.filter((arg) => !/\s/.test(arg)).join(" ").match(new RegExp(`(?<!\\S)(${pattern.source})(?!\\S)`, "i"))?.[0];
const saying = (pattern: RegExp): Wipe => (args, input) => `${args.join(" ")} ${input}`.match(pattern)?.[0].trim();
const either = (...wipes: Wipe[]): Wipe => (args, input) => wipes.map((wipe) => wipe(args, input)).find(Boolean);

const TASK = verb(
  /(\w+:)?(db:(drop|reset|purge|wipe|truncate_all|schema:load|migrate:(reset|undo:all)|seed:replant)|schema:drop|database:drop)(:\w+)?|migrate:(fresh|refresh|reset)|ecto\.(drop|reset)|reset_db|downgrade base|migrate:rollback --all|\S*manage\.py flush/,
);

/** Programs that act on whichever database they are pointed at. */
const CLIENTS = byName<Wipe>({
  "psql pgcli mysql mariadb mycli sqlcmd cockroach clickhouse clickhouse-client cqlsh usql": sql,
  "dropdb": (args) => `dropdb ${args.at(-1)}`,
  "mysqladmin": saying(/\bdrop \S+/),
  "pg_restore": saying(/(^| )(--clean|-c)\b/),
  "mongorestore": saying(/--drop\b/),
  "mongo mongosh": saying(/dropDatabase\(\)|\bdrop\(\)|\b(deleteMany|remove)\(\s*\{\s*\}\s*\)/),
  "redis-cli valkey-cli": saying(/(?<!\S)flush(all|db)(?!\S)/i),
  "prisma": either(saying(/migrate reset|--force-reset|--accept-data-loss/), sql),
  "supabase": verb(/db reset/),
  "flyway": verb(/clean/),
  "liquibase": saying(/\bdrop-?all\b/i),
  "dbmate sqlx diesel goose migrate atlas": verb(/drop|reset|schema clean/),
  "drizzle-kit": verb(/push .*--force/),
  "manage.py django-admin": verb(/flush|reset_db/),
  "dotnet dotnet-ef": verb(/database drop/),
  "rails rake console symfony mix php artisan python python3 alembic knex sequelize sequelize-cli typeorm npm pnpm yarn bun":
    TASK,
});

/** Programs whose databases are hosted. */
const HOSTED = byName<Wipe>({
  "heroku": either(saying(/\bpg:reset\b/), (args, input) => args[0] === "pg:psql" ? sql(args, input) : undefined, TASK),
  "supabase": saying(/db reset .*--linked|projects delete/),
  "aws": saying(/\b(rds delete-db-(instance|cluster)|dynamodb delete-table)\b(?!-)(?!.*(localhost|127\.0\.0\.1))/),
  "gcloud": saying(/\b(sql|spanner|firestore) (instances|databases) delete\b/),
  "az": saying(/\b(sql|postgres|mysql|cosmosdb) ([\w-]+ ){0,2}delete\b(?<!rule delete)/),
  "bq": verb(/^rm/),
  "turso": either(saying(/\bdb destroy\b/), (args, input) => LIVE.test(args[2] ?? "") ? sql(args, input) : undefined),
  "fly flyctl": (args, input) => /^(postgres|pg|mpg)$/.test(args[0]) ? sql(args, input) : undefined,
  "pscale": saying(/\bdatabase delete\b/),
  "firebase": saying(/firestore:delete .*--all-collections/),
  "wrangler": either(
    saying(/\bd1 delete\b/),
    (args, input) => args.includes("--remote") ? sql(args, input) : undefined,
  ),
});

const LIVE = /(?<![a-z]|non[-_]?|not[-_])(prod(uction)?|prd|staging|live|remote)(?![a-z])/i;
const LOCAL_HOST =
  /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[?::1\]?|\/.*|172\.(1[7-9])\.0\.\d+|.*\.(localhost|local|test|docker\.internal)|)$/i;
const URL_HOST = /\b[a-z][a-z+:\d]{1,20}:\/\/(?:[^@/\s]{0,300}@)?(\[[^\]]*\]|[^:/?\s,;]*)/i;
const CONNECTION = /URL|URI|DSN|HOST|CONN|ENV$|DOTENV|SETTINGS|SERVICE/;

/** A name without dots is a container on this machine, unless it says otherwise. */
function isRemoteHost(host: string): boolean {
  return !LOCAL_HOST.test(host) && (LIVE.test(host) || !host.includes("$") && host.includes("."));
}

/** What shows that the database is on another machine. A host that is named outweighs a name like "production". */
function remoteSign(args: Invocation["args"], env: Invocation["env"]): string | undefined {
  const settings = Object.entries(env).filter(([name]) => CONNECTION.test(name));
  const options = parseOptions(args, { valued: "-h -S -e -c -p -u -U -d --host --hostname --env --environment" });
  const hostsIn = (texts: string[]) =>
    texts.flatMap((text) =>
      (text.match(URL_HOST) ?? text.match(/\b(?:host|server)=([^\s;]*)/i) ??
        text.match(/^([\w-]+(?:\.[\w-]+){2,})(?::\d+)?\/\w+$/))
        ?.[1] ?? []
    );
  const short = textsOf(args).filter((text) => text.length < 2000 && !SQL_DROP.test(text));
  const given = [...textsOf(options.values("-h", "-S", "--host", "--hostname")), ...hostsIn(short)];
  const inherited = settings.filter(([name]) => /^(PG|MYSQL|MONGO|REDIS|POSTGRES|FLYWAY|DIRECT)|DB|DATABASE/.test(name))
    .flatMap(([name, { text }]) => name.includes("HOST") ? [text] : hostsIn([text]));
  const hosts = given.length > 0 ? given : inherited;
  if (hosts.length > 0) return hosts.map((host) => host.replace(/[:,]\d+$/, "")).find(isRemoteHost);
  const variable = args.flatMap(({ text, known }) => known ? [] : text.match(/\$\{?\w+|\$\(.{0,80}\)/g) ?? []);
  const named = textsOf(options.values("-e", "--env", "--environment")).filter((text) => /^\w+$/.test(text));
  const assigned = [
    ...settings.map(([name, { text }]) => `${name}=${text}`),
    ...short.filter((text) => /^(\w+_ENV|--settings|service)=/.test(text)),
  ];
  const files = /[=](file|sqlite):/;
  if (assigned.some((text) => files.test(text))) return undefined;
  return [...variable, ...named].find((text) => LIVE.test(text)) ??
    assigned.find((text) => LIVE.test(text.slice(text.indexOf("="))));
}

/** These tools load `.env` themselves, so the command may say nothing of where they connect. */
function dotenvSign({ program, args, cwd, env }: Invocation): string | undefined {
  const toldOtherwise = env.DATABASE_URL || env.DOTENV_CONFIG_PATH || env.DOTENV && env.DOTENV.text !== ".env" ||
    args.some(({ text }) => text.startsWith("--url"));
  if (!/^(prisma|drizzle-kit|dbmate|sqlx|diesel)$/.test(program) || !cwd || toldOtherwise) return undefined;
  const url = parseEnv(readSmallFile(`${cwd}/.env`) ?? "").DATABASE_URL, host = url?.match(URL_HOST)?.[1];
  return host && isRemoteHost(host) ? `${host}, from .env` : undefined;
}

/** A client that `ssh`, `docker` or `kubectl` starts, with what shows that this is another machine. */
function carriedClient({ program, args }: Invocation): { words: string[]; sign?: string } | undefined {
  if (!/^(ssh|docker|podman|kubectl)$/.test(program)) return undefined;
  const words = textsOf(args).flatMap((text) =>
    program === "ssh"
      ? text.match(/"[^"]*"|'[^']*'|\S+/g)?.map((word) => word.replace(/^(["'])(.*)\1$/s, "$2")) ?? []
      : [text]
  );
  const at = words.findLastIndex((word) => CLIENTS.has(word));
  if (at < 0) return undefined;
  const host = parseOptions(args, { valued: "-i -p -o -l -J -F", stopAtOperand: true }).operands[0]?.text;
  const sign = program === "ssh"
    ? LOCAL_HOST.test(host.replace(/.*@/, "")) ? undefined : host
    : program === "kubectl"
    ? words.slice(0, at).find((word) => LIVE.test(word))
    : undefined;
  return { words: words.slice(at), sign };
}

/** The loss if a program would wipe a database that is plainly not local. */
export function databaseLoss(invocation: Invocation, { files }: Effects): Loss | undefined {
  const carried = carriedClient(invocation), program = carried?.words[0] ?? invocation.program;
  if (!CLIENTS.has(program) && !HOSTED.has(program)) return undefined;
  const texts = carried?.words.slice(1) ?? textsOf(invocation.args);
  if (texts.includes("--help") || texts.includes("--dry-run")) return undefined;
  const hosted = HOSTED.get(program)?.(texts, invocation.stdin ?? "");
  const what = hosted ?? CLIENTS.get(program)?.(texts, invocation.stdin ?? "");
  if (!what) return undefined;
  const args = carried ? texts.map((text) => ({ text, known: !text.includes("$") })) : invocation.args;
  const sourced = files.findLast((read) =>
    /^(source|\.)$/.test(read.invocation?.program ?? "") && /\.env/.test(read.operand)
  );
  const env = sourced ? { DOTENV: literal(basename(sourced.path)), ...invocation.env } : invocation.env;
  const where = hosted ? program : carried?.sign ?? remoteSign(args, env) ?? dotenvSign({ ...invocation, env });
  if (!where) return undefined;
  const stake = `run "${oneLine(what, 80)}" on a database that is not local (${oneLine(where, 80)})`;
  return { stake, remedy: "Nothing can undo that. Use a local database, or let the user do it after a backup." };
}
