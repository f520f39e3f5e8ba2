import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { openChain } from "../support/chain.ts";
import { addressOf, until } from "../support/daemon.ts";
import { sandbox } from "../support/sandbox.ts";
import { linkTo, visitor } from "./support.ts";

const PAGES = ["/", "/chains", "/sessions", "/features", "/gates"];

async function plainly(url, options) {
  const response = await fetch(url, { redirect: "manual", ...options });
  return { status: response.status, text: await response.text() };
}

Deno.test("the link signs in once, and nothing else gets in", async () => {
  await using box = await sandbox();
  const person = await visitor(box), { origin } = person, { token } = addressOf(box);

  assert.match(person.url, /^http:\/\/127\.0\.0\.1:\d+\/\?code=\w{48}$/);
  assert.match(person.setCookie, /HttpOnly; SameSite=Strict/);
  assert.equal((await plainly(person.url)).status, 401);
  for (const path of PAGES) {
    for (const headers of [{}, { cookie: `${person.cookie}0` }, { authorization: `Bearer ${token}` }]) {
      const { status, text } = await plainly(origin + path, { headers });
      assert.equal(status, 401, path);
      assert.match(text, /Run <code>assay open<\/code>/);
    }
    const { status, headers } = await person.send(path);
    assert.equal(status, 200, path);
    assert.match(headers.get("content-security-policy"), /^default-src 'none'; .*script-src 'self'/);
    assert.doesNotMatch(headers.get("content-security-policy"), /unsafe/);
    assert.equal(headers.get("cache-control"), "no-store");
  }
  for (const path of ["/nowhere", "/chains/nothing", "/sessions/nothing"]) {
    assert.equal((await person.send(path)).status, 404, path);
  }
  assert.equal((await person.send("/operations/open", { method: "POST", body: "{}" })).status, 401);

  await box.assay(["stop"]);
  const next = await visitor(box);
  assert.equal((await next.send("/", { headers: { cookie: person.cookie } })).status, 401);
  assert.equal(next.cookie.split("=")[0], person.cookie.split("=")[0]);
});

Deno.test("a foreign Host or Origin is refused, and a cookie alone decides nothing", async () => {
  await using chain = await openChain();
  const person = await visitor(chain.box), { origin, cookie } = person, { port } = addressOf(chain.box);
  const withHost = (host) =>
    new Promise((resolve) =>
      get(origin, { headers: { host, cookie }, agent: false }, (reply) => resolve(reply.resume().statusCode))
    );
  const send = await person.form(`/chains/${(await chain.status()).id}/decide?action=abandon`);

  for (const host of [`example.com:${port}`, `127.0.0.1.example.com:${port}`, "127.0.0.1:1"]) {
    assert.equal(await withHost(host), 403, host);
  }
  for (const origin of ["https://example.com", `http://127.0.0.1:${port + 1}`, `http://localhost:${port}`, "null"]) {
    assert.equal((await send({}, { origin })).status, 403, origin);
    assert.equal((await person.send("/", { headers: { origin } })).status, 403, origin);
  }
  const embedded = { "sec-fetch-site": "same-site", "sec-fetch-dest": "script" };
  assert.equal((await person.send("/", { headers: embedded })).status, 403);
  assert.equal((await send({ key: "" })).status, 403);
  assert.equal((await send({ reason: "x".repeat(70_000) })).status, 413);
  assert.equal((await chain.status()).state, "open");

  assert.equal((await send()).status, 303);
  assert.equal((await chain.status()).state, "abandoned");
});

Deno.test("neither the shim's token nor the model can decide or get a code", async () => {
  await using chain = await openChain();
  const { box } = chain, { port, token } = addressOf(box);

  for (const [name, input] of [["open", {}], ["decide", { action: "abandon" }]]) {
    const body = JSON.stringify({ input, cwd: box.project, env: {} }), headers = { authorization: `Bearer ${token}` };
    const { status } = await plainly(`http://127.0.0.1:${port}/operations/${name}`, { method: "POST", body, headers });
    assert.equal(status, 403, name);
  }
  assert.equal((await box.before("Bash", { command: "assay open --json" })).verdict, "deny");
  assert.equal((await chain.do("open", {})).verdict, "deny");
  assert.equal((await chain.status()).state, "open");
});

Deno.test("`assay open` starts the browser on a page of this daemon, and `--json` only prints", async () => {
  await using box = await sandbox();
  box.write({ "browser": '#!/bin/sh\necho "$1" >>"$HOME/opened"\n', "opened": "" }, box.home);
  const env = { BROWSER: join(box.home, "browser") };

  assert.deepEqual(Object.keys(await box.json(["open"], { env })), ["url"]);
  const { stdout } = await box.assay(["open", "gates"], { env });
  assert.equal(
    await until(() => readFileSync(join(box.home, "opened"), "utf8"), "it opens"),
    `${stdout.split("\n")[0]}\n`,
  );
  assert.match(stdout, /\/gates\?code=/);

  const old = new URL(await linkTo(box, "http://127.0.0.1:1/gates?verdict=ask&code=old"));
  assert.match(old.href, new RegExp(`:${addressOf(box).port}/gates\\?verdict=ask&code=\\w{48}$`));
  const unknown = await box.assay(["open", "nonsense"], { env });
  assert.deepEqual([unknown.code, unknown.stdout, /no such page.*\/chains/.test(unknown.stderr)], [2, "", true]);
  const without = await box.assay(["open"], { env: { BROWSER: "no-such-browser" } });
  assert.deepEqual([without.code, /code=/.test(without.stdout), /open the link yourself/.test(without.stderr)], [
    0,
    true,
    true,
  ]);
});
