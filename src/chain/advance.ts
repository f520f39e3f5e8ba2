import type { Config } from "../config/config.ts";
import { Refusal } from "../core/errors.ts";
import type { Ledger } from "../store/ledger.ts";
import type { ScratchCheckouts } from "../runner/scratch.ts";
import { redact, redactAll } from "../secrets/redact.ts";
import type { Chain } from "./chain.ts";
import type { Chains, Standing } from "./chains.ts";
import { flowOf } from "./flows/index.ts";
import { inspect } from "./inspect.ts";
import { blocks } from "./review/findings.ts";
import { openRound } from "./review/rounds.ts";
import { runInScratch, runInWorktree, type RunSetting } from "./runs.ts";

export interface Advancing extends RunSetting {
  chains: Chains;
  scratch: ScratchCheckouts;
  ledger: Ledger;
  config: Config;
  /** Why the guards refuse a git command by which the daemon delivers, if they do. */
  objection(command: string): Promise<string | undefined>;
  note?: string;
  submit?: unknown;
  disputes?: { id: string; argument: string }[];
}

export interface Advanced {
  standing: Standing;
  /** Things that the model should know besides the next action. */
  remarks: string[];
}

/** `next`: does all that the daemon can do itself. Calls for one chain run one after another. */
export function advance(chain: Chain, advancing: Advancing): Promise<Advanced> {
  const work = Promise.allSettled([chain.advancing]).then(() => advanceAlone(chain, advancing)).finally(() => {
    if (chain.advancing === work) chain.advancing = undefined;
  });
  return chain.advancing = work;
}

async function advanceAlone(chain: Chain, advancing: Advancing): Promise<Advanced> {
  const { chains, config, note } = advancing, retryBefore = Date.now();
  const signal = AbortSignal.any([advancing.signal, chain.abandonment.signal]);
  const setting = { ...advancing, signal };
  const remarks = await fileDisputes(chain, advancing.disputes ?? []);
  let snapshot = await chain.snapshot();
  if (note?.trim()) {
    const due = (await chains.assess(chain, { snapshot })).next?.id === "self-review";
    if (due) await chain.append({ type: "noted", tree: snapshot.tree, note: redact(note) });
    else remarks.push("The note was ignored: this was not the self-review step.");
  }
  if (advancing.submit) {
    const step = (await chains.assess(chain, { snapshot })).next?.step;
    const takes = step?.by !== "daemon" && step?.takes || flowOf(chain.plan).takes;
    const remark = takes ? await takes(chain, setting, advancing.submit) : "`submit` was ignored: no step asks for it.";
    if (remark) remarks.push(remark);
  }
  for (let stale = false;;) {
    if (signal.aborted) {
      throw new Refusal(chain.ended ? "The user has abandoned the chain." : "The call was cancelled.");
    }
    const standing = await chains.assess(chain, { snapshot, retryBefore, conclude: !stale }),
      step = standing.next?.step;
    const task = step?.by === "daemon" ? step.task : undefined;
    // A run on a copy takes time, in which the worktree may have moved on. No verdict is given on an old look.
    if (stale && (!standing.next || task?.kind === "finish")) {
      [snapshot, stale] = [await chain.snapshot(), false];
      continue;
    }
    switch (task?.kind) {
      case undefined:
        await announce(chain, standing);
        return { standing, remarks };
      case "act": {
        const known = chain.history.length, remark = await task.act(chain, setting);
        if (remark) remarks.push(remark);
        if (chain.history.length === known && !signal.aborted) {
          throw new Error(`The work on "${standing.next!.id}" recorded nothing.`);
        }
        snapshot = await chain.snapshot();
        break;
      }
      case "inspect":
        await chain.append({
          type: "inspected",
          inspection: await inspect(chain, snapshot.tree, config["review.sensitivePaths"]),
        });
        break;
      case "run":
        snapshot = await runInWorktree(chain, commandsDue(standing, task.command), snapshot, setting);
        break;
      case "scratch":
        await runInScratch(chain, task, standing.situation, advancing.scratch, setting);
        stale = true;
        break;
      case "record-red":
        await chain.append({ type: "red", command: task.command });
        remarks.push("Assay has seen the test fail, so you may now edit production code.");
        break;
      case "open-round":
        remarks.push(...await openRound(chain, snapshot.tree, config));
        break;
      case "finish":
        await chains.finish(chain, standing);
        break;
      case "give-up":
        await chains.end(chain, "out-of-rounds");
        await advancing.ledger.record({
          ...chain.ledgerKeys,
          action: "end",
          subject: "chain",
          reason: "out of review rounds",
          channel: "daemon",
        });
    }
  }
}

/** Offers the seats that the next step names, and enters that step in the journal. */
async function announce(chain: Chain, { next }: Standing): Promise<void> {
  const step = next?.step.by === "daemon" ? undefined : next?.step, seats = redactAll(step?.seats ?? []);
  if (JSON.stringify(seats) !== JSON.stringify(chain.crew.offered)) await chain.append({ type: "offered", seats });
  if (step) await chain.note("assay", step.text);
}

/** The suite and the checks run as one batch, which saves a look at the whole worktree for each. */
function commandsDue({ obligations, next }: Standing, first: string): string[] {
  const batch = next!.id === "tdd" ? [] : obligations.filter(({ id }) => /^(suite|criterion-\d+)$/.test(id));
  const due = batch.flatMap(({ step }) => step?.by === "daemon" && step.task.kind === "run" ? [step.task.command] : []);
  return [...new Set([first, ...due])];
}

async function fileDisputes(chain: Chain, disputes: { id: string; argument: string }[]): Promise<string[]> {
  const remarks: string[] = [];
  for (const { id, argument } of disputes) {
    const finding = chain.review.finding(id);
    if (!finding || !blocks(finding)) {
      remarks.push(`${id} is not a standing critical finding, so there is nothing to dispute.`);
    } else if (finding.dispute?.heard) {
      remarks.push(`The judge has ruled on ${finding.id}. Fix it, or ask the user to waive it.`);
    } else await chain.append({ type: "disputed", finding: finding.id, argument: redact(argument) });
  }
  return remarks;
}
