import { Argument, type Command } from "commander";
import { DECISION_ACTIONS } from "../../chain/decision-actions.ts";
import { perform, reportingCommand, USUAL_LIMITS } from "../output.ts";
import { showStatus } from "../status.ts";

export function addChainCommands(program: Command): void {
  reportingCommand(program, "status", "show this worktree's chain and the daemon").action(showStatus);

  const actions = Object.entries(DECISION_ACTIONS).map(([action, does]) => `  ${action.padEnd(10)} ${does}`);
  reportingCommand(program, "decide", "waive, accept, extend, pause or abandon, as a person")
    .addArgument(new Argument("<action>").choices(Object.keys(DECISION_ACTIONS)))
    .argument("[target]", "an obligation's or finding's id; for extend, how many rounds")
    .option("--reason <text>", "why, for the ledger")
    .option("--repository", "waive a base that cannot be run for every chain in this repository")
    .addHelpText("after", `\nActions:\n${actions.join("\n")}`)
    .action((action, target, options) =>
      perform("decide", { action, target, reason: options.reason, repository: options.repository }, options)
    );

  reportingCommand(program, "journal [chain]", "print all that was said and done in a chain, word for word")
    .action((chain, options) => perform("journal", { chain }, options));

  reportingCommand(program, "ledger", "list every waiver, pause and release")
    .option("--limit <count>", "how many of the latest", USUAL_LIMITS.ledger)
    .action((options) => perform("ledger", { limit: options.limit }, options));
}
