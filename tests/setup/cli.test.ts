import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { generatedFiles } from "../../scripts/generate.ts";
import { SETTINGS } from "../../src/config/config.ts";
import { QUICK_COMMANDS } from "../../src/core/self.ts";
import { until, untilGone } from "../support/daemon.ts";
import { ASSAY, REPO, run, sandbox } from "../support/sandbox.ts";
import { lacks } from "../support/tools.ts";
import { succeeds } from "./machine.ts";

Deno.test("the generated files are current, and every setting is described", async () => {
  for (const [key, { schema }] of SETTINGS) assert.ok(schema.description, `${key} needs .describe("…")`);
  for (const [path, text] of await generatedFiles()) {
    assert.ok(readFileSync(join(REPO, path), "utf8") === text, `${path} is out of date. Run: deno task generate`);
  }
});

Deno.test("a quick command loads no heavy module, and prints what the whole program prints", async () => {
  const modules = new Set(readFileSync(join(REPO, "dist/assay.quick.js"), "utf8").match(/(?<=")node:[\w/]+/g));
  assert.deepEqual([...modules].sort(), ["node:path", "node:timers/promises", "node:url"]);

  await using box = await sandbox({ files: { ".assay/config.json": { unknown: 1 } } });
  await box.hook("SessionStart", { source: "startup" });
  const calls = [...QUICK_COMMANDS, "trail search two words"].flatMap((words) => [words, `${words} --json`]).map((
    words,
  ) => words.split(" "));
  const answers = () =>
    Promise.all(calls.map(async (args) => {
      const answer = await run(join(box.plugin, "assay"), args, { env: box.env, cwd: box.project });
      return { ...answer, stdout: answer.stdout.replace(/"memoryBytes": \d+|just now|\d+ min ago/g, "") };
    }));
  const quick = await answers();
  Deno.removeSync(join(box.plugin, "assay.quick.js"));
  assert.deepEqual(await answers(), quick);
});

const offered = async (box, ...words) =>
  (await succeeds(box.assay(["complete", "--", ...words]))).split("\n").filter(Boolean).map((line) =>
    line.split("\t")[0]
  );

Deno.test("completion offers commands, options and choices, and nothing hidden", async () => {
  await using box = await sandbox();
  assert.deepEqual(await offered(box, "comp"), ["completion"]);
  assert.deepEqual(await offered(box, "help", "doc"), ["doctor"]);
  assert.deepEqual(await offered(box, "trail", "ta"), ["takeover"]);
  assert.deepEqual(await offered(box, "install", "--"), ["--json", "--scope", "--dir", "--help"]);
  assert.deepEqual(await offered(box, "install", "--json", "--scope", ""), ["user", "project", "local"]);
  assert.deepEqual(await offered(box, "decide", "--reason", "waive", "wa"), ["waive"]);
  for (const words of [["decide", "waive", ""], ["scan", ""], ["install", "--dir", ""], ["nonsense", ""]]) {
    assert.deepEqual(await offered(box, ...words), []);
  }
});

Deno.test("every command's help has examples, which use only its own options", async () => {
  await using box = await sandbox();
  const names = (await offered(box, "")).filter((name) => name !== "help");
  assert.ok(names.length > 15);
  for (const name of names) {
    const [usage, examples] = (await succeeds(box.assay([name, "--help"]))).split("\nExamples:\n");
    assert.ok(examples, `${name} needs an entry in src/cli/examples.ts`);
    if (usage.includes("\nCommands:")) continue;
    for (const [option] of examples.replace(/ [|>] .*/g, "").matchAll(/(?<= )--?[a-z-]+(?![^\n'"]*['"]\n)/g)) {
      assert.ok(usage.includes(option), `${name} has no ${option}`);
    }
  }
});

/** A terminal of its own that runs `command`, with `assay` on PATH. */
function screenOf(box, command, more = {}) {
  const bin = join(box.home, crypto.randomUUID());
  mkdirSync(bin);
  symlinkSync(ASSAY, join(bin, "assay"));
  const env = { ...box.env, PATH: `${bin}:${box.env.PATH}`, LANG: "C.UTF-8", ...more };
  const tmux = (...args) =>
    execFileSync("tmux", ["-u", "-S", join(bin, "tmux"), "-f", "/dev/null", ...args], { env, encoding: "utf8" });
  const pid = Number(
    tmux("new-session", "-dPF", "#{pane_pid}", "-x", "200", "-y", "100", "-c", box.project, ...command),
  );
  const text = (...flags) => tmux("capture-pane", "-pJ", ...flags);
  return {
    text,
    type: (...keys) => tmux("send-keys", ...keys),
    shows: (pattern) => until(() => pattern.test(text()), () => `the terminal shows ${pattern}:\n${text()}`),
    [Symbol.asyncDispose]: () => (tmux("kill-server"), untilGone(pid)),
  };
}

const SHELLS = {
  bash: [["bash", "--rcfile", "../rc"], 'eval "$(assay completion bash)"; PS1="ready> "'],
  zsh: [["zsh", "-d"], 'autoload -U compinit; compinit -u; source <(assay completion zsh); PS1="ready> "'],
  fish: [
    ["fish", "--no-config", "-C", "source ../rc"],
    "assay completion fish | source; set fish_autosuggestion_enabled 0; function fish_prompt; echo 'ready> '; end",
  ],
};

for (const [shell, [command, rc]] of Object.entries(SHELLS)) {
  const ignore = lacks("tmux", "-V") || lacks(shell, "--version");
  Deno.test(`Tab completes commands, options, choices and files in ${shell}`, { ignore }, async () => {
    await using box = await sandbox();
    box.write({ "rc": rc, ".zshrc": rc }, box.home);
    // Without these, fish reads every manual page in the background.
    for (const base of [".local/share", ".cache"]) {
      box.write({ "fish/generated_completions/none": "" }, join(box.home, base));
    }
    await using screen = screenOf(box, command);
    await screen.shows(/ready>/);
    for (
      const [typed, whole] of [
        ["trail takeo", /trail takeover/],
        ["uninstall --pu", /uninstall --purge/],
        ["install --scope lo", /--scope local/],
        ["scan READ", /scan README\.md/],
      ]
    ) {
      screen.type("C-u", `assay ${typed}`, "Tab");
      await screen.shows(whole);
    }
  });
}

Deno.test("doctor colours a terminal, unless NO_COLOR is set", { ignore: lacks("tmux", "-V") }, async () => {
  await using box = await sandbox();
  for (const NO_COLOR of ["", "1"]) {
    await using screen = screenOf(box, ["sh", "-c", "assay doctor; read _"], { NO_COLOR });
    await screen.shows(/\d problems?/);
    assert.equal(screen.text("-e").includes("\x1b[31m"), !NO_COLOR);
  }
  assert.ok(!(await box.assay(["doctor"], { env: { NO_COLOR: "" } })).stdout.includes("\x1b"));
});
