import { type Command, InvalidArgumentError, Option } from "commander";
import { Refusal } from "../../core/errors.ts";
import { printable } from "../../core/text.ts";
import { STATES } from "../../trail/facts.ts";
import { ask, type OutputOptions, perform, reportingCommand } from "../output.ts";

const ASKING = ["takeover", "release", "forget"];
const SESSION = "id prefix, label, branch, pull request, worktree or title";

type Options = OutputOptions & {
  repo?: string | true;
  worktree?: string | true;
  reason?: string;
  all?: true;
  yes?: true;
};

function positive(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError("Give a number above 0.");
  return Number(text);
}

/** A selector may fit another session than was meant, or a busy one, so the person sees which before it happens. */
async function confirmAtTerminal(input: object): Promise<void> {
  const { text: question } = await ask("trail-command", { ...input, preview: true });
  if (!question) return;
  console.error("%s", printable(question));
  if (!confirm("Go on?")) throw new Refusal("Nothing was changed.");
}

async function send(action: string, fields: { session?: string; text?: string }, options: Options): Promise<void> {
  const { json: _, reason, repo, worktree, all, yes, ...rest } = options;
  const places = { repo: repo === true ? "." : repo, worktree: worktree === true ? "new" : worktree };
  const input = { action, text: reason, ...all && { limit: Number.MAX_SAFE_INTEGER }, ...rest, ...places, ...fields };
  if (ASKING.includes(action) && !yes && Deno.stdin.isTerminal()) await confirmAtTerminal(input);
  await perform("trail-command", input, options);
}

function withFilters(command: Command): Command {
  return command
    .option("--repo [folder]", "only this repository, with all its worktrees")
    .option("--days <days>", "only sessions active in the last days", positive)
    .addOption(new Option("--state <state>", "only sessions in this state").choices(STATES))
    .option("--live", "only sessions that are running")
    .option("--limited", "only sessions that hit a usage limit")
    .option("--limit <count>", "show this many (default: 20)", (text) => Math.ceil(positive(text)))
    .option("--all", "show every one");
}

export function addTrailCommands(program: Command): void {
  const trail = program.command("trail").description("find, trace and take over Claude Code sessions");
  const about = (action: string, description: string, argument = "[session]", help = SESSION) =>
    reportingCommand(trail, action, description).argument(argument, help)
      .action((session, options) => send(action, { session }, options));

  withFilters(reportingCommand(trail, "list", "list sessions, those waiting for you first"))
    .action((options) => send("list", {}, options));
  about("show", "what a session did, and whether it is busy");
  withFilters(reportingCommand(trail, "search <text...>", "search prompts and replies"))
    // A query may well be the name of an option.
    .allowUnknownOption()
    .action((words: string[], options) => send("search", { text: words.join(" ") }, options));
  withFilters(reportingCommand(trail, "file <path>", "the sessions that changed a file, or anything in a folder"))
    .action((text, options) => send("file", { text }, options));
  about("lineage", "draw where a session came from and where it went");
  about("handoff", "a brief for the session that goes on");
  about("takeover", "move a session's work and chain to another", "[session]", `${SESSION}, or a chain's id`)
    .option("--worktree [folder]", "go on in this worktree, or in a new one, with the uncommitted work")
    .option("--to <session>", "the session that takes over (default: the next to start there)")
    .option("--reason <text>", "why, for the ledger");
  about(
    "release",
    "free a session's chain, and say whether it can be archived",
    "[session]",
    `${SESSION}, or a chain's id`,
  )
    .option("--dry-run", "only say whether it can be archived")
    .option("--reason <text>", "why, for the ledger");
  reportingCommand(trail, "label <session> [label...]", "name a session; without a label, remove its name")
    .option("--account", "name the session's account instead; a config directory may stand for the session")
    .action((session, words: string[], options) => send("label", { session, text: words.join(" ") }, options));
  about("forget", "remove a session from the trail for good", "<session>");
  for (const command of trail.commands) {
    if (ASKING.includes(command.name())) command.option("-y, --yes", "do not ask first at a terminal");
  }

  trail.command("serve-queries", { hidden: true })
    .action(async () => await (await import("../../daemon/trail/query-process.ts")).serveQueries());
  trail.command("index-files", { hidden: true })
    .action(async () => await (await import("../../daemon/trail/bulk.ts")).runBulkIndexer());
}
