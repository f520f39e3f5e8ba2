import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { transcriptFolder } from "../../claude/transcripts/layout.ts";
import { UsageError } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import { redact } from "../../secrets/redact.ts";
import type { Details } from "../../trail/answers.ts";
import { nameOf } from "../../trail/render.ts";
import { shortId } from "../../trail/text.ts";
import type { OperationContext, Outcome } from "../operation.ts";
import { chooseSession } from "./subject.ts";
import type { Asking } from "./trail.ts";

/** `account` labels the account that the session ran under. An empty text removes a label. */
export async function label(
  selector: string | undefined,
  text: string,
  account: boolean,
  context: OperationContext,
): Promise<Outcome> {
  const { notes } = context.services.trailing.trail, label = oneLine(redact(text), 80);
  const folder = account && selector?.includes("/") && resolve(context.cwd, selector);
  const session = folder && existsSync(transcriptFolder(folder))
    ? undefined
    : await chooseSession(context, selector, false);
  const subject = !session ? folder as string : account ? session.account.id : session.id;
  await notes.setLabel(subject, label);
  const what = account ? `account ${subject}` : `session ${shortId(subject)}`;
  return {
    data: { [account ? "account" : "session"]: subject, label: label || null },
    text: label ? `Labelled ${what} "${label}".` : `Removed the label of ${what}.`,
  };
}

function toForget(selector: string | undefined, asking: Asking): Promise<Details> {
  if (selector === undefined) throw new UsageError("Name the session to forget.");
  return chooseSession(asking, selector, false);
}

export async function forgetQuestion(selector: string | undefined, asking: Asking): Promise<string> {
  const session = await toForget(selector, asking);
  return `Forget session ${shortId(session.id)} "${nameOf(session)}"?\n` +
    "Assay removes its text, handoff, label and links for good, and never indexes it again.\n" +
    "Claude Code's own transcript stays.";
}

export async function forget(selector: string | undefined, context: OperationContext): Promise<Outcome> {
  const { trail } = context.services.trailing, { id, transcript } = await toForget(selector, context);
  trail.forgotten.add(id);
  await trail.recorder.save();
  await trail.notes.forget(id);
  await trail.messenger.load();
  // Every query begins by purging the index of forgotten sessions.
  await trail.ask(context, "list", { limit: 0 });
  const left = transcript ? ` Claude Code's own transcript is untouched: ${transcript}` : "";
  return { data: { forgotten: id, transcript }, text: `Forgot session ${shortId(id)}.${left}` };
}
