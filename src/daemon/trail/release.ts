import { count, oneLine, someOf } from "../../core/text.ts";
import { gitLine } from "../../git/run.ts";
import { currentBranch, type Worktree } from "../../git/worktree.ts";
import { redact } from "../../secrets/redact.ts";
import { treesOf, uncommittedIn } from "../../trail/handover/carry.ts";
import { shortId } from "../../trail/text.ts";
import type { OperationContext, Outcome } from "../operation.ts";
import { saveHandoff, worktreeAt } from "./handoff.ts";
import { busyWarning, chooseSubject, ledgerSubject, type Subject, subjectText } from "./subject.ts";
import type { Asking } from "./trail.ts";

export interface ReleaseRequest {
  session?: string;
  reason?: string;
  dryRun?: boolean;
}

/** What would be lost or disturbed if the session were archived, which removes a worktree of its own. */
async function risksIn(worktree: Worktree, { sessionId }: Subject, asking: Asking): Promise<string[]> {
  const { trail } = asking.services.trailing, { root } = worktree, removable = worktree.gitDir !== worktree.commonDir;
  const takeovers = await trail.notes.of("takeovers", sessionId ?? ""),
    work = await uncommittedIn(worktree),
    risks = [];
  const copies = takeovers.filter(({ carried, worktree }) => carried && worktreeAt(worktree)).map(({ carried }) =>
    carried
  );
  const whole = copies.length > 0 && await treesOf(worktree, work).then(({ whole }) => whole, () => undefined);
  const safe = whole && copies.includes(whole) || !removable && takeovers.some((it) => it.worktree === root);
  if (work.files.length > 0 && !safe) {
    const paths = someOf(work.files.map(({ path }) => oneLine(redact(path))));
    risks.push(`${root} has ${count(work.files.length, "uncommitted file")} that no takeover copied: ${paths}.`);
  }
  if (!removable) return risks;
  if (work.nested.length > 0) risks.push(`${root} holds other repositories: ${oneLine(someOf(work.nested))}.`);
  const loose = await currentBranch(worktree) === "HEAD" &&
    await gitLine(root, ["rev-list", "-1", "HEAD", "--not", "--branches", "--remotes", "--tags"]);
  if (loose) risks.push(`${root} has commits that are on no branch.`);
  const { sessions } = await trail.ask(asking, "list", { live: true, repo: root, limit: 1000 });
  const others = sessions.filter(({ id, worktree }) => id !== sessionId && worktree === root).map(({ id }) =>
    shortId(id)
  );
  if (others.length > 0) risks.push(`Other sessions work in ${root}: ${someOf(others)}.`);
  return risks;
}

export async function releaseQuestion(
  { session, dryRun }: ReleaseRequest,
  asking: Asking,
): Promise<string | undefined> {
  if (dryRun) return undefined;
  const subject = await chooseSubject(asking, session);
  const effect = "Its chain is left for the next session, and its hold on the worktree ends if no work would be lost.";
  return [`Release ${subjectText(subject)}?`, busyWarning(subject, asking), effect, "No file is deleted."].filter(
    Boolean,
  ).join("\n");
}

export async function release(request: ReleaseRequest, context: OperationContext): Promise<Outcome> {
  const { services, channel } = context,
    { messenger, keeper, recorder } = services.trailing.trail,
    { dryRun = false } = request;
  const subject = await chooseSubject(context, request.session), { session, sessionId, chains } = subject;
  const worktree = worktreeAt(session?.worktree ?? subject.root), warning = busyWarning(subject, context);
  const reasons = [...warning ? ["It is busy."] : [], ...worktree ? await risksIn(worktree, subject, context) : []];
  const archivable = reasons.length === 0, owned = chains.filter(({ owner }) => owner);
  let markerLifted = false;
  if (!dryRun) {
    if (session) await saveHandoff(services, session, chains.at(-1));
    for (const chain of owned) await services.chains.transfer(chain, { owner: undefined });
    if (sessionId && owned.length > 0 && sessionId !== context.caller?.sessionId) {
      await messenger.tell(sessionId, "Assay: the user released this session. It holds no chain now.");
    }
    markerLifted = archivable && keeper.letGo(recorder.sightings.get(sessionId ?? ""));
    await services.ledger.record({
      action: "release",
      subject: ledgerSubject(subject),
      reason: oneLine(redact(request.reason ?? ""), 300) || "no reason given",
      channel,
      worktree: subject.root,
      chain: chains.at(-1)?.id,
      session: sessionId,
    });
  }
  const lines = [
    warning,
    dryRun
      ? `Checked ${subjectText(subject)}. Nothing was changed.`
      : `Released ${subjectText(subject)}. No work was deleted.`,
    !dryRun && owned.length > 0 && "The next session to call `next` in its worktree adopts the chain.",
    markerLifted && "The worktree's keep marker is lifted.",
    archivable ? "It can be archived." : `Do not archive it yet:\n${reasons.map((reason) => `- ${reason}`).join("\n")}`,
  ];
  const freed = dryRun ? [] : owned.map(({ id }) => id);
  return {
    data: {
      session: sessionId ?? null,
      released: !dryRun,
      archivable,
      reasons,
      freed,
      markerLifted,
      warning: warning ?? null,
    },
    text: lines.filter(Boolean).join("\n"),
    failed: dryRun && !archivable,
  };
}
