import { Refusal, UsageError } from "../../core/errors.ts";
import { briefText } from "../../trail/handover/brief.ts";
import { lineageText } from "../../trail/render-lineage.ts";
import { detailsText, sessionRows } from "../../trail/render.ts";
import { ago, isoTime } from "../../trail/text.ts";
import type { CallContext, OperationContext, Outcome } from "../operation.ts";
import type { TrailInput } from "../operations/trail.ts";
import { forget, forgetQuestion, label } from "./curate.ts";
import { saveHandoff } from "./handoff.ts";
import { release, releaseQuestion } from "./release.ts";
import { chooseSession, retentionNote } from "./subject.ts";
import { takeOver, takeoverQuestion } from "./takeover.ts";
import type { Asking } from "./trail.ts";

/** A question is put together inside a hook call, which has to answer before the shim gives up. */
const QUESTION_TIMEOUT_MS = 7000;

function questionOf(input: TrailInput, asking: Asking): Promise<string | undefined> | undefined {
  if (input.action === "takeover") return takeoverQuestion(input, asking);
  if (input.action === "release") return releaseQuestion(input, asking);
  if (input.action === "forget") return forgetQuestion(input.session, asking);
}

export async function questionFor(input: TrailInput, context: CallContext): Promise<string | undefined> {
  const question = questionOf(input, context);
  if (!question) return undefined;
  const late = Promise.withResolvers<never>();
  const refuse = () =>
    late.reject(new Refusal('Sessions are still being indexed. Call action "list", which waits, then this again.'));
  const timer = setTimeout(refuse, QUESTION_TIMEOUT_MS);
  return await Promise.race([question, late.promise]).finally(() => clearTimeout(timer));
}

export async function act(input: TrailInput, context: OperationContext): Promise<Outcome> {
  const { trail } = context.services.trailing, { action, session: selector, text = "" } = input;
  const { repo, days, state, live, limited, limit } = input, filter = { repo, days, state, live, limited, limit };
  if (input.preview) return { data: {}, text: await questionOf(input, context) ?? "" };
  const none = (what: string) => `${what}. ${retentionNote(context)}`;
  switch (action) {
    case "list": {
      await trail.keeper.sweep();
      const data = await trail.ask(context, "list", filter);
      return { data, text: sessionRows(data.sessions, data.total) || none("No sessions") };
    }
    case "search": {
      const data = await trail.ask(context, "search", text, filter);
      const rows = sessionRows(data.sessions, 0, ({ role, snippet }) => `${role}: ${snippet}`) ||
        none("No session matches");
      const note = data.trimmed ? "\n\nThe oldest text was dropped to keep the index within trail.maxMegabytes." : "";
      return { data, text: rows + note };
    }
    case "file": {
      if (!text) throw new UsageError("Name a file or a folder.");
      const data = await trail.ask(context, "file", text, filter);
      const rows = sessionRows(
        data.sessions,
        data.total,
        ({ changedAt }) => `changed it ${ago(Date.parse(changedAt))}`,
      );
      return { data, text: rows || none("No session is known to have changed that") };
    }
    case "show": {
      const data = await chooseSession(context, selector);
      return { data, text: detailsText(data) };
    }
    case "lineage": {
      const family = await trail.ask(context, "lineage", (await chooseSession(context, selector)).id);
      const edges = family.edges.map((edge) => ({ ...edge, at: isoTime(edge.at) }));
      return { data: { ...family, edges }, text: lineageText(family) };
    }
    case "handoff": {
      const session = await chooseSession(context, selector), handoff = await saveHandoff(context.services, session);
      const brief = briefText(session, handoff);
      return { data: { ...session, ...handoff, brief }, text: brief };
    }
    case "takeover":
      return await takeOver({ ...input, reason: text }, context);
    case "release":
      return await release({ ...input, reason: text }, context);
    case "label":
      return await label(selector, text, input.account ?? false, context);
    case "forget":
      return await forget(selector, context);
  }
}
