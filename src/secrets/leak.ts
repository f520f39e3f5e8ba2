import { digest } from "../core/digest.ts";
import { oneLine } from "../core/text.ts";
import { detectSecrets, type Secret } from "./detect.ts";
import { redact } from "./redact.ts";
import { mapInTurns } from "../core/turns.ts";

/** A credential in a place where it does not belong. It never holds the credential, so it may be shown and stored. */
export interface Leak {
  /** From the top of the repository, or "commit message". */
  readonly path: string;
  readonly line?: number;
  readonly commit?: string;
  readonly rule: string;
  /** Stands for this credential in this file, on whatever line. */
  readonly fingerprint: string;
}

/** The kind of grant by which a person allows one fingerprint. */
export const ALLOWED_SECRET = "secret";
export const FINGERPRINT = /^[\da-f]{12}$/;

/** Git may change line endings, and a formatter indentation, without making it another key. */
const essence = ({ value }: Secret): string => value.replace(/\s+/g, "");

/** `shown` overrides what is said about their place. It has no part in the fingerprint. */
export function leaksOf(path: string, secrets: readonly Secret[], shown: Partial<Leak> = {}): Promise<Leak[]> {
  return mapInTurns(secrets, (secret) => ({
    line: secret.line,
    rule: secret.rule,
    fingerprint: digest(`${path}\0${essence(secret)}`).slice(0, 12),
    ...shown,
    path: redact(shown.path ?? path),
  }));
}

/** Those of `secrets` that none of the `earlier` texts holds. */
export async function newSince(earlier: readonly string[], secrets: readonly Secret[]): Promise<Secret[]> {
  const text = earlier.join("\n"), known = new Set(await mapInTurns(await detectSecrets(text), essence));
  const fresh = secrets.filter((secret) => !known.has(essence(secret)));
  // A value may have been there under a name that did not mark it. Searching for many would take too long.
  return fresh.length > 20 ? fresh : fresh.filter(({ value }) => !text.includes(value));
}

export function describeLeak({ path, line, commit, rule, fingerprint }: Leak): string {
  const place = `${oneLine(path)}${line ? `:${line}` : ""}${commit ? ` in ${commit}` : ""}`;
  return `${place}: ${rule} (fingerprint ${fingerprint})`;
}
