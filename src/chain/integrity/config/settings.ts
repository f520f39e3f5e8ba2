// Reads configuration files of any format into one shape, without running them.
import { basename } from "node:path";
import { XMLParser } from "fast-xml-parser";
import { parse as parseJson } from "jsonc-parser";
import { parseDocument } from "yaml";
import { languageOf } from "../source/language.ts";
import { blocksAround, compact, headerOf, itemsIn, readSource, scanTo, type Source } from "../source/source.ts";

export interface Setting {
  /** With the names of its sections before it, joined by dots. */
  readonly key: string;
  /** The value, or the members of a list. Strings have no quotes. */
  readonly items: string[];
}

function flatten(value: unknown, key = ""): Setting[] {
  if (value === undefined || value === null) return [];
  if (typeof value !== "object") return [{ key, items: [String(value)] }];
  if (Array.isArray(value)) return value.flatMap((item) => flatten(item, key));
  // A Maven plugin or profile is known by its id.
  const { artifactId, id } = value as Record<string, unknown>, name = artifactId ?? id;
  const prefix = [key, typeof name === "string" && name].filter(Boolean);
  return Object.entries(value).flatMap(([name, item]) => flatten(item, [...prefix, name].join(".")));
}

function itemsOf(source: Source, start: number, end: number): string[] {
  const text = source.bare.slice(start, end), at = start + Math.max(0, text.search(/\S/));
  const isList = source.bare[at] === "[" && source.bare.slice((source.closers.get(at) ?? end) + 1, end).trim() === "";
  return (isList ? itemsIn(source, at) : [{ start, end }]).map(({ start, end }) => {
    const code = source.code.slice(start, end).trim();
    return /^"\s*"$/.test(source.bare.slice(start, end).trim())
      ? code.replace(/^["'`]+|["'`]+$/g, "").trim()
      : compact(code);
  });
}

/** Every property of every object literal. A name in a value stands with the constant that it refers to. */
function fromScript(text: string): Setting[] {
  const source = readSource(text, "javascript"), { bare, code } = source;
  const constants = new Map(
    [...bare.matchAll(/\b(?:const|let|var)\s+([\w$]+)[^=\n]*=/g)].map(({ 0: head, 1: name, index }) => {
      return [name, itemsOf(source, index + head.length, scanTo(source, index + head.length, ";\n"))];
    }),
  );
  const withConstants = (items: string[]) =>
    items.flatMap((item) => constants.get(item.replace(/^\.\.\./, "")) ?? [item]);
  const properties = source.blocks.flatMap((block) => {
    const sections = blocksAround(source, block.open + 1).reverse()
      .flatMap(({ start, open }) =>
        code.slice(Math.max(start, open - 80), open).match(/([\w$]+)["']?\s*:\s*$/)?.[1] ?? []
      );
    return itemsIn(source, block.open).flatMap(({ start, end }) => {
      const [head, name] = code.slice(start, end).match(/^["']?([\w$-]+)["']?\s*(?::|$)/) ?? [];
      if (!head || /^\s*\{/.test(bare.slice(start + head.length, end))) return [];
      const items = head.endsWith(":") ? itemsOf(source, start + head.length, end) : [name];
      return [{ key: [...sections, name].join("."), items: withConstants(items) }];
    });
  });
  const assigned = [...bare.matchAll(/^\s*(?:module\.exports|[\w$]+)\.([\w.]+?)(?:\s*=(?!=)|\.push(?=\())/gm)]
    .map(({ 0: head, 1: key, index }) => ({
      key,
      items: itemsOf(source, index + head.length, scanTo(source, index + head.length, ";\n")),
    }));
  return [...properties, ...assigned];
}

/** INI and TOML, which share sections, and comments and strings with Python. */
function fromSections(text: string, isToml: boolean): Setting[] {
  const source = readSource(isToml ? text : text.replace(/^\s*[;#].*/gm, ""), "python"), settings: Setting[] = [];
  const lines = isToml ? source.code : source.text;
  let section = "";
  for (let at = 0, end; at < lines.length; at = end + 1) {
    end = isToml ? scanTo(source, at, "\n") : at + lines.slice(at).search(/\n(?![ \t\n])|$/);
    const entry = lines.slice(at, end), [head, key] = entry.match(/^\s*([^=:[\s][^=:\n]*?)\s*[=:]/) ?? [];
    if (/^\s*\[/.test(entry)) section = `${entry.split("\n", 1)[0].replace(/[[\]"'\s]/g, "")}.`;
    else if (head) {
      const items = isToml ? itemsOf(source, at + head.length, end) : entry.slice(head.length).split("\n");
      settings.push({
        key: section + key.replace(/["']/g, ""),
        items: items.map((item) => item.trim()).filter(Boolean),
      });
    }
  }
  return settings;
}

/** Each statement of a Gradle script, under the headers of the blocks around it. */
function fromGradle(text: string): Setting[] {
  const source = readSource(text, "jvm");
  return [...source.bare.matchAll(/[^\s{};][^\n{};]*/g)].flatMap(({ 0: statement, index }) => {
    const code = source.code.slice(index, index + statement.length);
    if (source.bare[index + statement.length] === "{") return [];
    const sections = blocksAround(source, index).reverse().map((block) => {
      const length = headerOf(source, block).split("\n").at(-1)!.length;
      return source.code.slice(block.start, block.open).trimEnd().slice(-length);
    });
    return [{
      key: [...sections, code].join(".").replace(/[^\w.]+/g, " ").trim(),
      items: [
        (sections.at(-1) === "onlyIf" ? `onlyIf { ${code} }` : code).trim().replace(/\s+/g, " ").replaceAll("'", '"'),
      ],
    }];
  });
}

function readSettings(path: string, text: string): Setting[] {
  const name = basename(path);
  if (languageOf(name) === "javascript") return fromScript(text);
  if (/\.gradle(\.kts)?$/.test(name)) return fromGradle(text);
  if (/\.jsonc?$/.test(name)) return flatten(parseJson(text));
  if (/\.ya?ml$/.test(name)) return flatten(parseDocument(text, { logLevel: "silent" }).toJS());
  if (/\.xml$/.test(name)) return flatten(new XMLParser({ parseTagValue: false, processEntities: false }).parse(text));
  if (/\.(opts|config)$/.test(name)) return [{ key: "options", items: text.split(/\s+/).filter(Boolean) }];
  return fromSections(text, name.endsWith(".toml"));
}

/** A file's settings. One that cannot be read is a single setting, `unreadable`, holding its text. */
export function settingsOf(path: string, text: string | undefined): Setting[] {
  if (text === undefined) return [];
  try {
    const groups = Map.groupBy(readSettings(path, text), ({ key }) => key);
    return [...groups].map(([key, settings]) => ({ key, items: settings.flatMap(({ items }) => items) }));
  } catch {
    return [{ key: "unreadable", items: [compact(text)] }];
  }
}
