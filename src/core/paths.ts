import { join, resolve } from "node:path";
import { Refusal } from "./errors.ts";

/** The state folder: `$ASSAY_HOME`, or `~/.assay`. The shim applies the same rule. */
export function assayHome(): string {
  const chosen = Deno.env.get("ASSAY_HOME"), home = Deno.env.get("HOME");
  if (chosen) return resolve(chosen);
  if (home) return join(home, ".assay");
  throw new Refusal("Neither ASSAY_HOME nor HOME is set. Set one, so that Assay has a place for its state.");
}

export function makePrivateFolder(path: string): void {
  Deno.mkdirSync(path, { recursive: true, mode: 0o700 });
  Deno.chmodSync(path, 0o700);
}

/** Whether `path` is `folder` or lies below it. Both are absolute and normalised. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}
