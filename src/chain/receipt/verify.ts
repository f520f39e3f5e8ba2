import { UsageError } from "../../core/errors.ts";
import { lacking } from "../../core/lists.ts";
import { count, oneLine, shellQuote, someOf } from "../../core/text.ts";
import { changedFiles } from "../../git/diff.ts";
import { hasObject } from "../../git/history.ts";
import { NOTES_REF, tryFetchNotes } from "../../git/notes.ts";
import { withTrackerOf } from "../../git/tracker-files.ts";
import type { Worktree } from "../../git/worktree.ts";
import { commandsIn, needsApp } from "../../runner/app/recipe.ts";
import { quoted } from "../obligations/runs.ts";
import { awaitsCi, type Receipt } from "./format.ts";
import { falseQuotes } from "./quotes.ts";
import { type Rerun, rerun, type RerunSetting } from "./rerun.ts";
import { resolveCommit, storedReceipt } from "./store.ts";

export interface VerifyRequest {
  commit: string;
  remote?: string;
  fetch: boolean;
  allowWaived: boolean;
  run?: RerunSetting & {
    /** The commands that a person has confirmed for this receipt, and the folder that they are to run in. */
    confirm(receipt: Receipt): Promise<{ commands: string[]; folder: string }> | { commands: string[]; folder: string };
  };
}

export interface Verification {
  verified: boolean;
  commit: string;
  tree: string;
  state?: Receipt["state"];
  title?: string;
  differences: string[];
  quotesChecked: number;
  reruns: Rerun[];
  /** The receipt's commands whose results were taken on trust. */
  notRun: string[];
  warning?: string;
}

/** Ways in which a receipt contradicts its own verdict. */
function contradictions(receipt: Receipt, allowWaived: boolean): string[] {
  const { state, plan, criteria, commands, waivers, findings, testChanges } = receipt;
  const obligations = [...receipt.obligations, ...criteria.flatMap(({ evidence }) => evidence)];
  if (state !== "proven" && !(state === "waived" && allowWaived)) {
    const waived = waivers.length > 0
      ? ` (${someOf(waivers.map(({ target }) => target))}); --allow-waived accepts that`
      : "";
    return [`the chain is ${state}, not proven${waived}`];
  }
  const resultOf = (command: string) => commands.find((record) => record.command === command);
  const isRed = (command: string) => {
    const { result, exitCode, tests, failures = [] } = resultOf(command) ?? {};
    const leftToCi = command === plan.suite && plan.suiteInCi && !criteria.some(({ check }) => check === command);
    if (leftToCi && result === "not run") return !obligations.some(({ id }) => id === "suite");
    // Only a suite can fail and still be proven, and then by the names of tests that failed on the base.
    return (result !== "passed" || exitCode !== 0 || !!tests?.failed) &&
      !(command === plan.suite && result === "failed" && failures.length > 0);
  };
  const pinned = new Set([plan.suite, ...criteria.map(({ check }) => check)].flatMap((command) => command ?? []));
  return [
    ...obligations.filter(({ status }) => status === "unmet" || status === "waived" && state === "proven")
      .map(({ id, status }) => `${id} is ${status}`),
    ...[...pinned].filter((command) => state === "proven" && isRed(command)).map((command) =>
      `${quoted(command)} has no passing run`
    ),
    ...findings.filter(({ severity, fate }) => severity === "critical" && fate === "standing").map(({ id }) =>
      `critical finding ${id} stands`
    ),
    ...testChanges.filter(({ accepted }) => !accepted && state === "proven").map(({ path }) =>
      `nobody accepted the change to ${path}`
    ),
  ].map((fact) => `the receipt says ${state}, but ${fact}`);
}

/** What a receipt that awaits CI comes to, given that its suite passes. */
function completed(receipt: Receipt): Receipt {
  const obligations = receipt.obligations.map((one) => one.id === "suite" ? { ...one, status: "met" as const } : one);
  return { ...receipt, obligations, state: receipt.waivers.length > 0 ? "waived" : "proven" };
}

async function otherTree(root: string, recorded: string, tree: string): Promise<string> {
  const files = await hasObject(root, recorded) ? await changedFiles(root, recorded, tree) : [];
  const where = files.length > 0 ? `; they differ in ${someOf(files.map(({ path }) => path))}` : "";
  return `the receipt is for tree ${recorded}, but the commit's tree is ${tree}${where}`;
}

/** Checks a commit against the receipt of its tree, with nothing but git. */
export async function verify(worktree: Worktree, request: VerifyRequest): Promise<Verification> {
  const { root } = worktree, { commit, tree } = await resolveCommit(root, request.commit);
  const warning = request.fetch ? await tryFetchNotes(root, request.remote) : undefined;
  const stored = await storedReceipt(root, tree), differences: string[] = [];
  const provisional = stored && awaitsCi(stored), receipt = provisional ? completed(stored) : stored;
  let reruns: Rerun[] = [];
  if (!receipt) {
    differences.push(
      `${NOTES_REF} has no receipt for its tree, ${tree}. Either its content was changed after the proof ` +
        "(an amend, a rebase, a merge with other changes), or the receipt was not pushed (`assay receipt --push`)",
    );
  } else if ((receipt.content ?? receipt.tree) !== await withTrackerOf(root, tree)) {
    differences.push(await otherTree(root, receipt.tree, tree));
  } else {
    differences.push(...contradictions(receipt, request.allowWaived), ...await falseQuotes(root, tree, receipt));
    if (request.run) {
      const { commands, folder } = await request.run.confirm(receipt);
      const records = receipt.commands.filter(({ command, result }) =>
        commands.includes(command) && (result !== "not run" || receipt.plan.suiteInCi && command === receipt.plan.suite)
      );
      const recipe = records.some(({ command }) => needsApp(command)) ? commandsIn(receipt.plan.app) : [];
      const unseen = recipe.filter((command) => !commands.includes(command));
      if (unseen.length > 0) {
        throw new UsageError(`A check starts the app, so confirm its recipe too: ${unseen.map(quoted).join(", ")}.`);
      }
      const absent = lacking([...new Set(commands)], [...records.map(({ command }) => command), ...recipe], String);
      differences.push(...absent.map((command) => `the receipt has no run of ${quoted(command)}`));
      if (folder === receipt.plan.folder) reruns = await rerun(worktree, { ...receipt, tree }, records, request.run);
      else {differences.push(
          `the receipt's commands ran in ${receipt.plan.folder || "."}/, not here; run \`assay verify\` from there`,
        );}
      differences.push(...reruns.flatMap(({ difference }) => difference ?? []));
    }
    const { suite } = receipt.plan;
    if (provisional && !reruns.some(({ command }) => command === suite)) {
      differences.push(
        `its suite was left to CI and has not passed yet. Run it with --command ${shellQuote(suite ?? "")}`,
      );
    }
  }
  return {
    verified: differences.length === 0,
    commit,
    tree,
    state: (differences.length > 0 ? stored : receipt)?.state,
    title: receipt?.plan.title,
    differences,
    quotesChecked: receipt?.findings.filter(({ source }) => source !== "none").length ?? 0,
    reruns,
    notRun:
      receipt?.commands.map(({ command }) => command).filter((command) =>
        !reruns.some((run) => run.command === command)
      ) ?? [],
    warning,
  };
}

export function describeVerification(verification: Verification): string {
  const { verified, commit, tree, state, title, differences, quotesChecked, reruns, notRun, warning } = verification;
  const name = `Commit ${commit.slice(0, 12)}`;
  const lines = verified
    ? [
      `${name} is verified: "${oneLine(title!)}" is ${state} on its tree, ${tree.slice(0, 12)}.`,
      ...quotesChecked > 0 ? [`✓ ${count(quotesChecked, "quote holds", "quotes hold")}`] : [],
      ...reruns.map(({ command, outcome }) => `✓ ${quoted(command)} ${outcome}, as in the receipt`),
      ...notRun.map((command) => `· ${quoted(command)} was not run again`),
    ]
    : [
      `${name} is not verified:`,
      ...differences.map((difference) => `✗ ${oneLine(difference)}`),
      ...reruns.flatMap(({ command, log }) => log ? `\nEnd of the log of ${quoted(command)}:\n${log}` : []),
    ];
  return [...warning ? [warning] : [], ...lines].join("\n");
}
