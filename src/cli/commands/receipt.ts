import { relative } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import type { Receipt } from "../../chain/receipt/format.ts";
import { Refusal, UsageError } from "../../core/errors.ts";
import { printable } from "../../core/text.ts";
import type { Outcome } from "../../daemon/operation.ts";
import { defaultRemote, hasNotes, NOTES_REF, pushNotes, tryFetchNotes } from "../../git/notes.ts";
import { findWorktree, type Worktree } from "../../git/worktree.ts";
import { ask, type OutputOptions, print, reportingCommand } from "../output.ts";

interface VerifyOptions extends OutputOptions {
  run?: boolean;
  command?: string[];
  remote?: string;
  fetch: boolean;
  allowWaived?: boolean;
  timeout: number;
}

function here(): Worktree {
  const worktree = findWorktree(Deno.cwd());
  if (!worktree) throw new UsageError("This folder is in no git repository, and receipts are kept in git.");
  return worktree;
}

async function showReceipt(name: string | undefined): Promise<Outcome> {
  const { root } = here(), ofChain = name === undefined ? await ask("receipt", {}) : undefined;
  if (ofChain?.data) return ofChain;
  const { resolveCommit, storedReceipt } = await import("../../chain/receipt/store.ts");
  const { renderReceipt } = await import("../../chain/receipt/markdown.ts");
  const { commit, tree } = await resolveCommit(root, name ?? "HEAD"), local = await storedReceipt(root, tree);
  const warning = local ? undefined : await tryFetchNotes(root), data = local ?? await storedReceipt(root, tree);
  if (data) return { data, text: renderReceipt(data) };
  const noChain = ofChain ? "This branch has no chain, and commit" : "Commit";
  throw new Refusal(
    `${noChain} ${commit.slice(0, 12)} has no receipt. ${warning ?? "A chain leaves one once it is proven."}`,
  );
}

/** Git runs in this process, where the person's credentials are. */
async function pushReceipts(named: string | true): Promise<Outcome> {
  const { root } = here(), remote = named === true ? await defaultRemote(root, "push") : named;
  if (!remote) throw new Refusal("This repository has no remote. Add one, or name a URL: assay receipt --push URL.");
  if (!await hasNotes(root)) throw new Refusal("There is no receipt to push. A chain leaves one once it is proven.");
  await pushNotes(root, remote);
  const { redact } = await import("../../secrets/redact.ts"), shown = redact(remote);
  return { data: { pushed: NOTES_REF, remote: shown }, text: `Pushed ${NOTES_REF} to ${shown}.` };
}

async function confirmAtTerminal({ commands: records, plan: { folder, app, suite, suiteInCi } }: Receipt) {
  const { commandsIn } = await import("../../runner/app/recipe.ts");
  const { showCommand } = await import("../../chain/plan.ts");
  const commands = records.filter(({ command, result }) => result !== "not run" || suiteInCi && command === suite)
    .map(({ command }) => command).concat(commandsIn(app));
  if (commands.length === 0) return { commands, folder };
  const list = `The receipt's commands, to be run in ${printable(folder) || "."}/ with your rights:\n` +
    commands.map((command) => `  ${showCommand(command)}`).join("\n");
  if (!Deno.stdin.isTerminal()) {
    throw new UsageError(`${list}\nNothing was run. Without a terminal, confirm each with --command 'COMMAND'.`);
  }
  console.error("%s", list);
  if (!confirm("Run them?")) throw new Refusal("Nothing was run, so the results are not verified.");
  return { commands, folder };
}

async function verifyCommit(commit: string, options: VerifyOptions): Promise<Outcome> {
  const { describeVerification, verify } = await import("../../chain/receipt/verify.ts");
  const worktree = here(), { command: commands, remote, fetch, allowWaived = false } = options;
  const folder = relative(worktree.root, Deno.realPathSync(Deno.cwd()));
  const run = {
    timeoutMs: options.timeout * 1000,
    confirm: commands ? () => ({ commands, folder }) : confirmAtTerminal,
    onStart: (command: string) => console.error("Running %s", printable(command)),
  };
  const data = await verify(worktree, {
    commit,
    remote,
    fetch,
    allowWaived,
    run: options.run || commands ? run : undefined,
  });
  return { data, text: describeVerification(data), failed: !data.verified };
}

function seconds(value: string): number {
  if (Number(value) > 0) return Number(value);
  throw new InvalidArgumentError("Give a number of seconds above 0.");
}

export function addReceiptCommands(program: Command): void {
  reportingCommand(program, "receipt [commit]", "print what was proven, and how: for this branch's chain, or a commit")
    .option("--push [remote]", "share the receipts instead, by pushing refs/notes/assay")
    .action(async (commit: string | undefined, options: OutputOptions & { push?: string | true }) => {
      if (options.push && commit) throw new UsageError("--push sends every receipt, so it takes no commit.");
      print(await (options.push ? pushReceipts(options.push) : showReceipt(commit)), options);
    });
  reportingCommand(program, "verify [commit]", "check a commit against its receipt; needs no daemon")
    .option("--run", "run the receipt's commands again, once you have confirmed them")
    .option(
      "--command <command>",
      "confirm this command for --run; others are not run (repeatable)",
      (command: string, earlier: string[] = []) => [...earlier, command.trim()],
    )
    .option("--allow-waived", "accept a chain that rests on a person's waivers")
    .option("--remote <remote>", "where to fetch receipts from")
    .option("--no-fetch", "use only the receipts that are here")
    .option("--timeout <seconds>", "the limit for each command", seconds, 1800)
    .action(async (commit = "HEAD", options: VerifyOptions) => print(await verifyCommit(commit, options), options));
}
