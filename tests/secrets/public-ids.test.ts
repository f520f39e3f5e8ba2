import assert from "node:assert/strict";
import { detectSecrets } from "../../src/secrets/detect.ts";
import { fillTemplate } from "../support/secrets.ts";

const made = (template, outsiders = /$^/g, filler = "k") => fillTemplate(template).replace(outsiders, filler);
const ADDRESSES = [
  made("<a44>", /[0OIl]/g),
  made("T<a33>", /[0OIl]/g),
  made("C<U55>", /[0189]/g, "K"),
  made("0x<h64>"),
  "terra1" + made("<l38>", /[1bio]/g),
];
const OBJECT_PATHS = ["uploads/2024/<a22>", "avatars/<h8>-<h4>-<h4>-<h4>-<h12>/<a12>"].map((path) => made(path));

async function expectRules(expected, names, values) {
  for (const text of names.flatMap((name) => values.map((value) => `${name} = "${value}"`))) {
    assert.deepEqual((await detectSecrets(text)).map(({ rule }) => rule), expected, text);
  }
}

Deno.test("a coin's address and a stored object's path are no credentials", async () => {
  await expectRules([], ["token", "const token", "swap.quoteToken", "USDC_TOKEN", "REWARD_TOKEN"], ADDRESSES);
  await expectRules([], ["S3_KEY", "BACKUP_KEY"], OBJECT_PATHS);
});

Deno.test("the same values are credentials under a name that opens something", async () => {
  const names = ["accessToken", "the api token", "BOT_TOKEN", "DATABASE_TOKEN", "WALLET_KEY", "password"];
  await expectRules(["named-credential"], names, ADDRESSES);
  await expectRules(["named-credential"], ["S3_SECRET_KEY", "apiKey"], OBJECT_PATHS);
});

Deno.test("other random values under the same names are credentials", async () => {
  await expectRules(["named-credential"], ["token", "S3_KEY"], [made("<a40>"), made("<h64>"), made("<a12>/<b27>")]);
});
