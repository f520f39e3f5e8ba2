import { setTimeout as sleep } from "node:timers/promises";
import type { Chain } from "../../chain/chain.ts";
import type { Plan } from "../../chain/plan.ts";
import type { HookEvent } from "../../claude/event.ts";
import type { Reply } from "../../claude/reply.ts";
import { digest } from "../../core/digest.ts";
import { entryAt } from "../../core/files.ts";
import { count } from "../../core/text.ts";
import { tryFetchNotes } from "../../git/notes.ts";
import { gitLine } from "../../git/run.ts";
import { withoutHooks } from "../../git/settings.ts";
import { tracksAnything } from "../../git/tracker-files.ts";
import type { Worktree } from "../../git/worktree.ts";
import { despiteStoreFault } from "../../store/fault.ts";
import type { Board } from "../../tracker/board.ts";
import { plainText } from "../../tracker/keys.ts";
import { Shelf } from "../../tracker/shelf.ts";
import type { Survey, View } from "../../tracker/survey.ts";
import { log } from "../log.ts";
import type { Services } from "../services.ts";
import { activityIn } from "./activity.ts";
import { Goals } from "./goals.ts";
import { notePulse } from "./pulse.ts";

/** After this, a worktree's indexes leave memory. The store still has them. */
const KEPT_MS = 5 * 60_000;

/** A slower fetch goes on unwatched. */
const FETCH_WAIT_MS = 5000;

const workings = () => import("./workings.ts");

const MAY_COMMIT = /\bgit\b.*\b(commit|merge|cherry-pick|revert|am)\b/s;

const INTRODUCTION = "This repository tracks its features in .assay/; `assay feature list` shows them. When you and " +
  "the user have agreed on a piece of work outside an Assay chain, record it before you start, with Assay's `do` tool: " +
  '{"operation":"goal","input":{"title":"…","criteria":["…"],"feature":"KEY, if one fits"}}.';

/** The daemon's side of the tracker. In a repository that tracks nothing, it does nothing. */
export class Tracking {
  readonly goals: Goals;
  private readonly surveys = new Map<string, { survey: Survey; timer: ReturnType<typeof setTimeout> }>();
  private readonly queues = new Map<string, Promise<unknown>>();
  private readonly startedAt = Date.now();
  private readonly recovered = new WeakSet<Chain>();

  constructor(private readonly services: Services) {
    this.goals = new Goals(services);
  }

  /** Call it after the listener that stores receipts, on which a proof rests. */
  start(): void {
    const { chains } = this.services;
    chains.onConclusion((chain, standing) =>
      this.forChain(chain, async (survey) => (await workings()).recordProof(survey, chain, standing))
    );
    chains.onEnd((chain) => chain.ended?.how !== "abandoned" && this.recover(chain));
    chains.onEnd((chain) =>
      void this.forChain(chain, async (survey) => (await workings()).recordAside(survey, chain, chains.lastSeen(chain)))
    );
  }

  shelf<Value>(place: string, kind: string): Shelf<Value> {
    return new Shelf(this.services.store.$pickTables<"tracker">(), place, kind);
  }

  /** Work on one repository goes one piece at a time, so a reader sees all that was recorded before it asked. */
  inTurn<Result>(worktree: Worktree, work: (survey: Survey) => Promise<Result>): Promise<Result> {
    const run = async () => await work(await this.surveyOf(worktree));
    const result = (this.queues.get(worktree.commonDir) ?? Promise.resolve()).then(run);
    this.queues.set(worktree.commonDir, result.then(() => {}, () => {}));
    return result;
  }

  /** Runs `work` on the board as it is now. */
  withBoard<Result>(
    worktree: Worktree,
    work: (view: View & { survey: Survey }) => Result | Promise<Result>,
  ): Promise<Result> {
    for (const chain of this.services.chains.allLive()) this.recover(chain);
    return this.inTurn(worktree, async (survey) => {
      await this.goals.capture(survey).catch(despiteStoreFault);
      return await work({ ...await survey.board(await activityIn(this.services, worktree)), survey });
    });
  }

  board(worktree: Worktree): Promise<Board> {
    return this.withBoard(worktree, ({ board }) => board);
  }

  /** Fetches the records once after each clone, pull or push, so that a status is as new as the code. */
  async catchUp(worktree: Worktree, env: Record<string, string>): Promise<void> {
    const { root, gitDir } = worktree;
    const refs = tracksAnything(root) && await gitLine(root, ["for-each-ref", "refs/remotes"]);
    if (!refs) return;
    // A pull that brings no commit moves no ref, and may still have been made for an acceptance.
    const shelf = this.shelf<string>(root, "fetched-at"),
      stamp = digest(refs + entryAt(`${gitDir}/FETCH_HEAD`)?.mtimeMs);
    if (await shelf.get() === stamp) return;
    await shelf.put(["", stamp]).catch(despiteStoreFault);
    await Promise.race([this.fetch(worktree, env), sleep(FETCH_WAIT_MS)]);
  }

  async fetch({ root }: Worktree, env: Record<string, string>): Promise<void> {
    const warning = await tryFetchNotes(root, undefined, withoutHooks(env));
    if (warning) log(this.services.home, warning);
  }

  /** The key of the feature that a plan names, and what its approval should say about that. */
  async forPlan(
    worktree: Worktree,
    plan: Pick<Plan, "feature" | "criteria" | "flow">,
  ): Promise<{ feature?: string; notes: string[] }> {
    if (!plan.feature || !tracksAnything(worktree.root)) return { feature: plan.feature, notes: [] };
    const definitions = await this.inTurn(worktree, (survey) => survey.definitions.load());
    const { criteriaOf, findDefined, provenChecks, renewalNote } = await workings();
    const feature = findDefined(definitions.features, plan.feature, "feature", definitions);
    const planned = new Set(plan.criteria.map(({ text }) => plainText(text)));
    const left = criteriaOf(feature).filter((text) => !planned.has(plainText(text))).length;
    const notes = left > 0 ? [`Leaves out ${count(left, "criterion", "criteria")} of that feature.`] : [];
    if (plan.flow === "verify") {
      const earlier = await this.inTurn(worktree, (survey) => provenChecks(survey, feature.key));
      notes.push(renewalNote(feature.key, plan.criteria, earlier));
    }
    return { feature: feature.key, notes };
  }

  /** A person has approved the chain's plan, which makes it the agreed goal. */
  async approved(chain: Chain): Promise<void> {
    if (!chain.opened.aside) await this.forChain(chain, (survey) => this.goals.setFromChain(survey, chain));
  }

  on({ payload }: HookEvent, worktree: Worktree | undefined): Promise<Reply | undefined> | Reply | undefined {
    const { hook_event_name: name, session_id: session } = payload, stops = name === "Stop";
    const commits = name === "PostToolUse" && MAY_COMMIT.test(String(payload.tool_input?.command));
    if (!(stops || commits || name === "SessionStart") || !worktree || !tracksAnything(worktree.root)) return undefined;
    if (name === "SessionStart") return { context: INTRODUCTION };
    return this.inTurn(worktree, async (survey) => {
      await this.goals.capture(survey, session);
      if (!stops) return undefined;
      await notePulse(this.services, worktree, session);
      return { notice: await this.goals.announce(survey) };
    }).catch((error) => void log(this.services.home, error));
  }

  private recover(chain: Chain): void {
    if (!chain.plan.feature || !chain.concluded || chain.concluded.at > this.startedAt || this.recovered.has(chain)) {
      return;
    }
    this.recovered.add(chain);
    void this.forChain(chain, async (survey) => (await workings()).recoverProof(survey, chain));
  }

  private async forChain(chain: Chain, work: (survey: Survey) => Promise<void>): Promise<void> {
    if (!chain.hasWorktree || !chain.plan.feature && !tracksAnything(chain.place.root)) return;
    await this.inTurn(chain.worktree, work).catch((error) => log(this.services.home, error));
  }

  private async surveyOf(worktree: Worktree): Promise<Survey> {
    const { Survey } = await workings();
    const { root } = worktree, known = this.surveys.get(root);
    clearTimeout(known?.timer);
    const survey = known?.survey ?? new Survey(worktree, this.services.store.$pickTables<"tracker">());
    this.surveys.set(root, { survey, timer: setTimeout(() => this.surveys.delete(root), KEPT_MS) });
    return survey;
  }
}
