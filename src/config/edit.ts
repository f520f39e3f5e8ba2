import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { applyEdits, modify, parse } from "jsonc-parser";

/** Sets keys in a config file that has no fault, and keeps its comments and layout. */
export function setKeys(link: string, values: Record<string, unknown>, mode: number): void {
  const exists = existsSync(link), file = exists ? realpathSync(link) : link;
  const text = Object.entries(values).reduce((text, [key, value]) => {
    const path = key in Object(parse(text)) ? [key] : key.split(".");
    return applyEdits(text, modify(text, path, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
  }, exists ? new TextDecoder().decode(readFileSync(file)) : "{}\n");
  mkdirSync(dirname(file), { recursive: true });
  const draft = `${file}.${crypto.randomUUID()}`;
  writeFileSync(draft, text, { mode });
  renameSync(draft, file);
}
