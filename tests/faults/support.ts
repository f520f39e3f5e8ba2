import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { shellQuote } from "../../src/core/text.ts";
import { QUICK, session } from "../support/chain.ts";
import { until } from "../support/daemon.ts";
import { REPO, run, sandbox } from "../support/sandbox.ts";

/** For tests that are not about the shim's deadline: a busy machine must not look like a hung daemon. */
const PATIENT = { ASSAY_HOOK_DEADLINE: "90" };

export const databaseOf = (box) => join(box.state, "assay.db");

export function rows(path, sql) {
  using database = new DatabaseSync(path, { readOnly: true, timeout: 30_000 });
  return database.prepare(sql).all().map((row) => ({ ...row }));
}

export const factsOf = (box) => rows(databaseOf(box), "SELECT chain, body FROM facts ORDER BY id");

/** The guards still decide, and no prompt or Stop is blocked. Returns all that the person was told. */
export async function assertUsable(box, session_id = crypto.randomUUID()) {
  const fields = { session_id }, prompt = await box.hook("UserPromptSubmit", { prompt: "Go on", ...fields });
  const harmless = await box.before("Bash", { command: "ls" }, fields);
  // The command is only text for the hook.
  const forbidden = await box.before("Bash", { command: "assay uninstall" }, fields);
  const stop = await box.hook("Stop", { last_assistant_message: "Done.", background_tasks: [], ...fields });
  const replies = [prompt, harmless, forbidden, stop];
  assert.deepEqual(replies.map(({ verdict }) => verdict), [undefined, undefined, "deny", undefined], harmless.reason);
  assert.equal(stop.context, undefined);
  return replies.map(({ notice }) => notice).filter(Boolean).join("\n");
}

/** From here on, the sandbox's shim, MCP server and command line all start behind `prefix`, such as `prlimit …`. */
export function startBehind(box, prefix) {
  const real = join(box.home, "real-plugin");
  renameSync(box.plugin, real);
  for (const name of ["assay", "hooks/shim.sh"]) {
    const command = [...prefix, join(real, name)].map(shellQuote).join(" ");
    box.write({ [name]: `#!/bin/sh\nexec ${command} "$@"\n` }, box.plugin);
  }
  useExecutable(box, join(box.plugin, "assay"));
}

/** Gives the sandbox an Assay that claims to have been built `seconds` later, and that runs `first` first. */
export async function installVersion(box, seconds, first = "") {
  const code = readFileSync(join(REPO, "dist/assay"), "utf8")
    .replace(/(?<=globalThis.assayBuiltAt=)\d+/g, (at) => Number(at) + seconds)
    .replace(/^(?=globalThis.assayBuiltAt=)/m, () => `${first};`);
  box.write({ "other/assay": code }, box.home);
  useExecutable(box, join(box.home, "other/assay"));
  assert.equal((await box.assay(["install", "--dir", box.plugin])).code, 0);
}

function useExecutable(box, path) {
  box.assay = (args, { env, ...more } = {}) =>
    run(path, args, { cwd: box.project, ...more, env: { ...box.env, ...env } });
}

/** A sandbox whose once-only notices leave their marks in its own home. */
export async function faultBox({ env, ...options } = {}) {
  const box = await sandbox({ files: QUICK.files, ...options, env: { ...PATIENT, ...env } });
  mkdirSync(box.env.TMPDIR = join(box.home, "tmp"));
  return box;
}

/** A session that has had its plan approved and has done the work. */
export async function working(box, plan = QUICK.plan) {
  const self = await session(box), approved = await self.plan(plan);
  if (approved.isError !== false) {
    throw (await self[Symbol.asyncDispose](), new Error(approved.text ?? approved.reason));
  }
  box.write(QUICK.work);
  return self;
}

export async function assertFinishes(self) {
  const text = await self.finish();
  assert.equal((await self.status()).state, "proven", text);
}

/** A suite that runs for as long as the file `hold` is in the home folder, and says when it has begun. */
export const HELD = {
  ...QUICK.plan,
  suite: 'touch "$HOME/begun"; while test -e "$HOME/hold"; do sleep 0.05; done',
};

/** Calls `next` on a chain with that suite, and returns once the suite runs. */
export async function holdNext(box, self) {
  box.write({ hold: "" }, box.home);
  const answer = self.next();
  await until(() => existsSync(join(box.home, "begun")), "the suite runs");
  return { answer, release: () => rmSync(join(box.home, "hold")) };
}

/** Sends a hook event as the shim does, without the cost of a process. `ms` is the time spent inside the daemon. */
export async function postHook(box, { port, token }, json) {
  const client = ["", "1", box.home, "", "", box.plugin, box.env.TMPDIR ?? ""];
  const body = Buffer.from([...client, json].join("\x1f"));
  const head = `POST /hook HTTP/1.0\r\nAuthorization: Bearer ${token}\r\nContent-Length: ${body.length}\r\n\r\n`;
  using connection = await Deno.connect({ hostname: "127.0.0.1", port });
  const request = Buffer.concat([Buffer.from(head), body]), chunks = [], chunk = Buffer.allocUnsafe(2048);
  for (let sent = 0; sent < request.length;) sent += await connection.write(request.subarray(sent));
  for (let length; (length = await connection.read(chunk)) !== null;) {
    chunks.push(Buffer.from(chunk.subarray(0, length)));
  }
  const [, status, ms, text] = Buffer.concat(chunks).toString().match(/^\S+ (\d+).*?dur=([\d.]+).*?\r\n\r\n(.*)$/s);
  return { status: Number(status), ms: Number(ms), text };
}
