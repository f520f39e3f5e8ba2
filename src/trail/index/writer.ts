import type { Sink } from "../client.ts";
import type { Passage } from "../facts.ts";
import type { Places } from "../place.ts";
import { clip } from "../text.ts";
import type { IndexDatabase } from "./database.ts";
import { indexable } from "./query.ts";

/** Passages are indexed in chunks, so that ranking scores a few rows for each session and not hundreds. */
const CHUNK_CHARS = 24_000;
const MAX_PASSAGE_CHARS = 1_000_000;

export function removeChunk(database: IndexDatabase, id: number): void {
  database.run("DELETE FROM words WHERE rowid = ?", id);
  database.run("DELETE FROM passages WHERE chunk = ?", id);
  database.run("DELETE FROM chunks WHERE id = ?", id);
}

/** Removes all that was read from a transcript, but for its card. */
export function removeContent(database: IndexDatabase, transcript: number): void {
  for (const { id } of database.all<{ id: number }>("SELECT id FROM chunks WHERE transcript = ?", transcript)) {
    removeChunk(database, id);
  }
  database.run("DELETE FROM edits WHERE transcript = ?", transcript);
  database.run("DELETE FROM readings WHERE transcript = ?", transcript);
}

/** Stores what a reader finds in one transcript. */
export class Writer implements Sink {
  private passages: Passage[] = [];
  private chars = 0;
  private begun = false;

  constructor(
    private readonly database: IndexDatabase,
    private readonly transcript: number,
    private readonly places: Places,
  ) {}

  passage(passage: Passage): void {
    if (!this.begun) this.reopenLastChunk();
    this.passages.push({ ...passage, text: clip(passage.text, MAX_PASSAGE_CHARS) });
    this.chars += passage.text.length;
    if (this.chars >= CHUNK_CHARS) this.flush();
  }

  edit(path: string, at: number): void {
    const upsert =
      "INSERT INTO edits VALUES (?, ?, ?, ?, 1) ON CONFLICT DO UPDATE SET at = excluded.at, count = count + 1";
    this.database.run(upsert, this.transcript, path, this.places.keyOf(path), at);
  }

  retract(path: string): void {
    this.database.run("UPDATE edits SET count = count - 1 WHERE transcript = ? AND path = ?", this.transcript, path);
    this.database.run("DELETE FROM edits WHERE transcript = ? AND path = ? AND count = 0", this.transcript, path);
  }

  discard(): void {
    this.passages = [], this.chars = 0;
    removeContent(this.database, this.transcript);
  }

  flush(): void {
    if (this.passages.length === 0) return;
    const column = (prompts: boolean) =>
      indexable(this.passages.filter(({ role }) => (role === "prompt") === prompts).map(({ text }) => text).join("\n"));
    const id = this.database.run("INSERT INTO chunks (transcript) VALUES (?)", this.transcript);
    this.database.run("INSERT INTO passages VALUES (?, ?)", id, JSON.stringify(this.passages));
    this.database.run("INSERT INTO words (rowid, prompts, replies) VALUES (?, ?, ?)", id, column(true), column(false));
    this.passages = [], this.chars = 0;
  }

  private reopenLastChunk(): void {
    this.begun = true;
    const last = this.database.get<{ chunk: number; body: string }>(
      "SELECT chunk, body FROM passages WHERE chunk = (SELECT max(id) FROM chunks WHERE transcript = ?)",
      this.transcript,
    );
    const passages: Passage[] = last ? JSON.parse(last.body) : [];
    const chars = passages.reduce((sum, { text }) => sum + text.length, 0);
    if (!last || chars >= CHUNK_CHARS) return;
    this.passages = passages, this.chars = chars;
    removeChunk(this.database, last.chunk);
  }
}
