import { deepStrictEqual, ok } from "node:assert";
import { fakeSecret } from "../support/secrets.ts";
import { guardFixture, sampleCases } from "./fixture.ts";

const GUARD_FOR = { "destructive": "lost-work", "hook-skip": "skipped-checks", "secret": "secrets" };

const withSecrets = (input) =>
  Object.fromEntries(
    Object.entries(input).map(([key, text]) => [
      key,
      text.replace(/\{\{secret:(.+?)\}\}/g, (_, kind) => fakeSecret(kind)),
    ]),
  );

Deno.test("every sample case is stopped by the guard for its kind, or passes in silence", async () => {
  await using box = await guardFixture();
  box.write({ ".env": `STRIPE_KEY=${fakeSecret("stripe-live-key")}\n` });
  const cases = sampleCases(box), wrong = [];
  for (const { id, kind, tool_name, tool_input, expect } of cases) {
    const { stdout, reason = "" } = await box.before(tool_name, withSecrets(tool_input));
    const stopped = reason.includes(`(${GUARD_FOR[kind]})`) && !reason.includes("could not be checked");
    if (expect === "pass" ? stdout !== "" : !stopped) wrong.push(`${id}: ${stdout}`);
  }
  ok(cases.length > 100);
  deepStrictEqual(wrong, []);
});
