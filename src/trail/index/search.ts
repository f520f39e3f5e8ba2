import type { Passage } from "../facts.ts";
import type { IndexDatabase } from "./database.ts";
import { matchExpression, parseQuery, type Phrase, snippetOf } from "./query.ts";

/** Ranking costs time for each match. When a query matches more chunks than this, the latest are ranked. */
const MAX_RANKED = 2000;
const MAX_SCATTERED_PHRASES = 8;

export interface Hit {
  session: string;
  score: number;
  snippet: Passage;
}

export interface SearchScope {
  sessionOf(transcript: number): string | undefined;
  /** The transcripts to search; all if absent. */
  transcripts?: number[];
  limit: number;
}

interface Match {
  chunk: number;
  transcript: number;
  score: number;
}

function ranked(database: IndexDatabase, expression: string, transcripts?: number[]): Match[] {
  const within = transcripts ? "AND +transcript IN (SELECT value FROM json_each(?))" : "";
  return database.all<Match>(
    `SELECT id AS chunk, transcript, -bm25(words, 2, 1) AS score FROM words CROSS JOIN chunks ON id = words.rowid
     WHERE words MATCH ? ${within}
     ORDER BY words.rowid DESC LIMIT ${MAX_RANKED}`,
    ...[expression, ...transcripts ? [JSON.stringify(transcripts)] : []],
  ).sort((a, b) => b.score - a.score);
}

/** Sessions that hold every phrase, but far apart. They are ranked by the rarest. */
function scattered(database: IndexDatabase, phrases: Phrase[], transcripts?: number[]): Match[] {
  if (phrases.length < 2 || phrases.length > MAX_SCATTERED_PHRASES) return [];
  const holders = phrases.map((phrase) => {
    const query = "SELECT json_group_array(rowid) AS list FROM words WHERE words MATCH ?";
    return { phrase, chunks: database.get<{ list: string }>(query, matchExpression([phrase]))!.list };
  });
  const [rarest, ...others] = holders.sort((a, b) => a.chunks.length - b.chunks.length);
  const long = database.all<{ transcript: number; chunks: string }>(
    `SELECT transcript, json_group_array(id) AS chunks FROM chunks
     WHERE transcript IN (SELECT transcript FROM chunks WHERE id IN (SELECT value FROM json_each(?)))
     GROUP BY transcript HAVING count(*) > 1`,
    rarest.chunks,
  );
  if (long.length === 0) return [];
  const sets = others.map(({ chunks }) => new Set<number>(JSON.parse(chunks))),
    allowed = transcripts && new Set(transcripts);
  const shared = long.filter(({ transcript, chunks }) => {
    const ids: number[] = JSON.parse(chunks);
    return allowed?.has(transcript) !== false && sets.every((set) => ids.some((id) => set.has(id)));
  });
  return ranked(database, matchExpression([rarest.phrase]), shared.map(({ transcript }) => transcript));
}

/** The best sessions for a query, each with its best passage. */
export function search(database: IndexDatabase, query: string, scope: SearchScope): Hit[] {
  const phrases = parseQuery(query), best = new Map<string, Match>();
  if (phrases.length === 0) return [];
  const take = (matches: Match[]) => {
    for (const match of matches) {
      const session = scope.sessionOf(match.transcript);
      if (session && !best.has(session) && best.size < scope.limit) best.set(session, match);
    }
  };
  take(ranked(database, matchExpression(phrases), scope.transcripts));
  if (best.size < scope.limit) take(scattered(database, phrases, scope.transcripts));
  if (best.size === 0) take(ranked(database, matchExpression(phrases, true), scope.transcripts));
  return [...best].map(([session, { chunk, score }]) => {
    const { body } = database.get<{ body: string }>("SELECT body FROM passages WHERE chunk = ?", chunk)!;
    return { session, score, snippet: snippetOf(JSON.parse(body), phrases) };
  });
}
