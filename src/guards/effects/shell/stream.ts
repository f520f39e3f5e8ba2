import { literal, textsOf, unknown, type Word } from "../effects.ts";

/** What is known of the data that a command prints or receives. */
export interface Stream {
  /** All of it, as one word. */
  readonly content?: Word;
  /** Literal text that is somewhere in it. */
  readonly added?: string;
  /** It is a list of these names. */
  readonly names?: readonly Word[];
  /** It holds lines of this file. */
  readonly source?: string;
  /** It is made from this file, changed or not. */
  readonly origin?: string;
}

export const OPAQUE: Stream = {};
export const printed = (content: Word): Stream => ({ content, added: content.text, source: content.source });
export const SILENT: Stream = printed(literal(""));

/** What a file that receives the stream records about it. */
export const carried = ({ added, source, origin }: Stream = OPAQUE): Stream => ({ added, source, origin });

export function joinWords(words: readonly Word[], separator: string): Word {
  if (words.length === 1) return words[0];
  const text = textsOf(words).join(separator), source = words.find((word) => word.source)?.source;
  return { text, known: words.every(({ known }) => known), source };
}

export function concatenate(all: readonly Stream[]): Stream {
  const streams = all.filter((stream) => stream !== SILENT);
  if (streams.length <= 1) return streams[0] ?? SILENT;
  const contents = streams.flatMap(({ content }) => content ?? []);
  const whole = contents.length === streams.length, names = streams.flatMap((stream) => stream.names ?? []);
  if (whole && names.length === 0) return printed(joinWords(contents, ""));
  return {
    added: streams.map(({ added }) => added ?? "").join("") || undefined,
    names: names.length > 0 ? names : undefined,
    source: streams.find(({ source }) => source)?.source,
    origin: streams.find(({ origin }) => origin)?.origin,
  };
}

/** The words that `xargs` or `read` would take from a stream. */
export function itemsOf({ names, content }: Stream | undefined = OPAQUE, separator: RegExp): readonly Word[] {
  if (names) return names;
  return content?.known ? content.text.split(separator).filter(Boolean).map(literal) : [unknown("{}")];
}
