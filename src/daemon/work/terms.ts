import { prepareRoute, type Route } from "../../chain/flows/autopilot/route.ts";
import { approvalText, commandsOf, planSchema, showCommand } from "../../chain/plan.ts";
import { ruleFor, WORKER_TOOLS } from "../../claude/headless.ts";
import { UsageError } from "../../core/errors.ts";
import { parseInput } from "../../core/input.ts";
import { count, oneLine, someOf } from "../../core/text.ts";
import { gitLine } from "../../git/run.ts";
import { needsApp } from "../../runner/app/recipe.ts";
import { kindOf, untracked } from "../../runner/base/kinds.ts";
import { criteriaOf, type Feature } from "../../tracker/schema.ts";
import type { CallContext } from "../operation.ts";
import { worktreeOf } from "../operations/chain/find.ts";
import { screenCommand } from "../operations/chain/plan.ts";
import type { Terms } from "./order.ts";

export interface Wishes {
  suite?: string;
  checks: string[];
  setup?: string;
  allow: string[];
  base?: string;
  minutes?: number;
  turns?: number;
}

async function freeBranch(root: string, key: string): Promise<string> {
  const refs = await gitLine(root, ["for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes"]);
  const taken = (name: string) => refs.split("\n").some((ref) => ref.endsWith(`/${name}`));
  for (let number = 1;; number++) {
    const branch = `work-${key}${number > 1 ? `-${number}` : ""}`;
    if (!taken(branch)) return branch;
  }
}

/** A feature as a work order, and the text that the person approves. It changes nothing. */
export async function draftTerms(
  feature: Feature,
  wishes: Wishes,
  context: CallContext,
): Promise<{ terms: Terms; approval: string }> {
  const { chains, configs } = context.services, worktree = worktreeOf(context), { root } = worktree;
  const { config } = configs.for(root), { checks, setup } = wishes;
  const last = await chains.current(worktree, { asides: false });
  const suite = wishes.suite ?? (last?.folder === "" && last.plan.suite || undefined);
  const listed = criteriaOf(feature), texts = listed.length > 0 ? listed : [feature.title];
  if (checks.length > texts.length) {
    throw new UsageError(`${feature.key} has ${count(texts.length, "criterion", "criteria")}, so give no more checks.`);
  }
  if (!suite && checks.length < texts.length) {
    throw new UsageError("Nothing could prove this work. Give the project's test command with --suite.");
  }
  // The suite, too, has to fail on the base with the new tests laid over it.
  const criteria = texts.map((text, index) => ({ text, check: checks[index] ?? suite }));
  const branch = await freeBranch(root, feature.key), asked = { branch, base: wishes.base };
  const draft = { title: feature.title, suite, criteria, flow: "autopilot", feature: feature.key };
  const opening = { worktree, folder: "", config, chains };
  const route = (await prepareRoute({ ...draft, details: asked }, opening)).details as Route;
  const { remote, baseRemote, base, target } = route, app = commandsOf(draft).some(needsApp) ? config.app : undefined;
  const plan = parseInput(planSchema, { ...draft, details: { remote, branch, baseRemote, base, app } }, feature.key);
  const pinned = { ...plan, app, commands: setup ? [setup] : [] };
  for (const command of commandsOf(pinned)) await screenCommand(command, { ...context, cwd: root });

  const objectOf = (ref: string) => gitLine(root, ["rev-parse", "--quiet", "--verify", ref], { accept: [1] });
  const start = await objectOf(`refs/heads/${base}`) || await objectOf(`refs/remotes/${baseRemote}/${base}`);
  const unpushed = Number(await gitLine(root, ["rev-list", "--count", start, "--not", "--remotes"]));
  const allow = [...new Set([...commandsOf(draft).flatMap(ruleFor), ...wishes.allow])];
  const { minutes = config["work.minutes"], turns = config["work.turns"] } = wishes;
  const installed = setup
    ? []
    : (await untracked(root, "--ignored")).filter((path) => kindOf(root, path) === "installed");
  const { file } = feature, isEdited = await gitLine(root, ["status", "--porcelain", "--", file]);
  const definition = isEdited || !await objectOf(`${start}:${file}`) ? file : undefined;
  const approval = [
    approvalText(pinned, { amends: false, folder: "", notes: [] }),
    `A headless Claude Code works in a new worktree, from ${oneLine(base)} at ${start.slice(0, 8)}.`,
    installed.length > 0 &&
    `That worktree will lack ${
      oneLine(someOf(installed, 3))
    }. If the tests need that, say no and give --setup, such as 'npm ci'.`,
    `Assay then commits, pushes to ${oneLine(remote)} ${branch} (git hooks run) and opens a pull request into ` +
    `${target.host}/${target.path} ${oneLine(base)}. It never merges.`,
    definition && `Your copy of ${oneLine(definition)} goes along.`,
    unpushed > 0 && `${count(unpushed, "unpushed commit goes", "unpushed commits go")} along.`,
    `Tools: ${WORKER_TOOLS.join(", ")}. It edits only that worktree. Besides your own allow rules it may use: ${
      allow.map(showCommand).join(", ") || "nothing"
    }.`,
    `Budget: ${count(minutes, "minute")} and ${count(turns, "turn")} for each attempt.`,
  ].filter(Boolean).join("\n");
  const place = { origin: root, repository: worktree.commonDir, branch, start };
  return {
    approval,
    terms: { feature: feature.key, definition, ...place, plan, setup, allow, minutes, turns },
  };
}
