import type { Rule } from "./rules/rule.ts";

export interface Anchor {
  readonly text: string;
  readonly rule: Rule;
}

const MASK = (1 << 18) - 1;
const TOKEN_CHARACTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"];

/** A hash of the last three characters: older ones are shifted out. */
const roll = (hash: number, code: number): number => (hash << 6 ^ code) & MASK;

function hashesOf(opening: string): number[] {
  let hashes = [0];
  for (let at = 0; at < 3; at++) {
    const choices = at < opening.length ? [opening[at]] : TOKEN_CHARACTERS;
    hashes = hashes.flatMap((hash) => choices.map((choice) => roll(hash, choice.charCodeAt(0))));
  }
  return hashes;
}

/** Finds every rule's anchors in one pass, at the cost of one table look-up for each character. */
export class AnchorIndex {
  private readonly groupOf = new Uint16Array(MASK + 1);
  private readonly groups: Anchor[][] = [[]];

  constructor(rules: readonly Rule[]) {
    for (const rule of rules) for (const text of rule.anchors) this.add({ text, rule });
  }

  private add(anchor: Anchor): void {
    const grown = new Map<number, number>();
    for (const hash of hashesOf(anchor.text)) {
      const group = this.groupOf[hash];
      if (!grown.has(group)) grown.set(group, this.groups.push([...this.groups[group], anchor]) - 1);
      this.groupOf[hash] = grown.get(group)!;
    }
  }

  /** Visits each place from `from` up to `to` where one of the given anchors may start. */
  search(text: string, from: number, to: number, visit: (at: number, anchors: readonly Anchor[]) => void): void {
    const { groupOf, groups } = this, end = Math.min(to + 2, text.length);
    for (let at = from, hash = 0; at < end; at++) {
      hash = roll(hash, text.charCodeAt(at));
      const group = groupOf[hash];
      if (group !== 0 && at - 2 >= from) visit(at - 2, groups[group]);
    }
  }
}
