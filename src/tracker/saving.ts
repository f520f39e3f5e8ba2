import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type * as z from "zod";
import { Refusal } from "../core/errors.ts";
import { realPath } from "../core/files.ts";
import type { Rewrite } from "./changes.ts";
import { type Fields, SCHEMAS } from "./schema.ts";
import { readYaml } from "./yaml-reading.ts";
import { rewriteYaml } from "./yaml-writing.ts";

function textOf(root: string, { kind, file, before, after }: Rewrite): string {
  const path = `${root}/${file}`, schema: z.ZodType<Fields> = SCHEMAS[kind];
  if (realPath(path) !== path) {
    throw new Refusal(`${file} lies behind a symbolic link, so git would not share it. Remove the link.`);
  }
  const { title: _, ...defaults } = schema.parse(kind === "product" ? {} : { title: "-" });
  const text = rewriteYaml(existsSync(path) ? readFileSync(path, "utf8") : "", before ?? defaults, after);
  const reading = readYaml(text.replace(/^\ufeff/, ""), schema);
  if ("value" in reading && isDeepStrictEqual(reading.value, after)) return text;
  throw new Refusal(`${file} cannot be changed without side effects; it may use YAML anchors. Edit it by hand.`);
}

/** Every file is worked out and read back before the first is written, and none is ever half written. */
export function save(root: string, rewrites: readonly Rewrite[]): void {
  for (const [path, text] of rewrites.map((rewrite) => [`${root}/${rewrite.file}`, textOf(root, rewrite)])) {
    const draft = `${dirname(path)}/.${basename(path)}.draft`;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(draft, text);
    renameSync(draft, path);
  }
}
