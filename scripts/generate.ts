// `deno task generate`: rewrites the committed files that are made from the source. A test checks that they are current.
import { readFileSync, writeFileSync } from "node:fs";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import * as z from "zod";
import { WIRING } from "../src/claude/wiring.ts";
import { SETTINGS } from "../src/config/config.ts";
import type { Setting } from "../src/config/setting.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const TABLE = /(?<=<!-- settings -->\n)[^]*(?=<!-- end of settings -->)/;

const code = (value: unknown): string => `\`${JSON.stringify(value)}\``;

function rangeOf({ minimum, exclusiveMinimum, maximum }: z.core.JSONSchema.JSONSchema): string {
  const from = exclusiveMinimum !== undefined
    ? ` above ${exclusiveMinimum}`
    : minimum !== undefined
    ? ` from ${minimum}`
    : "";
  return maximum === undefined || maximum >= Number.MAX_SAFE_INTEGER
    ? from
    : `${from}${minimum === undefined ? ", up" : ""} to ${maximum}`;
}

function valuesOf(schema: z.core.JSONSchema.JSONSchema): string {
  const { type, items, properties } = schema, choices = schema.enum ?? (type === "boolean" ? [true, false] : undefined);
  if (choices) return choices.map(code).join(", ");
  if (schema.anyOf) return schema.anyOf.map(valuesOf).join(", or ");
  if (type === "array") return `list of ${valuesOf(Object(items))}`;
  if (properties) return `{${Object.keys(properties).map((name) => `\`${name}\``).join(", ")}}`;
  return type === "string" ? "text" : `${type}${rangeOf(schema)}`;
}

function rowOf([key, { schema, initial, personal, combine, loosens }]: [string, Setting<unknown>]): string {
  const project = personal ? "cannot set" : combine ? "adds" : loosens ? "tightens" : "sets";
  const values = valuesOf(z.toJSONSchema(schema, { io: "input" }));
  return `| ${[`\`${key}\``, code(initial), values, project, schema.description ?? ""].join(" | ")} |`;
}

async function formatted(path: string, text: string): Promise<string> {
  const args = ["fmt", `--ext=${extname(path).slice(1)}`, "-"];
  const child = new Deno.Command(Deno.execPath(), { args, cwd: ROOT, stdin: "piped", stdout: "piped" }).spawn();
  const [{ success, stdout }] = await Promise.all([child.output(), new Blob([text]).stream().pipeTo(child.stdin)]);
  if (!success) throw new Error(`deno fmt failed on ${path}`);
  return new TextDecoder().decode(stdout);
}

/** The text that each file should have, by its path in the repository. */
export function generatedFiles(): Promise<[string, string][]> {
  const head = ["| Key | Default | Values | A project | Meaning |", "| - | - | - | - | - |"];
  const table = [...head, ...[...SETTINGS].map(rowOf)].join("\n");
  const drafts = [
    ["docs/config.md", readFileSync(`${ROOT}docs/config.md`, "utf8").replace(TABLE, () => `\n${table}\n\n`)],
    ...Object.entries(WIRING).map(([name, value]) => [`plugin/${name}`, JSON.stringify(value, null, 2)]),
  ];
  return Promise.all(
    drafts.map(async ([path, text]): Promise<[string, string]> => [path, await formatted(path, text)]),
  );
}

if (import.meta.main) { for (const [path, text] of await generatedFiles()) writeFileSync(ROOT + path, text); }
