import { oneLine } from "../../core/text.ts";
import type { Passage } from "../facts.ts";
import { folded, isAscii, unaccented } from "../text.ts";

/** Scripts that put no spaces between words, and symbols. Each character is a word, and a run of them a phrase. */
const UNSPACED = /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}\p{So}]/gu;
const WORD = /[\p{L}\p{N}\p{M}\p{So}]+/gu;
const NO_WORD = /[^\p{L}\p{N}\p{M}\p{So}]/gu;
const MAX_WORDS = 64;
/** A phrase is found by its first few words, which bounds the pattern's backtracking. */
const SNIPPET = { before: 50, length: 180, words: 4 };

/** Words that must stand together, such as those of a path. */
export type Phrase = string[];

/** Beyond ASCII, words are split here: SQLite knows an older Unicode, and would split text and query differently. */
export function indexable(text: string): string {
  return text.replace(
    /[\x80-\uffff]+/g,
    (run) => unaccented(run).toLowerCase().replace(NO_WORD, " ").replace(UNSPACED, " $& "),
  );
}

/** Any text is a query. Only a pair of double quotes means something: it keeps words together. */
export function parseQuery(query: string): Phrase[] {
  let room = MAX_WORDS;
  return (query.match(/"[^"]*"|[^\s"]+/g) ?? []).flatMap((term) => {
    const words = room > 0 ? indexable(term).toLowerCase().match(WORD)?.slice(0, room) : undefined;
    room -= words?.length ?? 0;
    return words ? [words] : [];
  });
}

export function matchExpression(phrases: Phrase[], prefix = false): string {
  return phrases.map((words) => `"${words.join(" ")}"${prefix && words.at(-1)!.length > 2 ? "*" : ""}`).join(" ");
}

/** Folds text without moving any character, so that a position in the result is one in the original. */
function foldInPlace(text: string): string {
  if (isAscii(text)) return text.toLowerCase();
  return text.replace(
    /[A-Z]+|[\x80-\u303f\uf900-\uffff]/g,
    (part) => folded(part).slice(0, part.length).padEnd(part.length),
  );
}

/** The index matches other forms of an English word too. */
const stemOf = (word: string): string => word.replace(/(?<=[a-z]{3})(ations?|ing|ie[sd]|e[sd]?|[sy])$/, "");

/** The passage that holds the most of the query, cut down to the text around the first match. */
export function snippetOf(passages: Passage[], phrases: Phrase[]): Passage {
  const patterns = phrases.map((words) => {
    const start = isAscii(words[0]) ? "(?<![a-z0-9])" : "";
    return new RegExp(start + words.slice(0, SNIPPET.words).map(stemOf).join("[a-z]{0,6}[^a-z0-9]{0,20}?"));
  });
  let best = { passage: passages[0], found: 0, position: 0 };
  for (const passage of passages) {
    const text = foldInPlace(passage.text);
    const positions = patterns.map((pattern) => text.search(pattern)).filter((position) => position >= 0);
    if (positions.length > best.found) best = { passage, found: positions.length, position: positions[0] };
    if (best.found === phrases.length) break;
  }
  const { text } = best.passage, start = Math.max(0, best.position - SNIPPET.before), end = start + SNIPPET.length;
  const excerpt = oneLine(text.slice(start, end).toWellFormed());
  return { ...best.passage, text: `${start > 0 ? "…" : ""}${excerpt}${end < text.length ? "…" : ""}` };
}
