import type { Context } from "hono";
import { Terms } from "../../../../web/features/versions.tsx";
import { Outcome } from "../../../../web/parts.tsx";
import { Question } from "../../../../web/question.tsx";
import { digest } from "../../../core/digest.ts";
import { Refusal } from "../../../core/errors.ts";
import { performForPerson } from "../../calls.ts";
import { OPERATIONS } from "../../operations/index.ts";
import { respond } from "../respond.tsx";
import { operationContext, type PageEnv } from "../visit.ts";
import { boardOf, boards, chosenWorktree } from "./boards.ts";
import { linksIn } from "./links.ts";

/** The version that the address names, and the terms on which it would be accepted now. */
async function matterOf(c: Context<PageEnv>) {
  const { visit } = c.var, { project, commit } = c.req.query(), { subject, action } = c.req.param();
  const worktree = await chosenWorktree(visit, project), board = worktree && await boardOf(visit, worktree, true);
  const feature = board?.features.find(({ key }) => key === subject);
  const versions = feature?.versions ?? board?.goalVersions.filter((version) => version.subject === subject) ?? [];
  const version = versions.find((one) => one.commit === commit);
  if (!worktree || !commit || !version && feature?.commit !== commit) {
    throw new Refusal("That is not a version of this work any more, so nothing was recorded. Look at it again.");
  }
  const criteria = feature?.allCriteria.map(({ text }) => text) ?? [];
  const back = { label: feature?.title ?? version!.goal.title, href: linksIn(worktree).subject(subject) };
  const seen = digest(JSON.stringify([commit, criteria, feature?.revisions.length]));
  return {
    action,
    subject,
    commit,
    worktree,
    feature,
    version,
    criteria,
    back,
    seen,
    isOld: !!version && version !== versions.at(-1),
  };
}

export async function askAcceptance(
  c: Context<PageEnv>,
  again?: { reason: string; problem: string },
): Promise<Response> {
  const { action, commit, feature, version, criteria, back, seen, isOld } = await matterOf(c),
    accepts = action === "accept";
  const what = version ? `version ${version.number}` : "the work as it is now";
  const question = [
    accepts ? `Accept ${what}?` : `Take back the acceptance of ${what}?`,
    `This is about commit ${commit.slice(0, 12)} alone. ${
      isOld ? "There is a later version already, which" : "A later version"
    } inherits nothing.`,
    "It is recorded in git under your git name, and pushed if a remote has that commit.",
  ].join("\n");
  return respond(
    c,
    `${accepts ? "Accept" : "Revoke"}: ${back.label}`,
    <Question
      back={back}
      question={question}
      verb={accepts ? "Accept" : "Revoke"}
      grave={!accepts}
      field="reason"
      seen={seen}
      {...again}
    >
      {accepts && (
        <Terms
          version={version}
          criteria={criteria}
          proof={feature?.checklist.find(({ id }) => id === "proof")}
        />
      )}
    </Question>,
    { still: true, status: again ? 409 : 200 },
  );
}

export async function takeAcceptance(c: Context<PageEnv>): Promise<Response> {
  const form = await c.req.parseBody(), reason = String(form.reason ?? "");
  const { action, subject, commit, worktree, back, seen } = await matterOf(c);
  if (form.seen !== seen) {
    return await askAcceptance(c, {
      reason,
      problem: "Its criteria changed while you were reading, so nothing was recorded.",
    });
  }
  const input = { subject, version: commit, reason: reason || undefined };
  const { text } = await performForPerson(OPERATIONS.get(action)!, input, operationContext(c, worktree.root));
  boards.clear();
  // A second line says whether the team can see it yet.
  const [done, ...sharing] = text.split("\n");
  if (sharing.length === 0) return c.redirect(back.href, 303);
  return respond(
    c,
    "Recorded",
    <Outcome
      title="Recorded"
      text={`${done}\n${sharing.join("\n")}`}
      back={{ ...back, label: `Back to ${back.label}` }}
    />,
    { still: true },
  );
}
