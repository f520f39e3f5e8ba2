// Made-up credentials, generated at test time so that the repository holds none.
import { createHash } from "node:crypto";
import { FORMATS } from "../../src/secrets/rules/provider-table.ts";

const DIGITS = "0123456789", LOWER = "abcdefghijklmnopqrstuvwxyz", UPPER = LOWER.toUpperCase();
const ALPHABETS = {
  a: LOWER + UPPER + DIGITS,
  w: LOWER + UPPER + DIGITS + "-_",
  b: LOWER + UPPER + DIGITS + "+/",
  d: DIGITS,
  h: DIGITS + "abcdef",
  H: DIGITS + "ABCDEF",
  l: LOWER + DIGITS,
  U: UPPER + DIGITS,
};

const pem = (label, lines) =>
  `-----BEGIN ${label}-----\nMIIEpAIBAAKCAQEA<b48>\n${"<b64>\n".repeat(lines)}<b22>==\n-----END ${label}-----`;

export const EXAMPLES = {
  ...Object.fromEntries(FORMATS.map(([id, , , example]) => [id, example])),
  "postgres-url": "postgres://billing:<a24>@db-prod.c9x2.eu-west-1.rds.amazonaws.com:5432/billing",
  "private-key": pem("RSA PRIVATE KEY", 24),
  "jwt": "eyJhbGciOiJIUzI1NiJ9.eyJ<w60>.<w43>",
  "vercel-token": "vcp_<a56>",
};

/** Fills in a template such as `ghp_<a36>`; the provider table explains the letters. */
export function fillTemplate(template, seed = 0) {
  return template.replace(/<([awbdhHlU])(\d+)>/g, (_, kind, length, at) => {
    const bytes = createHash("shake256", { outputLength: Number(length) }).update(`${seed} ${at} ${template}`).digest();
    return Array.from(bytes, (byte) => ALPHABETS[kind][byte % ALPHABETS[kind].length]).join("");
  });
}

/** A realistic credential of one kind; the same one for the same seed. */
export function fakeSecret(kind, seed = 0) {
  if (!EXAMPLES[kind]) throw new Error(`no example of a "${kind}"`);
  return fillTemplate(EXAMPLES[kind], seed);
}
