// What only a person can say. None of these is open to the model.
import * as z from "zod";
import { messageOf, Refusal, UsageError } from "../../../core/errors.ts";
import { oneLine } from "../../../core/text.ts";
import { NOTES_REF, pushNotes } from "../../../git/notes.ts";
import { gitLine } from "../../../git/run.ts";
import { withoutHooks } from "../../../git/settings.ts";
import { redact } from "../../../secrets/redact.ts";
import { accept, revoke } from "../../../tracker/acceptance.ts";
import { isGoalId } from "../../../tracker/derive.ts";
import { linksOf } from "../../../tracker/links.ts";
import { addRecord } from "../../../tracker/records.ts";
import { profileOf } from "../../../tracker/scene.ts";
import { type Operation, operation, type OperationContext } from "../../operation.ts";
import { featureOn, nameSchema, trackedWorktree } from "./place.ts";

const common = { reason: z.string().trim().max(1000).optional(), push: z.boolean().default(true) };

async function personAt(root: string): Promise<string> {
  return await gitLine(root, ["config", "user.name"], { accept: [1] }) || "a person";
}

/** A record goes to a remote that has its commit or HEAD, which a squash may have put in its place. Otherwise it stays. */
async function share(root: string, commits: string[], { env }: OperationContext): Promise<string> {
  const remotes = (await gitLine(root, ["remote"])).split("\n").filter(Boolean), byHand = "`assay receipt --push`";
  if (remotes.length === 0) return "";
  const holding = (commit: string) =>
    gitLine(root, ["for-each-ref", "--format=%(refname)", `--contains=${commit}`, "refs/remotes"], { accept: [129] });
  const holders = (await Promise.all(commits.map(holding))).join("\n");
  const remote = ["origin", ...remotes].find((name) => holders.includes(`refs/remotes/${name}/`));
  if (!remote) return `\nOther clones see it after ${byHand}.`;
  return await pushNotes(root, remote, withoutHooks(env)).then(
    () => `\nPushed ${NOTES_REF} to ${remote}.`,
    (error) => `\nIt could not be pushed: ${oneLine(redact(messageOf(error)), 200)} Run ${byHand}.`,
  );
}

function note(context: OperationContext, action: string, subject: string, reason = "no reason given"): Promise<void> {
  const { services, channel } = context, worktree = trackedWorktree(context).root;
  return services.ledger.record({ action, subject, reason: redact(reason), channel, worktree });
}

function deciding(action: "accept" | "revoke", decide: typeof accept): Operation {
  return operation({
    name: action,
    callers: ["person"],
    input: z.object({ subject: nameSchema, version: nameSchema.optional(), ...common }),
    async run({ subject: name, version: named, reason, push }, context) {
      const worktree = trackedWorktree(context), by = await personAt(worktree.root);
      await context.services.tracking.catchUp(worktree, context.env);
      const version = await context.services.tracking.withBoard(worktree, ({ board, ...view }) => {
        const feature = isGoalId(name) ? undefined : featureOn(board, name);
        if (!feature && !board.goalVersions.some(({ subject }) => subject === name)) {
          throw new UsageError(`${oneLine(name)} has no version. \`assay goal list\` shows those that have.`);
        }
        return decide({ ...view, subject: feature?.key ?? name, feature, named, by });
      });
      const what = `version ${version.number} of ${version.subject}, commit ${version.commit.slice(0, 12)}`;
      await note(context, action, what, reason);
      const shared = await share(worktree.root, push ? [version.commit, "HEAD"] : [], context);
      return { data: version, text: `${action === "accept" ? "Accepted" : "Revoked"} ${what}.${shared}` };
    },
  });
}

/** A person's own security review, or their word that the docs are still true. Both are about the files as they are. */
const sign = operation({
  name: "sign",
  callers: ["person"],
  input: z.object({ feature: nameSchema, what: z.enum(["approved", "rejected", "docs"]), ...common }),
  async run({ feature: name, what, reason, push }, context) {
    const worktree = trackedWorktree(context), { root } = worktree, by = await personAt(root);
    if (what === "rejected" && !reason) throw new UsageError("Say what is wrong, with --reason.");
    const feature = await context.services.tracking.withBoard(worktree, async ({ board, scene: { now, records } }) => {
      const feature = featureOn(board, name), subject = feature.key;
      const { code, docs, sources } = linksOf(feature, records.get(subject) ?? [], now);
      if ((what === "docs" ? docs : code).length === 0) {
        throw new Refusal(
          `${subject} has no ${what === "docs" ? "docs" : "files"} yet. Link them with \`assay feature edit\`.`,
        );
      }
      const review = { reviewer: "person" as const, profile: profileOf(feature), threats: [], owasp: {} };
      await addRecord(
        root,
        what === "docs" ? { type: "docs", subject, by, ...now.seen([...docs, ...sources]) } : {
          type: "security",
          subject,
          by,
          verdict: what,
          findings: reason ? [reason] : [],
          ...review,
          ...now.seen(code),
        },
      );
      return feature;
    });
    const said = what === "docs"
      ? `the docs of ${feature.key} are still true`
      : `${feature.key} is ${what} for security`;
    await note(context, "sign", said, reason);
    const shared = await share(root, push && feature.commit ? [feature.commit] : [], context);
    return { data: { key: feature.key, what, by }, text: `Recorded: ${said}, until its files change.${shared}` };
  },
});

export const SIGNING: Operation[] = [deciding("accept", accept), deciding("revoke", revoke), sign];
