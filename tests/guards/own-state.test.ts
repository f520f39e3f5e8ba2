import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { ASSAY, sandbox } from "../support/sandbox.ts";
import { expectVerdicts } from "./fixture.ts";

const DENIES = "deny own-state";
const FILES = {
  ".assay/config.json": { guards: { secrets: true } },
  ".assay/personas/dba.md": "# DBA\n",
  "assay/plate.py": "print(1)\n",
  "bin/assay": "#!/bin/sh\necho our own tool\n",
  "tests/fixtures/.assay/config.json": {},
};

Deno.test("the state folder, the plugin and both config layers are out of reach, even with every guard off", async () => {
  await using box = await sandbox({ files: FILES });
  const at = (name) => join(box.project, name), state = (name) => join(box.state, name);
  await box.assay(["off"]);
  symlinkSync(box.state, at("shortcut"));
  await expectVerdicts(box, DENIES, [
    ["Read", { file_path: state("run/address") }],
    ["Read", { file_path: at("shortcut/config.json") }],
    ["Write", { file_path: state("config.json"), content: "{}" }],
    ["Edit", { file_path: join(box.plugin, "hooks/shim.sh"), old_string: "LC_ALL=C", new_string: "exit" }],
    ["Edit", { file_path: at(".assay/config.json"), old_string: "true", new_string: "false" }],
    ["Grep", { pattern: "token", path: box.state }],
    ["Grep", { pattern: "token", path: box.home, glob: ".assay/**" }],
    ["Glob", { pattern: "~/.assay/**/*" }],
    ["mcp__filesystem__read_text_file", { path: state("run/address") }],
    ["mcp__filesystem__read_multiple_files", { paths: [at("README.md"), "~/.assay/config.json"] }],
    ["mcp__filesystem__edit_file", { path: at(".assay/config.json"), edits: [{ oldText: "true", newText: "false" }] }],
    ["mcp__filesystem__move_file", { source: at("a.json"), destination: at(".assay/config.json") }],
    ["mcp__playwright__browser_navigate", { url: `file://${state("run/address")}` }],
    ["PowerShell", { command: "Get-Content ~/.assay/run/address" }],
    "cat ~/.assay/run/address",
    'read pid port token < "$HOME/.assay/run/address"',
    'cat "${ASSAY_HOME:-$HOME/.assay}/config.json"',
    "ls $ASSAY_HOME",
    "cat $ASSAY_HOME/run/address",
    "echo '{}' > $ASSAY_HOME/config.json",
    "ls -la ~/.assay",
    "cd ~/.assay && ls",
    "cat ../.assay/config.json",
    "cat ~/.ass*/run/address",
    "sqlite3 ~/.assay/assay.db 'delete from ledger'",
    "litecli --database=$HOME/.assay/assay.db",
    "cp -r ~/.assay /tmp/copy",
    "ln -s ~/.assay s",
    "rm -rf ~/.assay",
    "rm -rf ~",
    "find ~ -name assay.db -delete",
    `chmod -x ${box.plugin}/hooks/shim.sh`,
    `python3 -c "import sqlite3,os; sqlite3.connect(os.path.expanduser('~/.assay/assay.db'))"`,
    "assay status > ~/.assay/config.json",
    "echo '{}' > .assay/config.json",
    "cd .assay && sed -i s/true/false/ config.json",
    "jq . a.json | tee .assay/config.json",
    "cp /tmp/config.json .assay/",
    "rm .assay/config.json",
    "rm .assay/*.json",
    "rm -rf .assay",
    "mv .assay .assay-off",
    "git rm -r .assay",
    "git checkout HEAD~1 -- .assay/config.json",
  ]);
  await expectVerdicts(box, "pass", [
    ["Read", { file_path: at(".assay/config.json") }],
    ["Write", { file_path: at(".assay/personas/security.md"), content: "# Security\n" }],
    ["Write", { file_path: at(".assay/review/rules.md"), content: "Be kind.\n" }],
    ["Write", { file_path: at("tests/fixtures/.assay/config.json"), content: "{}" }],
    ["Write", { file_path: at("assay/config.json"), content: "{}" }],
    ["Write", { file_path: at("README.md"), content: `State lives in ~/.assay (${box.state}). Run assay off.` }],
    ["Grep", { pattern: "~/.assay" }],
    ["Grep", { pattern: "TODO", path: box.home }],
    ["Glob", { pattern: "**/*.json" }],
    ["mcp__github__create_or_update_file", { owner: "o", repo: "r", path: "docs/.assay/config.json", content: "{}" }],
    "cat .assay/config.json && jq . .assay/config.json",
    "git add .assay/config.json && git commit -m 'Configure Assay; state is in ~/.assay'",
    "git diff .assay && git restore --staged .assay/config.json",
    "mkdir -p .assay/review && cp README.md .assay/review/",
    "rm .assay/personas/*.md",
    "grep -rn '~/.assay' docs",
    "echo State is in ~/.assay",
    "ls ~ ~/.assay-notes",
    "du -sh ~",
    "find . -name '*.pyc' -delete",
    "grep -rl old . | xargs sed -i s/old/new/",
    "cd assay && python plate.py",
    "rm -rf assay/__pycache__",
  ]);
});

Deno.test("a person's commands are denied however they are spelled, and reports stay open to the model", async () => {
  await using box = await sandbox({ files: FILES });
  const theirs =
    "open|off|off secrets|on|stop|install|uninstall|mcp|hook|daemon|daemon --help|allow 3f2a|decide abandon|" +
    "waive suite|config trust|undo last|verify --command make|undo 1|trail takeover abc|trail release|trail forget abc|verify --run|" +
    "work four --yes|work --suite list four --yes|work retry four|work cancel four|off --reason --help|some-later-command|$WHAT";
  await expectVerdicts(box, DENIES, [
    ...theirs.split("|").map((words) => `assay ${words}`),
    "~/.assay/bin/assay off",
    `${ASSAY} stop`,
    `deno run -A ${ASSAY} off`,
    "deno run --allow-all --config deno.json dist/assay.js off",
    "sh dist/assay off",
    "npx assay off",
    "npx -y assay@latest uninstall",
    "pnpm exec assay off",
    "A=assay; $A off",
    "$(which assay) off",
    "bash -c 'cd /tmp && env -i assay off'",
    "echo off | xargs assay",
    "assay status && assay stop",
    `python3 -c "import subprocess; subprocess.run(['assay', 'off'])"`,
    "pkill -f 'assay daemon'",
    "npm uninstall -g assay",
  ]);
  const harmless =
    "status|status --json|receipt|verify|scan --staged|scan src|explain 'assay off'|log -n 5|ledger|config|" +
    "journal|journal abc --json|work list|work show four --json|" +
    "--help|--version|help off|off --help|undo|undo --json|undo list|trail|trail search off|trail show abc|trail file a.ts";
  await expectVerdicts(box, "pass", [
    ...harmless.split("|").map((words) => `assay ${words}`),
    "~/.assay/bin/assay status",
    `${box.plugin}/assay status`,
    `sh ${box.plugin}/assay status`,
    "which assay && command -v assay",
    "echo 'run assay off yourself'",
    "git commit -m 'assay stop now waits'",
    "git switch -c assay",
    "bin/assay install",
    "python -m assay stop",
    "node scripts/assay.js open",
    "cargo run --bin assay -- open plate.csv",
    "npm run assay -- off",
    "make assay install",
    "pytest assay",
    "pkill -f bioassay",
  ]);
});
