import { Argument, type Command } from "commander";
import { findWorktree } from "../../git/worktree.ts";
import { tryFetchNotes } from "../../git/notes.ts";
import { printable } from "../../core/text.ts";
import { examples, perform, reportingCommand } from "../output.ts";
import { collect, define, withFields } from "./definitions.ts";

function signing(parent: Command, usage: string, description: string): Command {
  return reportingCommand(parent, usage, description).option("--reason <text>", "why, for the ledger")
    .option("--no-push", "do not push the record to the remote that has the commit");
}

function addAcceptance(parent: Command, subject: string): void {
  const actions = { accept: "accept one version, by default the current", revoke: "take an acceptance back" };
  for (const [action, description] of Object.entries(actions)) {
    signing(parent, `${action} <${subject}> [version]`, `${description}; a version is its number or its commit`)
      .action((subject, version, options) => perform(action, { ...options, subject, version }, options));
  }
}

function addDefining(parent: Command, kind: "feature" | "journey"): void {
  withFields(reportingCommand(parent, "add <title>", `add a ${kind}`), kind)
    .option("--key <key>", "by default, the title's words and four random characters")
    .action((title, options) => define(kind, { title, key: options.key }, options));
  withFields(reportingCommand(parent, "edit <key>", `change a ${kind}; "" clears a field`), kind, { removing: true })
    .option("--title <title>", "a new title; the key stays")
    .action((edit, options) => define(kind, { edit, title: options.title }, options));
}

function addFeatureCommands(program: Command): void {
  const feature = program.command("feature").description("list, add, edit and accept this repository's features");
  examples(
    feature,
    'assay feature add "CSV export" --criterion "Quotes every field"',
    "assay feature accept csv-export",
  );
  reportingCommand(feature, "list", "list the features, with the state that git and the chains show")
    .option("--status <status>", "planned, in-progress, testing or released")
    .option("--component <name>", "only this component's")
    .option("--tier <name>", "only this tier's")
    .action((options) => perform("features", options, options));
  reportingCommand(feature, "show <key>", "show a feature; the start of its key, or its title, will do")
    .action((feature, options) => perform("feature", { feature }, options));
  addDefining(feature, "feature");
  reportingCommand(feature, "revise <key> <summary>", "start a new revision, which needs its own proof and acceptance")
    .option("--criterion <text>", "something that must hold from now on (repeatable)", collect)
    .option("--breaking", "it breaks what users rely on")
    .action((edit, summary, { json, criterion: criteria, breaking }) =>
      define("feature", { edit, add: { revisions: [{ summary, criteria, breaking }] } }, { json })
    );
  addAcceptance(feature, "key");
  signing(feature, "review <key>", "record your own security review of its files as they are")
    .addArgument(new Argument("<verdict>").choices(["approved", "rejected"]))
    .action((feature, what, options) => perform("sign", { ...options, feature, what }, options));
  signing(feature, "confirm-docs <key>", "say that its docs are still true, although its sources changed")
    .action((feature, options) => perform("sign", { ...options, feature, what: "docs" }, options));
  reportingCommand(feature, "pick [numbers...]", "list the last ghost scan's candidates, or track some of them")
    .action((numbers, options) => perform("ghost-pick", { numbers }, options));
}

function addGoalCommands(program: Command): void {
  const goal = program.command("goal").description("record agreed work, and accept its versions");
  reportingCommand(goal, "list", "show this branch's goal, and the latest versions")
    .action((options) => perform("goals", {}, options));
  reportingCommand(goal, "set <title>", "make each clean commit on this branch a version of this goal")
    .option("--criterion <text>", "something that must hold (repeatable)", collect)
    .option("--feature <key>", "the feature that it is for")
    .action((title, options) =>
      perform("goal", { title, criteria: options.criterion, feature: options.feature }, options)
    );
  reportingCommand(goal, "close", "stop making versions on this branch").action((options) =>
    perform("goal-close", {}, options)
  );
  addAcceptance(goal, "id");
}

export function addTrackerCommands(program: Command): void {
  addFeatureCommands(program);

  const journey = program.command("journey").description("list, add and edit the paths that users take over features");
  reportingCommand(journey, "list", "list the journeys, each as healthy as its weakest step")
    .action((options) => perform("journeys", {}, options));
  reportingCommand(journey, "show <key>", "show a journey's steps")
    .action((journey, options) => perform("journeys", { journey }, options));
  addDefining(journey, "journey");

  const product = program.command("product").description("show or edit the product, its components and its tiers");
  reportingCommand(product, "show", "show the product").action((options) => perform("product", {}, options));
  withFields(reportingCommand(product, "edit", "change the product"), "product", { removing: true })
    .action((options) => define("product", {}, options));

  const release = program.command("release").description("check whether features are ready to release");
  reportingCommand(release, "check [key]", "list what a release needs, for one feature or all; exits 1 if any is unmet")
    .option("--remote <remote>", "where to fetch receipts and acceptances from")
    .option("--no-fetch", "use only those that are here")
    .action(async (feature, options) => {
      // Git runs in this process, where the person's credentials are.
      const root = findWorktree(Deno.cwd())?.root,
        warning = root && options.fetch && await tryFetchNotes(root, options.remote);
      if (warning) console.error("%s", printable(warning));
      await perform("release-check", { feature }, options);
    });

  addGoalCommands(program);

  reportingCommand(program, "pulse", "show the local journal of sessions for each feature; off also deletes it")
    .addArgument(new Argument("[switch]").choices(["on", "off"]))
    .option("--feature <key>", "only the sessions that worked on it")
    .action((to, options) => perform("pulse", { switch: to, feature: options.feature }, options));
}
