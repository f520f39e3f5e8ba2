import { stringify } from "yaml";
import { count, oneLine } from "../core/text.ts";
import type { Fact, Timed } from "./facts.ts";
import { countsOf, faultOf, quoted } from "./obligations/runs.ts";
import type { ChainRecord } from "./record.ts";

export interface JournalEntry {
  at: number;
  /** "person", "model", "assay", or the name of a seat. */
  by: string;
  what: string;
  /** Word for word, with credentials masked. */
  text?: string;
}

const verbatim = (data: unknown): string => stringify(data, { lineWidth: 0, aliasDuplicateObjects: false }).trimEnd();

function entryOf(record: ChainRecord, fact: Fact): Omit<JournalEntry, "at"> | undefined {
  const seat = (agent: string) => record.spawnOf(agent)?.seat.name ?? "an agent";
  switch (fact.type) {
    case "opened":
      return { by: "assay", what: `opened the chain on ${fact.place.branch}` };
    case "started":
      return { by: "model", what: `started ${fact.plan.flow}`, text: fact.request };
    case "approved":
      return { by: "person", what: "approved the plan", text: verbatim(fact.plan) };
    case "said":
      return { by: fact.by, what: "said", text: fact.text };
    case "written":
      return { by: "model", what: `first wrote ${fact.path}` };
    case "ran": {
      const { command, where, result, unavailable, disturbed } = fact.run;
      const place = { worktree: "", scratch: " without the change", control: " in a copy" }[where];
      const outcome = !result ? unavailable : disturbed ? "disturbed" : faultOf(result) ?? `passed${countsOf(result)}`;
      return { by: "assay", what: `ran ${quoted(command)}${place}: ${outcome}` };
    }
    case "round":
      return { by: "assay", what: `opened a review round: ${fact.round.seats.map(({ name }) => name).join(", ")}` };
    case "assigned":
      return { by: "assay", what: `seated ${fact.seat.name}` };
    case "reported":
    case "filed": {
      const { findings, ...rest } = fact.type === "filed" ? fact.filing : fact;
      const other = "result" in rest ? rest.result : "rulings" in rest && rest.rulings.length > 0 && rest.rulings;
      const listed = findings.length > 0 && findings.map(({ foundIn: _, ...finding }) => finding);
      const text = [other, listed].filter(Boolean).map(verbatim).join("\n") || undefined;
      const what = fact.type === "filed" && !listed ? "reported" : `reported ${count(findings.length, "finding")}`;
      return { by: seat(fact.agent), what, text };
    }
    case "finished": {
      const spawn = record.spawns.find(({ id }) => id === fact.spawn);
      return spawn?.sealed === false ? { by: spawn.seat.name, what: "ended without a report" } : undefined;
    }
    case "transferred":
      return { by: "assay", what: `gave the chain to ${fact.owner ? `session ${fact.owner.session}` : "nobody"}` };
    case "reopened":
      return { by: "assay", what: "reopened the chain" };
    case "disputed":
      return { by: "model", what: `disputed ${fact.finding}`, text: fact.argument };
    case "noted":
      return { by: "model", what: "reviewed its own work", text: fact.note };
    case "entry":
      return { by: "assay", what: `recorded ${fact.kind}`, text: verbatim(fact.data) };
    case "decided": {
      const { decision, channel, reason } = fact, target = "target" in decision ? ` ${decision.target}` : "";
      const by = channel === "daemon" ? "assay" : "person";
      return { by, what: `decided: ${decision.action}${target} (${channel})`, text: reason };
    }
    case "concluded":
      return { by: "assay", what: `found tree ${fact.tree.slice(0, 12)} ${fact.state}` };
    case "ended":
      return { by: "assay", what: `ended the chain: ${fact.how}` };
  }
}

/** All that was said and done in a chain, in order. It is another view of the facts, so nobody can edit it. */
export function journalOf(record: ChainRecord): JournalEntry[] {
  return record.history.flatMap((fact: Timed<Fact>) => {
    const entry = entryOf(record, fact);
    return entry ? [{ at: fact.at, ...entry }] : [];
  });
}

export function journalText(entries: readonly JournalEntry[]): string {
  return entries.map(({ at, by, what, text }) => {
    const when = new Date(at).toISOString().slice(0, 19).replace("T", " ");
    return `${when} ${oneLine(`${by} ${what}`)}${text ? `\n${text.replace(/^/gm, "    ")}` : ""}`;
  }).join("\n");
}

const SHORTEST_TEXT = 200;

function shortened(entry: JournalEntry, limit: number): JournalEntry {
  const { text = "" } = entry;
  if (text.length <= limit) return entry;
  return { ...entry, text: `${text.slice(0, limit).toWellFormed()}… (${text.length - limit} more characters)` };
}

/** The journal for a model, in at most `limit` characters. Long texts give way first, then the middle. Cuts are marked. */
export function journalWithin(entries: readonly JournalEntry[], limit: number): string {
  let text = journalText(entries);
  for (let each = limit >> 1; text.length > limit && each >= SHORTEST_TEXT; each >>= 1) {
    text = journalText(entries.map((entry) => shortened(entry, each)));
  }
  if (text.length <= limit) return text;
  const mark = "\n… (the middle is left out)\n", half = (limit - mark.length) >> 1;
  return (text.slice(0, half) + mark + text.slice(-half)).toWellFormed();
}
