import { DEFAULTS, SETTINGS } from "../config/config.ts";
import { parseLayer } from "../config/layer.ts";
import { lacking } from "../core/lists.ts";
import { readBlobs } from "../git/blobs.ts";
import type { ChangedFile } from "../git/diff.ts";
import { type TestChange, testChange } from "./integrity/change.ts";

const CONFIG_FILE = ".assay/config.json";

/** A change that drops or loosens the project's own settings would be judged by the weaker ones, so a person accepts it. */
export async function loosenedRules(root: string, files: readonly ChangedFile[]): Promise<TestChange[]> {
  const file = files.find(({ path, status }) => path === CONFIG_FILE && status !== "added");
  if (!file) return [];
  const [before, after] = (await readBlobs(root, [file.oldId, file.id]))
    .map((text): Record<string, unknown> => ({
      ...DEFAULTS,
      ...parseLayer(CONFIG_FILE, text ?? "", "project").values,
    }));
  return [...SETTINGS].flatMap(([key, { loosens }]) => {
    const old = before[key], value = after[key];
    const weaker = Array.isArray(old)
      ? lacking(old, value as unknown[], JSON.stringify).length > 0
      : loosens?.(value, old);
    return weaker
      ? [testChange("config", CONFIG_FILE, `${key} is loosened to ${JSON.stringify(value)}`, [key, value])]
      : [];
  });
}
