// What happened to features travels with the receipts. Each record is a blob that is its own note, so the records of
// two clones merge as a union: none conflicts with another, and none is lost.
import * as z from "zod";
import { mapInTurns } from "../core/turns.ts";
import { readBlobs } from "../git/blobs.ts";
import { attachNote, listNotes, writeBlob } from "../git/notes.ts";
import { redactAll } from "../secrets/redact.ts";
import { owaspSchema, threatSchema } from "./schema.ts";

const objectId = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/), texts = z.array(z.string());

/** `subject` is a feature's key, or the id of a goal that has no feature. */
const common = z.object({ tracker: z.literal(1), subject: z.string(), at: z.iso.datetime() });

/** The content that a record is about: the blob of each file ("" if it is absent), and `tree` for any other file. */
const seen = common.extend({ tree: objectId, files: z.array(z.tuple([z.string(), z.string()])) });

const recordSchema = z.discriminatedUnion("type", [
  seen.extend({
    type: z.literal("proof"),
    state: z.enum(["proven", "waived", "failed"]),
    chain: z.string(),
    /** What its receipt is the note of. The verify flow leaves none. */
    receipt: objectId.optional(),
    revision: z.int(),
    criteria: texts,
    /** What the chains that it builds on proved. Its suite ran their tests again. */
    inherited: texts.optional(),
    changed: texts,
    failing: texts,
    tests: z.object({ passed: z.int(), failed: z.int(), skipped: z.int() }).optional(),
  }),
  common.extend({
    type: z.literal("version"),
    goal: z.object({ id: z.string(), title: z.string(), criteria: texts }),
    commit: objectId,
    /** The commit's tree without the definitions. */
    content: objectId,
    changed: texts,
  }),
  seen.extend({ type: z.literal("acceptance"), content: objectId, terms: z.string(), by: z.string() }),
  /** It names the records that it takes back, so no clock decides between the two. */
  common.extend({ type: z.literal("revocation"), revokes: z.array(objectId), by: z.string() }),
  seen.extend({
    type: z.literal("security"),
    verdict: z.enum(["approved", "rejected"]),
    reviewer: z.enum(["seat", "person"]),
    by: z.string(),
    profile: z.string(),
    findings: texts,
    threats: z.array(threatSchema),
    owasp: owaspSchema,
  }),
  seen.extend({ type: z.literal("docs"), by: z.string() }),
]);

type Stored = z.infer<typeof recordSchema>;
type Draft<Each = Stored> = Each extends unknown ? Omit<Each, "tracker" | "at"> : never;

export type TrackerRecord = Stored & { id: string };
export type RecordOf<Type extends Stored["type"]> = Extract<TrackerRecord, { type: Type }>;
export type Seen = Pick<z.infer<typeof seen>, "tree" | "files">;

export function ofType<Type extends Stored["type"]>(records: readonly TrackerRecord[], type: Type): RecordOf<Type>[] {
  return records.filter((record): record is RecordOf<Type> => record.type === type);
}

/** Returns the record's id. */
export async function addRecord(root: string, draft: Draft): Promise<string> {
  // Paths and blob ids are compared later, and must stay as they are.
  const exact = "files" in draft ? { files: draft.files } : {};
  const record = { tracker: 1, at: new Date().toISOString(), ...redactAll({ ...draft, files: undefined }), ...exact };
  const blob = await writeBlob(root, `${JSON.stringify(record)}\n`);
  await attachNote(root, blob, blob);
  return blob;
}

/** Anyone who can push may have written a note. Of a receipt, only its verdict is kept. */
function parseNote(text = ""): Stored | string | undefined {
  try {
    const data = JSON.parse(text);
    return data.tracker ? recordSchema.safeParse(data).data : String(data.state);
  } catch {
    return undefined;
  }
}

/** Reads the notes of one repository, each blob once. */
export class RecordIndex {
  private readonly parsed = new Map<string, Stored | string | undefined>();
  private last?: { commit: string; records: Map<string, TrackerRecord[]> };

  constructor(private readonly root: string) {}

  /** The records that stand at one commit of the notes, by subject and oldest first. */
  async load(commit: string | undefined): Promise<Map<string, TrackerRecord[]>> {
    if (!commit) return new Map();
    if (this.last?.commit === commit) return this.last.records;
    const notes = await listNotes(this.root, commit), { parsed } = this;
    const unread = [...notes.values()].filter((blob) => !parsed.has(blob));
    const values = await mapInTurns(await readBlobs(this.root, unread), parseNote);
    unread.forEach((blob, index) => parsed.set(blob, values[index]));
    const all = [...notes].flatMap(([object, id]) => {
      const record = parsed.get(id);
      return object === id && typeof record === "object" ? [{ ...record, id }] : [];
    });
    const revoked = new Set(ofType(all, "revocation").flatMap(({ revokes }) => revokes));
    const stands = (record: TrackerRecord) =>
      !revoked.has(record.id) &&
      (record.type !== "proof" || !record.receipt || parsed.get(notes.get(record.receipt) ?? "") === record.state);
    const inOrder = all.filter(stands).sort((one, other) => one.at + one.id < other.at + other.id ? -1 : 1);
    this.last = { commit, records: Map.groupBy(inOrder, ({ subject }) => subject) };
    return this.last.records;
  }
}
