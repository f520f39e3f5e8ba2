import { UsageError } from "../core/errors.ts";
import { oneLine, someOf } from "../core/text.ts";

export const KEY = /^[a-z0-9][a-z0-9_-]{0,59}$/;

const DIGITS = "0123456789abcdefghjkmnpqrstvwxyz", SLUG_LENGTH = 32;

/** For comparing what people and models type: letter case, spacing and a final full stop do not count. */
export const plainText = (text: string): string =>
  text.normalize().toLowerCase().replace(/\s+/g, " ").trim().replace(/\.$/, "");

/** A counter would give two branches the same key, and so would the title alone. */
export function newKey(title: string, fallback: string): string {
  const words = title.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().match(/[a-z0-9]+/g) ?? [fallback];
  const slug = `${words.join("-")}-`.slice(0, SLUG_LENGTH + 1).replace(/-[^-]*$/, "");
  const suffix = Array.from(crypto.getRandomValues(new Uint8Array(4)), (byte) => DIGITS[byte % DIGITS.length]);
  return `${slug}-${suffix.join("")}`;
}

/** The one item with this key, this title, or a key that starts so. */
export function pick<Item extends { key: string; title: string }>(
  items: readonly Item[],
  given: string,
  what: string,
): Item {
  const wanted = plainText(given);
  const tests = [
    ({ key }: Item) => key === wanted,
    ({ title }: Item) => plainText(title) === wanted,
    ({ key }: Item) => wanted !== "" && key.startsWith(wanted),
  ];
  for (const test of tests) {
    const found = items.filter(test);
    if (found.length === 1) return found[0];
    if (found.length > 1) {
      throw new UsageError(`"${oneLine(given, 80)}" could be ${someOf(found.map(({ key }) => key))}. Give the key.`);
    }
  }
  throw new UsageError(`There is no ${what} "${oneLine(given, 80)}". \`assay ${what} list\` shows them.`);
}
