import * as z from "zod";
import { Refusal, UsageError } from "../../../core/errors.ts";
import { parseInput } from "../../../core/input.ts";
import { oneLine, someOf } from "../../../core/text.ts";
import { connectForge } from "../../../forge/connect.ts";
import { headCommit } from "../../../git/worktree.ts";
import type { Chain } from "../../chain.ts";
import { type Action, awaiting, met, type Obligation, type Situation, unmet } from "../../obligations/obligation.ts";
import { opening } from "../../review/standalone.ts";
import type { RunSetting } from "../../runs.ts";
import { publishStages, pushedCommit } from "../autopilot/publishing.ts";
import { buildStages } from "../build.ts";
import type { Flow } from "../definition.ts";
import { findRequest, locate, pullRequestName, remoteFor } from "../pr-review/locate.ts";
import { checked, checker } from "./checker.ts";
import { locationOf, replying } from "./replying.ts";
import { handledOf, newSightings, outcomes, requests, threadsOf } from "./threads.ts";
import { takeHandlings, triage } from "./triage.ts";

const read: Action = async (chain, setting) => {
  const { repository, number: named } = locationOf(chain), forge = connectForge(repository, setting);
  const { number, url, state, head } = await findRequest(chain, forge, named);
  if (state !== "open") throw new Refusal(`${url} is ${state}. Choose an open request.`);
  // The base lies further back if no remote-tracking ref shows that the session's commits are pushed.
  if (![chain.opened.base.commit, await headCommit(chain.worktree)].includes(head.commit)) {
    throw new Refusal(
      `${url} is at ${head.commit.slice(0, 12)}, and this checkout is not. Check out its branch ` +
        `${oneLine(head.branch)}, and pull or push until the two agree.`,
    );
  }
  const [user, unresolved] = await Promise.all([forge.user(), forge.unresolvedThreads(number)]);
  await chain.append(requests.fact({ number, url, head, user }), ...newSightings(chain, unresolved, user));
};

/** A push to a merged request would bring its deleted branch back, and reach nobody. */
async function checkOpen(chain: Chain, setting: RunSetting): Promise<void> {
  const { url, state } = await connectForge(locationOf(chain).repository, setting).pullRequest(
    requests.last(chain)!.number,
  );
  if (state !== "open") throw new Refusal(`${url} is ${state}, so nothing was pushed.`);
}

function changesCode({ record, tree }: Situation): boolean {
  return tree !== (record.found ?? record.opened.base).tree ||
    handledOf(record).some(({ action }) => action === "fix") ||
    outcomes.all(record).some(({ how }) => how === "fixed and resolved");
}

const ASK_FOR_PLAN = 'Call `plan` with "flow":"pr-fix", the project\'s test command as `suite`, and a criterion for ' +
  "each fix that changes behaviour. If none does, give one with the suite as its `check` and `keepsBehaviour`. " +
  "The user's yes also allows the push.";

function fixing(situation: Situation): Obligation[][] {
  const { approved, plan } = situation.record;
  if (!approved) {
    return [[{ id: "plan", ...unmet("the fixes have no approved plan", { by: "model", text: ASK_FOR_PLAN }) }]];
  }
  const stages = buildStages(situation),
    beforeReview = stages.findIndex((stage) => stage.some(({ id }) => id === "review"));
  return [
    ...stages.toSpliced(beforeReview, 0, [checked(situation)]),
    ...publishStages(situation, { ...plan.delivery!, beforePush: checkOpen }),
    [replying(situation, pushedCommit(situation))],
  ];
}

/** Without a change there is nothing to prove, so the chain ends before it could leave a receipt. */
function answering(situation: Situation): Obligation[][] {
  const act: Action = (chain, { chains }) => chains.end(chain, "finished");
  const end = situation.record.ended ? [] : [{ id: "end", ...awaiting({ kind: "act", act }, "not ended yet") }];
  return [[checked(situation)], [replying(situation, undefined)], end];
}

/** Every unresolved thread of a pull request is fixed or answered. A fix is a build like any other. */
export const prFix: Flow = {
  personas: { checker },
  takes: takeHandlings,

  async start({ details }, { worktree }) {
    const { pr } = parseInput(z.strictObject({ pr: pullRequestName }), details, "`details`");
    return { details: await locate(worktree.root, pr) };
  },

  async prepare(_, { worktree, live }) {
    const request = live?.plan.flow === "pr-fix" && requests.last(live);
    if (!request) throw new UsageError("Open pr-fix with the operation `start`, and call `next` before you plan.");
    const details = locationOf(live), { head, url } = request, older = live.found?.older ?? [];
    if (!head.repository) throw new Refusal(`The fork behind ${url} is gone, so its threads can only be answered.`);
    const remote = await remoteFor(worktree.root, { host: details.repository.host, path: head.repository }, "push");
    const notes = [
      `Commits the fixes to ${oneLine(url)}${older.length > 0 ? `, with your edits of ${someOf(older)}` : ""}.`,
    ];
    return { details, notes, delivery: { remote, branch: head.branch } };
  },

  stages(situation) {
    const request = requests.last(situation.record);
    if (!request) return [[opening("request", "not read yet", read)]];
    return [
      [{ id: "request", ...met(request.url) }, triage(situation)],
      ...changesCode(situation) ? fixing(situation) : answering(situation),
    ];
  },

  refuseEdit: ({ approved }, { path }) =>
    approved ? undefined : `${path} has to wait until the user has approved a plan for the fixes. Call \`next\`.`,

  conclusion({ situation: { record } }) {
    const ends = new Map(outcomes.all(record).map(({ version, how }) => [version, how]));
    const lines = threadsOf(record).map(({ number, place, version }) =>
      `Thread ${number}, on ${oneLine(place, 200)}: ${ends.get(version) ?? "left as it was"}`
    );
    return lines.length > 0
      ? `${lines.join("\n")}\nAn answered thread stays open for its reviewer. Resolve none yourself.`
      : requests.last(record) && "No unresolved thread is waiting for a reply.";
  },
};
