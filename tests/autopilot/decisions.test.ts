// The parts of autopilot that need no forge.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { withReceipt } from "../../src/chain/flows/autopilot/body.ts";
import { judgeCi } from "../../src/chain/flows/autopilot/ci-verdict.ts";
import { parseAnswer, pauseAskedBy } from "../../src/forge/answer.ts";
import { parseRemoteUrl } from "../../src/forge/remotes.ts";

const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 6, numRuns: 500 });

Deno.test("CI passes only when all is finished, steady and green, with every named check run", () => {
  const name = fc.constantFrom("a", "b", "c");
  const state = fc.constantFrom("passed", "passed", "passed", "skipped", "pending", "held", "failed", "missing");
  const rarely = fc.nat(5).map((n) => n === 0);
  const checks = fc.array(fc.record({ name, state, group: rarely }), { maxLength: 4 });
  const sights = fc.record({ checks, conflicts: rarely, moved: rarely });
  const expectations = fc.record({ named: fc.array(name, { maxLength: 1 }), configured: fc.boolean() });
  holds(sights, expectations, fc.nat(50), (sight, { named, configured }, steadyMs) => {
    const { checks, conflicts, moved } = sight;
    const green = !conflicts && !moved && checks.every(({ state }) => state === "passed" || state === "skipped") &&
      named.every((name) => checks.some((check) => check.name === name && check.state === "passed" && !check.group));
    const waited = steadyMs >= (checks.length === 0 && configured ? 40 : 10);
    assert.equal(judgeCi(sight, { named, configured, quietMs: 10 }, steadyMs).kind === "passed", green && waited);
  });
});

Deno.test("a new receipt replaces the old one, keeps people's text, and fits the page", () => {
  const text = fc.array(fc.constantFrom("word", "$&", "\r\n", "\n", "`<!-- /assay:receipt -->`")).map((parts) =>
    parts.join("")
  );
  holds(text, text, text, text, (before, after, old, fresh) => {
    assert.equal(
      withReceipt(`${withReceipt(before, old)}\r\n${after}`, fresh),
      `${withReceipt(before, fresh)}\r\n${after}`,
    );
  });
  const long = withReceipt("Mine", "- a line\n".repeat(20_000));
  assert.ok(long.length <= 65_536);
  assert.match(long, /^Mine[^]*- a line\n\nThe rest is too long.*\n<!-- \/assay:receipt -->$/);
});

Deno.test("every spelling of a remote gives its host and path, and no credential", () => {
  const starts = [
    "https://Host.test/",
    "https://me:p@ss@host.test:8443/",
    "ssh://git@host.test:22/",
    "git@host.test:",
    "host.test:/",
  ];
  const path = fc.array(fc.stringMatching(/^[a-z][a-z\d_-]{0,8}(\.js)?$/), { minLength: 2, maxLength: 4 });
  holds(fc.constantFrom(...starts), path, fc.constantFrom("", "/", ".git", ".git/"), (start, parts, end) => {
    const path = parts.join("/");
    assert.deepEqual(parseRemoteUrl(start + path + end), { host: "host.test", path, ssh: !start.startsWith("https") });
  });
  for (
    const url of ["/srv/a/b.git", "../a/b", "file:///a/b", "https://h/a", "https://h/a/../b", "-oX:a/b", "h:a/b?c"]
  ) {
    assert.equal(parseRemoteUrl(url), undefined, url);
  }
});

Deno.test("a rate limit is told from a refusal, and says how long it lasts", () => {
  const pause = (status, header, body = "{}") =>
    pauseAskedBy(parseAnswer(`HTTP/2.0 ${status} Words\nDate: today\r\n${header}\r\n\r\n${body}`), 100_000);
  const spent = "X-Ratelimit-Remaining: 0\r\nX-Ratelimit-Reset: 130";
  assert.equal(pause(403, spent), 30_000);
  assert.equal(pause(200, spent, '{"errors":[{"type":"RATE_LIMITED"}]}'), 30_000);
  assert.equal(pause(429, "Retry-After: 7"), 7000);
  assert.equal(pause(403, "X-Ratelimit-Remaining: 9", '{"message":"a secondary rate limit"}'), 60_000);
  assert.equal(pause(403, "X-Ratelimit-Remaining: 9"), undefined);
  assert.equal(pause(200, spent, '{"body":"rate limit"}'), undefined);
});
