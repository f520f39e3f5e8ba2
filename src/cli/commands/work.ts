import type { Command } from "commander";
import { Refusal, UsageError } from "../../core/errors.ts";
import { printable } from "../../core/text.ts";
import { ask, type OutputOptions, perform, print, reportingCommand } from "../output.ts";

interface WorkOptions extends OutputOptions {
  check?: string[];
  yes?: boolean;
  detach?: boolean;
}

const DETACH = ["--detach", "return at once, instead of following it to its end"] as const;
const SETUP = ["--setup <command>", "what a fresh worktree needs first, such as 'npm ci'"] as const;
const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
const ALLOW = [
  "--allow <rule>",
  "a permission rule for the worker, such as 'Bash(npm run *)' (repeatable)",
  collect,
] as const;

async function enqueue(operation: string, input: object, options: WorkOptions): Promise<void> {
  const queued = await ask(operation, input), { feature: key } = queued.data as { feature: string };
  print(options.detach ? queued : await ask("work-show", { key, follow: true }), options);
}

async function order(key: string, options: WorkOptions): Promise<void> {
  const input = { ...options, key, checks: options.check }, { text: approved } = await ask("work", input);
  console.error("%s\n", printable(approved));
  if (!options.yes && !Deno.stdin.isTerminal()) {
    throw new UsageError("Nothing was ordered. Without a terminal, approve the plan above with --yes.");
  }
  if (!options.yes && !confirm("Order this?")) throw new Refusal("Nothing was ordered.");
  await enqueue("work", { ...input, approved }, options);
}

export function addWorkCommands(program: Command): void {
  const work = program.command("work").description("have a headless Claude Code take a feature to a pull request");
  reportingCommand(work, "order <key>", "approve a feature's plan and queue it; `assay work KEY` does the same", true)
    .option("--suite <command>", "the project's test command; by default that of the last chain here")
    .option("--check <command>", "the check of the next criterion; by default the suite (repeatable)", collect)
    .option(...SETUP)
    .option(...ALLOW)
    .option("--base <branch>", "where the work starts, and where its pull request goes")
    .option("--minutes <count>", "the time budget of each attempt")
    .option("--turns <count>", "the turn budget of each attempt")
    .option("--yes", "approve the plan that is printed, without being asked")
    .option(...DETACH)
    .action(order);
  reportingCommand(work, "list", "list this repository's work orders")
    .action((options) => perform("work-list", {}, options));
  reportingCommand(work, "show <key>", "show an order's stages, and its question or pull request")
    .option("--follow", "wait until it is ready or blocked")
    .action((key, options) => perform("work-show", { key, follow: options.follow }, options));
  reportingCommand(work, "retry <key>", "go on with a blocked or cancelled order, on the same branch")
    .option("--answer <text>", "your answer to its question")
    .option(...SETUP)
    .option(...ALLOW)
    .option(...DETACH)
    .action((key, options) => enqueue("work-retry", { ...options, key }, options));
  reportingCommand(work, "cancel <key>", "stop an order, and keep its work")
    .action((key, options) => perform("work-cancel", { key }, options));
}
