import { join } from "node:path";
import { type Config, SETTINGS } from "../config/config.ts";
import { parseLayer } from "../config/layer.ts";
import { Refusal, UsageError } from "../core/errors.ts";
import { entryAt, realPath } from "../core/files.ts";
import { isWithin } from "../core/paths.ts";
import { readSmallFile } from "../guards/small-file.ts";
import { redact } from "../secrets/redact.ts";

/** A change to a project's config file. */
export interface Draft {
  file: string;
  /** The new value of each key that changes. */
  values: Record<string, unknown>;
  /** The change in words, one line for each key or item. */
  lines: string[];
}

function presentIn(file: string, root: string): Partial<Config> {
  if (!isWithin(realPath(file), root)) throw new Refusal(`${file} leads out of the repository. Edit it yourself.`);
  const text = entryAt(file) ? readSmallFile(file) : "";
  if (text === undefined) throw new Refusal(`${file} is not a file of at most 1 MB. Move it away first.`);
  const { values, problems } = parseLayer(file, text, "project");
  if (problems.length > 0) throw new Refusal(`Nothing was written, since the file has a fault. ${problems[0]}`);
  return values;
}

/** Checks `settings` as it would a project's file. Lists are added to, so that no rule is ever dropped this way. */
export function draft(root: string, settings: Record<string, unknown>): Draft {
  const file = join(root, ".assay", "config.json"), present: Record<string, unknown> = presentIn(file, root);
  const text = JSON.stringify(settings), wanted = parseLayer("settings", text, "project");
  if (wanted.problems.length > 0) throw new UsageError(wanted.problems.join("\n"));
  if (redact(text) !== text) throw new Refusal("Those settings hold a credential. Name a variable in its place.");
  const values: Record<string, unknown> = {}, lines: string[] = [];
  for (const [key, value] of Object.entries(wanted.values)) {
    const before = present[key], shown = JSON.stringify(value);
    if (SETTINGS.get(key)!.combine && Array.isArray(value)) {
      const items = (before ?? []) as unknown[], known = new Set(items.map((item) => JSON.stringify(item)));
      const added = value.filter((item) => !known.has(JSON.stringify(item)));
      if (added.length > 0) values[key] = [...items, ...added];
      lines.push(...added.map((item) => `${key} += ${JSON.stringify(item)}`));
    } else if (shown !== JSON.stringify(before)) {
      values[key] = value;
      lines.push(`${key} = ${shown}${before === undefined ? "" : ` (was ${JSON.stringify(before)})`}`);
    }
  }
  const [tooLarge] = parseLayer(file, JSON.stringify(values), "project").problems;
  if (tooLarge) throw new Refusal(tooLarge);
  return { file, values, lines };
}
