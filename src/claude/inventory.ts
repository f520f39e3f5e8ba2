import { accessSync, constants, readFileSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../core/digest.ts";
import { readRecord } from "../trail/files.ts";

export const INVENTORY = "inventory.json";
const PROGRAMS = ["assay", "hooks/shim.sh"];

/** Which build wrote a plugin folder, and the checksum of each file that it wrote. */
export interface Inventory {
  version: string;
  builtAt: number;
  files: Record<string, string>;
}

export const checksumOf = (path: string): string => digest(readFileSync(path));

export function readInventory(folder: string): Inventory | undefined {
  const { version, builtAt, files } = readRecord(join(folder, INVENTORY));
  return files ? { version: String(version), builtAt: Number(builtAt), files: Object(files) } : undefined;
}

/** The files that are gone or changed, or can no longer be run. */
export function damagedFiles(folder: string, { files }: Inventory): string[] {
  return Object.keys(files).filter((name) => {
    try {
      if (PROGRAMS.includes(name)) accessSync(join(folder, name), constants.X_OK);
      return checksumOf(join(folder, name)) !== files[name];
    } catch {
      return true;
    }
  });
}
