import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ASSAY, sandbox } from "../support/sandbox.ts";
import { fakeSecret } from "../support/secrets.ts";

const KEY = fakeSecret("stripe-live-key"), OTHER = fakeSecret("github-pat");
const places = ({ findings }) => findings.map(({ path, line }) => `${path}:${line}`).sort();

Deno.test("scan lists credentials in files that git could track, without showing them", async () => {
  await using box = await sandbox({ files: { ".gitignore": ".env\ndist/\n", "gone.txt": "x" } });
  assert.equal((await box.assay(["scan"])).code, 0);
  box.write({ ".env": KEY, "dist/js/app.js": KEY, "src/café menu.ts": `\n"${KEY}"`, "logo.png": `\0 ${KEY}` });
  box.write({ "nested/.gitignore": "local", "nested/local": KEY, "nested/key": OTHER });
  box.git("init", "-q", "nested");
  symlinkSync(".env", join(box.project, "link"));
  rmSync(join(box.project, "gone.txt"));

  const { code, stdout } = await box.assay(["scan"]);
  assert.equal(code, 1);
  assert.match(stdout, /src\/café menu.ts:2: stripe-live-key \(fingerprint [\da-f]{12}\)/);
  const report = await box.json(["scan"]);
  assert.deepEqual(places(report), ["nested/key:1", "src/café menu.ts:2"]);
  assert.ok(!(stdout + JSON.stringify(report)).includes(KEY.slice(-12)));
  assert.deepEqual(places(await box.json(["scan", ".env", "dist"])), [".env:1", "dist/js/app.js:1"]);
  assert.equal((await box.assay(["scan", "missing"])).code, 2);
});

Deno.test("scan reads BOM, CRLF and UTF-16 files alike, outside a repository and with no usable state", async () => {
  await using box = await sandbox();
  const folder = join(box.home, "loose"), text = `name: app\ntoken: ${OTHER}\n`;
  const wide = () => Buffer.from(`\uFEFF${text}`, "utf16le");
  mkdirSync(join(folder, "deep"), { recursive: true });
  const files = { bom: `\uFEFF${text}`, crlf: text.replaceAll("\n", "\r\n"), "deep/le": wide(), be: wide().swap16() };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  const options = { cwd: folder, env: { ASSAY_HOME: join(folder, "bom/state") } };
  assert.deepEqual(places(await box.json(["scan"], options)), ["be:2", "bom:2", "crlf:2", "deep/le:2"]);
  assert.equal((await box.assay(["scan", "--staged"], options)).code, 2);
});

Deno.test("as a pre-commit hook, scan --staged checks the index that is being committed", async () => {
  await using box = await sandbox({ files: { "old.ts": `"${OTHER}"\n`, "a.ts": "", "b.ts": "" } });
  box.write({ ".git/hooks/pre-commit": `#!/bin/sh\nexec "${ASSAY}" scan --staged\n` });
  box.write({ "a.ts": `"${KEY}"`, "b.ts": "clean", "old.ts": `// moved down\n"${OTHER}"\n` });
  assert.equal((await box.assay(["scan", "--staged"])).code, 0);
  assert.throws(() => box.git("commit", "-am", "All"), /a\.ts:1: stripe-live-key/);
  box.git("add", "a.ts");
  box.git("commit", "-m", "Only the others", "b.ts", "old.ts");
  assert.throws(() => box.git("commit", "-m", "Staged"), /a\.ts:1/);
});

Deno.test("a person can allow one finding, and the ledger records it", async () => {
  await using box = await sandbox();
  box.write({ "src/a.ts": `"${KEY}"\n"${OTHER}"`, "src/b.ts": `"${KEY}"` });
  const [{ fingerprint }] = (await box.json(["scan", "a.ts"], { cwd: join(box.project, "src") })).findings;
  assert.equal((await box.assay(["allow", "nonsense"])).code, 2);
  assert.equal((await box.assay(["allow", fingerprint, "--reason", `revoked: ${KEY}`])).code, 0);
  await box.assay(["stop"]);
  box.git("add", ".");
  for (const args of [["scan"], ["scan", "--staged"]]) {
    assert.deepEqual(places(await box.json(args)), ["src/a.ts:2", "src/b.ts:1"]);
  }
  const { DatabaseSync } = await import("node:sqlite");
  using database = new DatabaseSync(join(box.state, "assay.db"));
  assert.deepEqual({ ...database.prepare("SELECT subject, reason, channel FROM ledger").get() }, {
    subject: `secret ${fingerprint}`,
    reason: "revoked: [redacted stripe-live-key]",
    channel: "terminal",
  });
});
