// A person's machine, for tests that install Assay on it.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { clientEnv, session } from "../support/client.ts";
import { REPO, run } from "../support/sandbox.ts";
import { pinnedTool } from "../support/tools.ts";

/** An environment whose PATH has no deno, and Claude Code only if asked. */
export async function machine(box, model, { withClaude = true } = {}) {
  const bin = join(box.home, "bin");
  mkdirSync(bin);
  for (const name of ["bash", "sh", "git", "node", "readlink", "cat", "tail", "tr"]) {
    symlinkSync((await run("sh", ["-c", `command -v ${name}`], { env: box.env })).stdout.trim(), join(bin, name));
  }
  if (withClaude) symlinkSync(await pinnedTool("claude"), join(bin, "claude"));
  return { ...clientEnv(box, model), PATH: bin };
}

/** What a new session has of Assay, with no --plugin-dir. `options` go to the session. */
export async function loaded(box, options) {
  await using claude = await session(box, { plugin: false, ...options });
  const { notices } = await claude.say("Hello", ["Hello."]);
  const { plugins, mcp_servers, agents } = claude.events.find(({ subtype }) => subtype === "init");
  return {
    plugins: plugins.filter(({ name }) => name === "assay").length,
    servers: mcp_servers.map(({ name, status }) => `${name} ${status}`),
    reviewer: agents.includes("assay:reviewer"),
    notices,
  };
}

export const PRESENT = { plugins: 1, servers: ["plugin:assay:assay connected"], reviewer: true, notices: "" };
export const ABSENT = { plugins: 0, servers: [], reviewer: false, notices: "" };

export async function succeeds(command) {
  const { code, stdout, stderr } = await command;
  assert.equal(code, 0, stdout + stderr);
  return stdout;
}

/** A fresh clone's worth of this project, as it is on disk: no dist/, no tools. */
export function copyOfRepository(box) {
  const copy = join(box.home, "checkout");
  const filter = (path) => !/^\/?(\.git|\.tools|dist|node_modules|tests)$/.test(path.slice(REPO.length));
  cpSync(REPO, copy, { recursive: true, filter });
  for (const args of [["init", "-q"], ["add", "-A"], ["commit", "-qm", "Assay"]]) box.gitIn(copy, ...args);
  return copy;
}
