import { parse, type ParseError, printParseErrorCode } from "jsonc-parser";
import { type Config, SETTINGS } from "./config.ts";

/** One config file: its valid values, and a message for each thing wrong with it. */
export interface Layer {
  readonly values: Partial<Config>;
  readonly problems: readonly string[];
}

export function parseLayer(file: string, text: string, scope: "personal" | "project"): Layer {
  const errors: ParseError[] = [];
  const document: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  if (errors.length > 0) {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    const cause = text.includes("\0") ? "it is not UTF-8" : `${printParseErrorCode(errors[0].error)} on line ${line}`;
    return { values: {}, problems: [`${file} is not valid JSON: ${cause}. Correct it.`] };
  }
  if (!isObject(document)) return { values: {}, problems: [`${file} must hold one JSON object, such as {}.`] };
  const values: Record<string, unknown> = {}, problems: string[] = [];
  for (const [key, value] of entriesOf(document)) {
    const setting = SETTINGS.get(key), parsed = setting?.schema.safeParse(value);
    if (!setting || !parsed) problems.push(`${file}: ${unknownKey(key)}`);
    else if (setting.personal && scope === "project") {
      problems.push(`${file}: "${key}" is about the whole machine. Move it to config.json in Assay's state folder.`);
    } else if (parsed.success) values[key] = parsed.data;
    else {
      const { path, message } = parsed.error.issues[0],
        faulty = new Set(parsed.error.issues.map(({ path }) => path[0]));
      // One faulty rule must not lift the others in its list.
      const rest = Array.isArray(value) && setting.schema.safeParse(value.filter((_, index) => !faulty.has(index)));
      if (rest && rest.success) values[key] = rest.data;
      const quoted = typeof value === "string" && /^(true|false|[\d.]+)$/i.test(value);
      const remedy = quoted ? `Write ${value.toLowerCase()} without quotes.` : `${message}.`;
      problems.push(`${file}: "${[key, ...path].join(".")}" has a wrong value. ${remedy}`);
    }
  }
  return { values, problems };
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

const keysUnder = (section: string): string[] => [...SETTINGS.keys()].filter((key) => key.startsWith(`${section}.`));

function entriesOf(document: Record<string, unknown>, prefix = ""): [string, unknown][] {
  return Object.entries(document).filter(([name]) => name !== "$schema").flatMap(([name, value]) => {
    const key = prefix + name;
    return isObject(value) && keysUnder(key).length > 0 ? entriesOf(value, `${key}.`) : [[key, value]];
  });
}

function unknownKey(key: string): string {
  if (keysUnder(key).length > 0) return `"${key}" must be an object. Its keys: ${keysUnder(key).join(", ")}.`;
  const plain = (name: string) => name.toLowerCase().replace(/[^a-z]/g, "");
  const names = [...SETTINGS.keys()].flatMap((name) => [name, name.split(".")[0]]);
  const meant = names.find((name) => plain(name) === plain(key));
  return `unknown key "${key}". ${meant ? `Did you mean "${meant}"?` : "`assay config` lists the keys."}`;
}
