import { join } from "node:path";
import { runFolder } from "./address.ts";

/** Operations take this key as well as the token. The shim never reads it, so its token alone can decide nothing. */
export const CALLER_KEY_HEADER = "assay-caller-key";

const keyFile = (home: string): string => join(runFolder(home), "caller-key");

export function issueCallerKey(home: string): string {
  const key = crypto.getRandomValues(new Uint8Array(24)).toHex();
  Deno.writeTextFileSync(keyFile(home), key, { mode: 0o600 });
  return key;
}

export const readCallerKey = (home: string): string => Deno.readTextFileSync(keyFile(home));
