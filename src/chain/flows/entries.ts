import { redactAll } from "../../secrets/redact.ts";
import type { Fact } from "../facts.ts";
import type { ChainRecord } from "../record.ts";

/** A kind of fact that belongs to one flow. Its data is stored with credentials masked, and shown in the journal. */
export interface EntryKind<Data> {
  fact(data: Data): Fact;
  /** Oldest first. */
  all(record: ChainRecord): (Data & { at: number })[];
  last(record: ChainRecord): (Data & { at: number }) | undefined;
}

export function entryKind<Data extends object>(kind: string): EntryKind<Data> {
  const all = (record: ChainRecord) => (record.entries.get(kind) ?? []) as (Data & { at: number })[];
  return {
    fact: (data) => ({ type: "entry", kind, data: redactAll(data) }),
    all,
    last: (record) => all(record).at(-1),
  };
}
