import type { Command } from "commander";
import { examples } from "./output.ts";

const FIRST_STEPS = `
First steps:
  assay install      then, in Claude Code: /assay:build <what you want>
  assay status       where this worktree's chain stands
  assay doctor       whether Assay is really on
  assay help NAME    a command's options and examples

Exit codes: 0 fine, 1 a negative verdict or a failure, 2 wrong usage.`;

/** What may follow each command's name. */
const EXAMPLES: Record<string, string[]> = {
  "status": ["", "--json | jq -r .chain.state"],
  "decide": ['waive suite --reason "Needs a GPU"', "extend 1", "pause"],
  "journal": ["", "fd170827"],
  "ledger": ["--limit 10"],
  "receipt": ["", "HEAD~2", "--push"],
  "verify": ["", "origin/main --run", "--command 'npm test'"],
  "export": ["site", "public/board --no-fetch"],
  "explain": ["'git reset --hard'"],
  "log": ["-n 5", "--guard secrets"],
  "off": ['--reason "Rewriting history"', "--everywhere", "lost-work"],
  "on": ["", "sibling-checkout"],
  "scan": ["", "src .env.example", "--staged"],
  "allow": ['3f9a1c0b7d2e --reason "A test fixture"'],
  "undo": ["", "last", "last src/parser.ts"],
  "journey": ['add "First export" --type critical --step "csv-export: Click Export: A file is saved"', "list"],
  "product": ["show", 'edit --name "Shop" --tier free --tier pro'],
  "release": ["check", "check csv-export"],
  "goal": ['set "Faster search" --criterion "Answers within a second"', "list"],
  "pulse": ["on", "--feature csv-export"],
  "work": ["csv-export --suite 'npm test' --setup 'npm ci'", "list", 'retry csv-export --answer "Use semicolons"'],
  "trail": ["list --live", "search rate limiter"],
  "trail list": ["--live", "--repo --days 7"],
  "trail show": ["fix-login"],
  "trail search": ["rate limiter --repo"],
  "trail file": ["src/auth"],
  "trail lineage": ["3fa85f64"],
  "trail handoff": ["3fa85f64"],
  "trail takeover": ["3fa85f64", "fix-login --worktree"],
  "trail release": ["3fa85f64 --dry-run"],
  "trail label": ["3fa85f64 login bug"],
  "trail forget": ["3fa85f64"],
  "install": ["", "--scope local", "--dir /tmp/assay-plugin"],
  "uninstall": ["", "--purge"],
  "doctor": ["", "--json | jq -e .healthy"],
  "stop": [""],
  "config": ["", "--json | jq .config.rules"],
  "config trust": ['--reason "Read it with the team"'],
  "config propose": ["", "--write"],
  "completion": [
    "bash > ~/.local/share/bash-completion/completions/assay",
    'zsh > "${fpath[1]}/_assay"',
    "fish > ~/.config/fish/completions/assay.fish",
  ],
};

function addTo(command: Command, path: string): void {
  const lines = EXAMPLES[path]?.map((rest) => `assay ${path} ${rest}`.trimEnd());
  if (lines) examples(command, ...lines);
  for (const subcommand of command.commands) addTo(subcommand, `${path} ${subcommand.name()}`);
}

export function addExamples(program: Command): void {
  program.addHelpText("after", FIRST_STEPS);
  for (const command of program.commands) addTo(command, command.name());
}
