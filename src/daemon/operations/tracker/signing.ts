// What only a person can say. None of these is open to the model.
import * as z from "zod";
import { Refusal, UsageError } from "../../../core/errors.ts";
import { oneLine } from "../../../core/text.ts";
import { gitLine } from "../../../git/run.ts";
import { redact } from "../../../secrets/redact.ts";
import { accept, type Deciding, revoke } from "../../../tracker/acceptance.ts";
import type { Version } from "../../../tracker/board.ts";
import { isGoalId } from "../../../tracker/derive.ts";
import { linksOf } from "../../../tracker/links.ts";
import { addRecord } from "../../../tracker/records.ts";
import { profileOf } from "../../../tracker/scene.ts";
import { type Operation, operation, type OperationContext } from "../../operation.ts";
import { type Parcel, recordsOn, revocationOf, share } from "../../tracker/sharing.ts";
import { featureOn, nameSchema, trackedWorktree } from "./place.ts";

const common = { reason: z.string().trim().max(1000).optional(), push: z.boolean().default(true) };

async function personAt(root: string): Promise<string> {
  return await gitLine(root, ["config", "user.name"], { accept: [1] }) || "a person";
}

function note(context: OperationContext, action: string, subject: string, reason = "no reason given"): Promise<void> {
  const { services, channel } = context, worktree = trackedWorktree(context).root;
  return services.ledger.record({ action, subject, reason: redact(reason), channel, worktree });
}

type Decide = (deciding: Deciding) => Promise<{ version: Version; parcel: () => Promise<Parcel | undefined> }>;

const accepting: Decide = async (deciding) => {
  const version = await accept(deciding);
  return { version, parcel: () => recordsOn(deciding.survey, version.subject, version.commit, version.content) };
};

const revoking: Decide = async (deciding) => {
  const { version, id, revokes } = await revoke(deciding), { root } = deciding.survey.worktree;
  return { version, parcel: () => revocationOf(root, id, revokes) };
};

function deciding(action: "accept" | "revoke", decide: Decide): Operation {
  return operation({
    name: action,
    callers: ["person"],
    input: z.object({ subject: nameSchema, version: nameSchema.optional(), ...common }),
    async run({ subject: name, version: named, reason, push }, context) {
      const { tracking } = context.services, worktree = trackedWorktree(context), by = await personAt(worktree.root);
      // Someone else may have accepted or revoked it since the last pull.
      await (push ? tracking.fetch(worktree, context.env) : tracking.catchUp(worktree, context.env));
      const { version, parcel } = await tracking.withBoard(worktree, ({ board, ...view }) => {
        const feature = isGoalId(name) ? undefined : featureOn(board, name);
        if (!feature && !board.goalVersions.some(({ subject }) => subject === name)) {
          throw new UsageError(`${oneLine(name)} has no version. \`assay goal list\` shows those that have.`);
        }
        return decide({ ...view, subject: feature?.key ?? name, feature, named, by });
      });
      const what = `version ${version.number} of ${version.subject}, commit ${version.commit.slice(0, 12)}`;
      await note(context, action, what, reason);
      const shared = await share(
        worktree.root,
        push ? await tracking.inTurn(worktree, parcel) : undefined,
        context.env,
      );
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
    const { key, commit } = feature;
    const parcel = push && commit
      ? await context.services.tracking.inTurn(worktree, (survey) => recordsOn(survey, key, commit))
      : undefined;
    const shared = await share(root, parcel, context.env);
    return { data: { key, what, by }, text: `Recorded: ${said}, until its files change.${shared}` };
  },
});

export const SIGNING: Operation[] = [deciding("accept", accepting), deciding("revoke", revoking), sign];
