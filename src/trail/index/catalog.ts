import type { Card } from "../facts.ts";
import type { IndexDatabase } from "./database.ts";
import type { FoundFile } from "./scan.ts";

export interface Entry extends FoundFile {
  id: number;
  born: number;
  /** Absent when a limit dropped the transcript. The entry stays, so that the file is not read again. */
  card?: Card;
}

export type Indexed = Entry & { card: Card };

type StoredEntry = [number, string, string, string, string | null, number, number, number, Card | null];

/** SQLite hands over one string much faster than thousands of rows. */
const ENTRIES = `SELECT '[' || coalesce(group_concat(
  rtrim(json_array(id, path, configDir, session, agent, size, mtime, born), ']') || ',' || coalesce(card, 'null') || ']'
), '') || ']' AS json FROM transcripts`;

/** Every indexed transcript's card, in memory. */
export class Catalog {
  readonly byPath = new Map<string, Entry>();
  readonly byId = new Map<number, Entry>();
  readonly bySession = new Map<string, Entry[]>();
  /** The sessions whose entries changed. Whoever keeps something made from them empties it. */
  readonly changed = new Set<string>();

  constructor(private readonly database: IndexDatabase) {
    this.reload();
  }

  /** Takes over what the database holds for these files, or for all. */
  reload(paths?: string[]): void {
    if (!paths) {
      for (const session of this.bySession.keys()) this.changed.add(session);
      for (const map of [this.byPath, this.byId, this.bySession]) map.clear();
    }
    const { json } = paths
      ? this.database.get<{ json: string }>(
        `${ENTRIES} WHERE path IN (SELECT value FROM json_each(?))`,
        JSON.stringify(paths),
      )!
      : this.database.get<{ json: string }>(ENTRIES)!;
    for (const [id, path, configDir, session, agent, size, mtime, born, card] of JSON.parse(json) as StoredEntry[]) {
      const entry = {
        id,
        path,
        configDir,
        session,
        agent: agent ?? undefined,
        size,
        mtime,
        born,
        card: card ?? undefined,
      };
      const known = this.byPath.get(path), siblings = this.bySession.get(session);
      this.changed.add(session);
      if (known) Object.assign(known, entry);
      else {
        this.byPath.set(path, entry), this.byId.set(id, entry);
        if (siblings) siblings.push(entry);
        else this.bySession.set(session, [entry]);
      }
    }
  }

  /** A session's own transcript. Of copies in several accounts, it is the one that went furthest, or else the original. */
  main(session: string): Indexed | undefined {
    let best: Indexed | undefined;
    for (const entry of this.bySession.get(session) ?? []) {
      if (entry.agent || !entry.card) continue;
      const lead = best ? (entry.card.lastAt ?? 0) - (best.card.lastAt ?? 0) || best.born - entry.born : 1;
      if (lead > 0) best = entry as Indexed;
    }
    return best;
  }

  subagents(session: string): Indexed[] {
    const entries = (this.bySession.get(session) ?? []).filter(({ agent, card }) => agent && card) as Indexed[];
    return [...new Map(entries.map((entry) => [entry.agent, entry])).values()];
  }
}
