import { type Dirent, readdirSync, readFileSync, realpathSync } from "node:fs";

/** Folders and files of other programs come and go, so a missing or unreadable one counts as empty. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

export function readRecord(path: string): Record<string, unknown> {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path))) ?? {};
  } catch {
    return {};
  }
}

export function realFolder(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}

export const textOf = (value: unknown): string | undefined => typeof value === "string" && value ? value : undefined;
export const numberOf = (value: unknown): number => Number.isFinite(value) ? value as number : 0;
