import type { Chain } from "../../chain/chain.ts";
import { Refusal } from "../../core/errors.ts";
import { oneLine, shellQuote } from "../../core/text.ts";
import { hasObject } from "../../git/history.ts";
import { currentBranch, findWorktree, type Worktree } from "../../git/worktree.ts";
import { redact } from "../../secrets/redact.ts";
import { briefText } from "../../trail/handover/brief.ts";
import { ago, clip, shortId } from "../../trail/text.ts";
import type { OperationContext, Outcome } from "../operation.ts";
import { destinationOf } from "./destination.ts";
import { chainHandoff, saveHandoff, worktreeAt } from "./handoff.ts";
import { busyWarning, chooseSession, chooseSubject, ledgerSubject, type Subject, subjectText } from "./subject.ts";
import type { Asking } from "./trail.ts";

/** The client passes this much of a hook's text to the model whole. */
const BRIEF_CHARS = 9500;

export interface TakeoverRequest {
  session?: string;
  worktree?: string;
  /** The session that takes over, when a person names it. */
  to?: string;
  reason?: string;
}

const changedHands = ({ sessionId, chains }: Subject): boolean =>
  chains.some(({ owner }) => owner && owner.session !== sessionId);

const tooLate = () => new Refusal("Another session took that work over a moment ago. `assay trail list` shows which.");

/** A chain moves only where its base is known and no other chain is at work. */
async function checkRoom(asking: Asking, chain: Chain, worktree: Worktree): Promise<void> {
  const branch = await currentBranch(worktree);
  const other = asking.services.chains.live(worktree.root).find((it) => it !== chain && it.place.branch === branch);
  if (other) throw new Refusal(`${worktree.root} already has chain ${other.id}. Name another worktree, or a new one.`);
  if (!await hasObject(worktree.root, chain.opened.base.tree)) {
    throw new Refusal(
      `Chain ${chain.id} belongs to another repository than ${worktree.root}. Run this inside its own.`,
    );
  }
}

/** Work that has gone on elsewhere is better taken from there. */
async function takenWarning({ sessionId, chains, root }: Subject, taker: string | undefined, { services }: Asking) {
  if (!sessionId || chains.some(({ owner }) => owner?.session === sessionId)) return undefined;
  const last = (await services.trailing.trail.notes.of("takeovers", sessionId)).at(-1);
  if (!last || last.taker === taker) return undefined;
  if (!last.taker) {
    const what = last.chain ? `this work, with chain ${last.chain},` : "this work";
    return last.carried || last.chain && last.worktree !== root
      ? `Warning: ${what} was already moved to ${last.worktree} ${ago(last.at)}.`
      : undefined;
  }
  return `Warning: session ${shortId(last.taker)} already took this work over ${
    ago(last.at)
  }, and may have gone on with it.`;
}

async function planTakeover(request: TakeoverRequest, asking: Asking) {
  const subject = await chooseSubject(asking, request.session);
  const taker = request.to ? await chooseSession(asking, request.to, false) : undefined;
  const takerId = taker?.id ?? asking.caller?.sessionId,
    destination = await destinationOf(subject, request.worktree, asking);
  const chain = subject.chains.at(-1), moves = request.worktree !== undefined || !worktreeAt(subject.root);
  if (takerId && takerId === subject.sessionId && !(chain && moves)) {
    throw new Refusal("A session cannot take over from itself. Name another one.");
  }
  if (chain && destination.existing) await checkRoom(asking, chain, destination.existing);
  const pid = taker?.pid ?? asking.services.trailing.trail.recorder.sightings.get(takerId ?? "")?.process?.pid;
  const warnings = [busyWarning(subject, asking), await takenWarning(subject, takerId, asking)];
  return {
    subject,
    destination,
    owner: takerId ? { session: takerId, pid } : undefined,
    warning: warnings.filter(Boolean).join("\n") || undefined,
  };
}

export async function takeoverQuestion(request: TakeoverRequest, asking: Asking): Promise<string> {
  const { subject, destination, warning } = await planTakeover(request, asking);
  const lines = [`Take over ${subjectText(subject)}?`, warning, `The work goes on ${oneLine(destination.text)}.`];
  return [...lines, "The other session is told, and holds nothing afterwards. No file is deleted."].filter(Boolean)
    .join("\n");
}

/** Of two takeovers at once, the second is refused before it has made anything. */
export async function takeOver(request: TakeoverRequest, context: OperationContext): Promise<Outcome> {
  const { moving } = context.services.trailing.trail, plan = await planTakeover(request, context);
  const { sessionId, chains } = plan.subject, ids = [sessionId ?? [], chains.map(({ id }) => id)].flat();
  if (ids.some((id) => moving.has(id)) || changedHands(plan.subject)) throw tooLate();
  ids.forEach((id) => moving.add(id));
  try {
    return await carryOut(plan, request, context);
  } finally {
    ids.forEach((id) => moving.delete(id));
  }
}

async function carryOut(
  { subject, destination, owner, warning }: Awaited<ReturnType<typeof planTakeover>>,
  request: TakeoverRequest,
  context: OperationContext,
): Promise<Outcome> {
  const { services, channel } = context, { messenger } = services.trailing.trail;
  const { session, sessionId, chains } = subject, chain = chains.at(-1);
  const handoff = session ? await saveHandoff(services, session, chain) : await chainHandoff(services, chain!);
  const { worktree, carried, notes } = await destination.prepare();
  if (changedHands(subject)) throw tooLate();
  await Promise.all(chains.map((it) => {
    const moves = it === chain && worktree?.root !== it.place.root;
    return services.chains.transfer(it, { owner, worktree: moves ? worktree : undefined });
  }));

  const reason = oneLine(redact(request.reason ?? ""), 300), brief = briefText(session, handoff);
  const root = worktree?.root ?? context.cwd, taker = owner?.session ?? null;
  if (sessionId && sessionId !== taker) {
    const kept = taker
      ? null
      : clip(`${chain ? "Call Assay's `next` to go on with its chain.\n\n" : ""}${brief}`, BRIEF_CHARS);
    await messenger.record({
      session: sessionId,
      taker,
      at: Date.now(),
      reason,
      worktree: root,
      chain: chain?.id ?? null,
      carried: carried ?? null,
      brief: kept,
    });
    const by = taker ? `by session ${shortId(taker)}` : "at the terminal";
    await messenger.tell(
      sessionId,
      `Assay: this session's work was taken over ${by}, in ${root}. It holds no chain now.`,
    );
  }
  await services.ledger.record({
    action: "takeover",
    subject: ledgerSubject(subject),
    reason: reason || `goes on ${destination.text}`,
    channel,
    worktree: root,
    chain: chain?.id,
    session: taker ?? sessionId,
  });

  const elsewhere = root !== (findWorktree(context.cwd)?.root ?? context.cwd),
    enter = elsewhere ? `cd ${shellQuote(root)} && ` : "";
  const next = !taker
    ? `The next session that starts there ${sessionId ? "gets this brief" : "can adopt the chain"}: ${enter}claude`
    : [elsewhere && `Work in ${root} from now on.`, chain && "Call `next` there to go on with the chain."].filter(
      Boolean,
    ).join(" ");
  const lines = [warning, `Took over ${subjectText(subject)}, ${destination.text}.`, ...notes, next];
  return {
    data: {
      from: sessionId ?? null,
      to: taker,
      chain: chain?.id ?? null,
      worktree: root,
      carried: Boolean(carried),
      warning: warning ?? null,
      notes,
      handoff,
    },
    text: `${lines.filter(Boolean).join("\n")}\n\n${brief}`,
  };
}
