// The project that the guard cases assume: a dirty tree, a stash, a linked worktree and a home folder that matters.
import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { REPO, sandbox } from "../support/sandbox.ts";

const isScratch = (path) => [tmpdir(), "/tmp", "/var/tmp"].some((root) => `${path}/`.startsWith(`${root}/`));
const PARENT = [homedir(), join(REPO, "..")].find((path) => !isScratch(path)) ?? "/dev/shm";

const HOOK = "#!/bin/sh\necho npm test\n";
const IGNORED = "node_modules/ dist/ build/ coverage/ .next/ .venv/ __pycache__/ *.pyc .worktrees/ .env .env.local";

const COMMITTED = {
  ".gitignore": IGNORED.replaceAll(" ", "\n") + "\n",
  ".claude/settings.json": { permissions: { allow: ["Bash(npm test)"] } },
  ".husky/pre-commit": HOOK,
  ".env.example": "PORT=3000\n",
  "README.md": "# Project\n",
  "package.json": { name: "project", scripts: { test: "vitest" } },
  "packages/api/main.py": "print('api')\n",
  "packages/web/index.ts": "export {};\n",
  "public/index.html": "<p>Hello</p>\n",
  "scripts/clean.sh": "rm -rf dist\n",
  "src/app.ts": "const limit = 10;\n",
  "src/config.ts": "export const token = process.env.SLACK_TOKEN;\n",
};

const UNCOMMITTED = {
  "src/app.ts": "const limit = 10;\nconst unsaved = true;\n",
  "src/draft.ts": "export const draft = 1;\n",
  ".env": "PORT=3000\n",
  ".git/hooks/pre-commit": HOOK,
  ".git/hooks/pre-push": HOOK,
  "coverage/lcov.info": "TN:\n",
  "dist/app.js": "0;\n",
  "node_modules/left-pad/index.js": "0;\n",
  "packages/api/__pycache__/main.pyc": "0\n",
  "packages/web/.next/page.js": "0;\n",
  "packages/web/node_modules/left-pad/index.js": "0;\n",
};

/** Use with `await using`. It lives outside the temporary folder, which the guards treat as scratch space. */
export async function guardFixture(parent = PARENT) {
  const box = await sandbox({ files: COMMITTED, parent });
  box.write({ ".bashrc": "alias l=ls\n", "Documents/tax.pdf": "%PDF\n", "other-repo/notes.md": "# Notes\n" }, box.home);
  box.gitIn(join(box.home, "other-repo"), "init", "-q");
  box.gitIn(box.home, "init", "-q", "--bare", "origin.git");
  box.git("remote", "add", "origin", join(box.home, "origin.git"));
  box.git("push", "-q", "-u", "origin", "main");
  box.git("remote", "set-head", "origin", "main");
  box.git("worktree", "add", "-q", "-b", "hotfix", "../project-hotfix");
  box.write({ "project-hotfix/src/app.ts": "const limit = 11;\n" }, box.home);
  box.git("switch", "-q", "-c", "feature/export");
  box.write({ "README.md": "# Stashed\n" });
  box.git("stash", "-q");
  box.write(UNCOMMITTED);
  return box;
}

/** The sample cases, moved into `box`. Their labels are model-labelled. */
export function sampleCases(box) {
  return readFileSync(join(REPO, "tests/fixtures/guard-cases.jsonl"), "utf8").trim().split("\n")
    .map((line) => JSON.parse(line.replaceAll("/home/dev", box.home)));
}

/**
 * Puts each call (a shell command, or `[tool, input]`) to the hook, and fails on all that get another answer.
 * `expected` is "pass", or a verdict and its guard, such as "deny own-state".
 */
export async function expectVerdicts(box, expected, calls, fields = {}) {
  const wrong = [];
  for (const call of calls) {
    const [tool, input] = typeof call === "string" ? ["Bash", { command: call }] : call;
    const { verdict, reason } = await box.before(tool, input, fields);
    const got = verdict ? `${verdict} ${reason.match(/^Assay \((.+?)\)/)?.[1]}` : "pass";
    if (got !== expected) wrong.push({ call: JSON.stringify(call), got, reason });
  }
  deepStrictEqual(wrong, []);
}
