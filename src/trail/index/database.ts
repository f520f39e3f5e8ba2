import { rmSync } from "node:fs";
import { join } from "node:path";
import type { DatabaseSync, SQLInputValue, StatementSync } from "node:sqlite";
import { messageOf } from "../../core/errors.ts";
import { openSqlite } from "../../store/sqlite.ts";

/** An index of another version is built again from the transcripts. */
const VERSION = 3;

const SCHEMA = `
  CREATE TABLE transcripts (
    id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, configDir TEXT NOT NULL, session TEXT NOT NULL, agent TEXT,
    size INTEGER NOT NULL DEFAULT 0, mtime REAL NOT NULL DEFAULT 0, born REAL NOT NULL DEFAULT 0, card TEXT);
  CREATE INDEX transcripts_by_session ON transcripts (session);
  CREATE TABLE readings (transcript INTEGER PRIMARY KEY, offset INTEGER NOT NULL, mark TEXT NOT NULL, body TEXT NOT NULL);
  CREATE TABLE edits (
    transcript INTEGER NOT NULL, path TEXT NOT NULL, key TEXT NOT NULL, at INTEGER NOT NULL,
    count INTEGER NOT NULL, PRIMARY KEY (transcript, path)) WITHOUT ROWID;
  CREATE INDEX edits_by_key ON edits (key);
  CREATE TABLE chunks (id INTEGER PRIMARY KEY AUTOINCREMENT, transcript INTEGER NOT NULL);
  CREATE INDEX chunks_by_transcript ON chunks (transcript);
  CREATE TABLE passages (chunk INTEGER PRIMARY KEY, body TEXT NOT NULL);
  CREATE VIRTUAL TABLE words USING fts5 (
    prompts, replies, content = '', contentless_delete = 1,
    tokenize = "porter unicode61 remove_diacritics 0 categories 'L* N* M* Co So'");
  INSERT INTO words (words, rank) VALUES ('hashsize', 16000000);
  CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
  PRAGMA user_version = ${VERSION};`;

export const isDamage = (error: unknown): boolean => /not a database|malformed|corrupt/i.test(messageOf(error));

/** What was read from transcripts. Statements are plain SQL and prepared once: the first index runs millions. */
export class IndexDatabase {
  private readonly statements = new Map<string, StatementSync>();

  private constructor(private readonly sqlite: DatabaseSync) {}

  static open(home: string): IndexDatabase {
    let sqlite: DatabaseSync | undefined;
    try {
      sqlite = openSqlite(join(home, "trail-index.db"));
      const version = sqlite.prepare("PRAGMA user_version").get()!.user_version;
      if (version === 0) sqlite.exec(`BEGIN IMMEDIATE; ${SCHEMA} COMMIT`);
      sqlite.exec("PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 4000000; PRAGMA cache_size = -16000");
      if (version === 0 || version === VERSION) return new IndexDatabase(sqlite);
    } catch (error) {
      if (!isDamage(error)) throw error;
    }
    sqlite?.close();
    IndexDatabase.remove(home);
    return IndexDatabase.open(home);
  }

  static remove(home: string): void {
    for (const suffix of ["", "-wal", "-shm"]) rmSync(join(home, `trail-index.db${suffix}`), { force: true });
  }

  private prepared(sql: string): StatementSync {
    let statement = this.statements.get(sql);
    if (!statement) this.statements.set(sql, statement = this.sqlite.prepare(sql));
    return statement;
  }

  /** Returns the id of the last inserted row. */
  run(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.prepared(sql).run(...values).lastInsertRowid);
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.prepared(sql).all(...values) as Row[];
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  transaction(work: () => void): void {
    this.sqlite.exec("BEGIN IMMEDIATE");
    try {
      work();
      this.sqlite.exec("COMMIT");
    } finally {
      if (this.sqlite.isTransaction) this.sqlite.exec("ROLLBACK");
    }
  }

  meta(key: string): string | undefined {
    return this.get<{ value: string }>("SELECT value FROM meta WHERE key = ?", key)?.value;
  }

  setMeta(key: string, value: string): void {
    this.run("REPLACE INTO meta VALUES (?, ?)", key, value);
  }

  bytes(): number {
    return this.get<{ bytes: number }>(
      "SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size",
    )!
      .bytes;
  }

  /** Rewrites the file, so that nothing deleted stays in the word index, a free page or the log. */
  scrub(): void {
    this.sqlite.exec("INSERT INTO words (words) VALUES ('optimize'); VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
  }

  close(): void {
    this.sqlite.close();
  }
}
