import { join } from "node:path";
import { realPath } from "../../core/files.ts";
import type { ClientFiles, Reading, TranscriptFile } from "../client.ts";
import { HOUR, type Story } from "../facts.ts";
import { Catalog } from "./catalog.ts";
import { Changes } from "./changes.ts";
import type { IndexDatabase } from "./database.ts";
import { indexTranscripts } from "./indexer.ts";
import { adoptLimits, cutoffOf, dropEntries, dropExpired, enforceCap, type Limits } from "./limits.ts";
import { type FoundFile, rootsOf } from "./scan.ts";

/** Up to this much is read in less time than another process takes to start. */
const SMALL_JOB = { bytes: 8 << 20, files: 200 };

/** Indexes in another process, at low priority. */
export type BulkIndexer = (files: TranscriptFile[], bytes: number) => Promise<void>;

export interface Refresh extends Limits {
  configDirs: string[];
  /** Look only at this transcript and its subagents'. */
  only?: string;
}

/** The index of all transcripts, and what keeps it up to date. */
export class TranscriptIndex {
  readonly catalog: Catalog;
  private readonly changes: Changes;
  private sweptAt = 0;

  constructor(readonly database: IndexDatabase, private readonly client: ClientFiles, home: string) {
    this.catalog = new Catalog(database);
    this.changes = new Changes(client, join(home, "run", "trail-watch"));
  }

  /** When this returns, the index holds everything that was written before it was called. */
  async refresh(request: Refresh, forgotten: ReadonlySet<string>, inBulk: BulkIndexer): Promise<void> {
    const { database, catalog, changes } = this, roots = rootsOf(this.client, request.configDirs);
    this.purge(forgotten);
    if (adoptLimits(database, catalog, request)) changes.reset(), this.sweptAt = 0;
    const only = request.only && realPath(request.only), cutoff = cutoffOf(request.keepDays);
    const found = only ? changes.at(roots, [only, only.replace(/\.\w+$/, "")]) : await changes.since(roots);
    const stale = found.filter(({ path, session, size, mtime }) => {
      const known = catalog.byPath.get(path);
      return (known?.size !== size || known.mtime !== mtime) && mtime >= cutoff && !forgotten.has(session);
    });
    // Oldest first, so that later chunks are more recent ones.
    if (stale.length > 0) await this.read(stale.sort((a, b) => a.mtime - b.mtime), inBulk);
    const sweeps = Date.now() - this.sweptAt > HOUR;
    if (sweeps) this.sweptAt = Date.now();
    const suspects = sweeps ? [...catalog.byId.values()] : stale.flatMap(({ path }) => catalog.byPath.get(path) ?? []);
    dropExpired(database, catalog, suspects, request.keepDays);
    enforceCap(database, catalog, request.maxBytes);
  }

  private async read(files: FoundFile[], inBulk: BulkIndexer): Promise<void> {
    const unread = ({ path, size }: FoundFile) => {
      const known = this.catalog.byPath.get(path);
      return known?.card && known.size < size ? size - known.size : size;
    };
    const bytes = files.reduce((sum, file) => sum + unread(file), 0);
    if (bytes > SMALL_JOB.bytes || files.length > SMALL_JOB.files) await inBulk(files, bytes);
    else indexTranscripts(this.database, this.client, files);
    this.catalog.reload(files.map(({ path }) => path));
  }

  private purge(forgotten: ReadonlySet<string>): void {
    const entries = [...forgotten].flatMap((session) => this.catalog.bySession.get(session) ?? []);
    // The flag makes sure that a purge that was cut short is finished.
    if (entries.length > 0) this.database.setMeta("unscrubbed", "yes");
    dropEntries(this.database, this.catalog, entries, true);
    if (!this.database.meta("unscrubbed")) return;
    this.database.scrub();
    this.database.setMeta("unscrubbed", "");
  }

  storyOf(session: string): Story | undefined {
    const transcript = this.catalog.main(session)?.id ?? 0;
    const row = this.database.get<{ body: string }>("SELECT body FROM readings WHERE transcript = ?", transcript);
    return row && (JSON.parse(row.body) as Reading).story;
  }

  /** The files that a session and its subagents changed. */
  filesOf(session: string): string[] {
    return this.database.all<{ path: string }>(
      "SELECT DISTINCT edits.path FROM transcripts JOIN edits ON transcript = id WHERE session = ?",
      session,
    ).map(({ path }) => path);
  }

  /** When each session last changed the file with this key, or a file below it. */
  editsOf(key: string): { session: string; at: number }[] {
    return this.database.all(
      `SELECT session, max(at) AS at FROM edits CROSS JOIN transcripts ON transcript = id
       WHERE key = ?1 OR (key > ?1 || '/' AND key < ?1 || '0') GROUP BY session`,
      key,
    );
  }
}
