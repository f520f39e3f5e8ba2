import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findTestChanges } from "../../src/chain/integrity/test-changes.ts";

/** An edit: replaces `from`, which must be there. */
export const swap = (from, to) => (text) => {
  const edited = text.replace(from, () => to);
  assert.notEqual(edited, text, `${from} is not in the file`);
  return edited;
};
export const append = (more) => (text) => text + more;

const textOf = (body) => typeof body === "string" ? body : JSON.stringify(body, null, 2);

/** The findings for `edits` to `files` in a real repository. An edit is new content, a function of the old, or null. */
export async function changesFor(files, edits, commands, folder = "") {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "assay-integrity-")));
  const edited = Object.entries(edits).map((
    [path, edit],
  ) => [path, edit instanceof Function ? edit(textOf(files[path])) : edit]);
  const commit = (branch, entries) =>
    `commit refs/heads/${branch}\ncommitter T <t@example.com> 0 +0000\ndata 0\n` +
    Object.entries(entries).filter(([, body]) => body !== null).map(([path, body]) =>
      `M 100644 inline ${path}\ndata ${Buffer.byteLength(textOf(body))}\n${textOf(body)}\n`
    ).join("");
  try {
    execFileSync("git", ["init", "-q", "--template=", root]);
    const input = commit("base", files) + commit("now", { ...files, ...Object.fromEntries(edited) });
    execFileSync("git", ["fast-import", "--quiet"], { cwd: root, input });
    return await findTestChanges({ root, folder, baseTree: "base", tree: "now", commands: [commands].flat() });
  } finally {
    rmSync(root, { recursive: true });
  }
}

/** Declares tests of edits to one project. */
export function project(label, files, suite) {
  return {
    passes: (name, edits, commands = suite) =>
      Deno.test(`${label}: ${name} passes`, async () => assert.deepEqual(await changesFor(files, edits, commands), [])),
    /** `expected` is matched against "kind path detail" of the one finding. */
    flags: (name, edits, expected, commands = suite) =>
      Deno.test(`${label}: ${name} is found`, async () => {
        const changes = await changesFor(files, edits, commands);
        assert.equal(changes.length, 1, JSON.stringify(changes, null, 1));
        const [{ kind, path, detail, withholdsRun }] = changes;
        assert.match(`${kind} ${path} ${detail}`, expected);
        assert.equal(withholdsRun, kind === "script" || kind === "config");
      }),
  };
}
