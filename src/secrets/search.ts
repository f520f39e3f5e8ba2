import { AnchorIndex } from "./anchors.ts";
import { ASSIGNMENT_RULE } from "./rules/assignment.ts";
import { KEY_RULES } from "./rules/keys.ts";
import { PRESET_LEAD } from "./rules/preset-lead.ts";
import { PROVIDER_RULES } from "./rules/providers.ts";
import type { Finding, Rule } from "./rules/rule.ts";
import { LOGIN_OPTION_RULE, URL_RULE } from "./rules/url.ts";

/** Where findings overlap, the earlier rule names them. */
const RULES = [...PROVIDER_RULES, ...KEY_RULES, URL_RULE, LOGIN_OPTION_RULE, ASSIGNMENT_RULE, PRESET_LEAD];
const RANK = new Map(RULES.map(({ id }, rank) => [id, rank]));

/** A word also begins after an escape: `\n` in JSON, `%3D` in a URL, a terminal colour. */
const WORD_START = /(?<![A-Za-z\d])|(?<=\\[nrt]|%[\dA-F]{2}|\[[\d;]{1,12}m)/y;

const NAME_LENGTH = 16;

/** Overlapping findings are one, so that no part of either is left unmasked. A mere lead adds nothing. */
function combine(first: Finding, second: Finding): Finding {
  const [named, other] = RANK.get(second.rule)! < RANK.get(first.rule)! ? [second, first] : [first, second];
  if (other.rule === PRESET_LEAD.id) return named;
  return { rule: named.rule, start: first.start, end: Math.max(first.end, second.end) };
}

let index: AnchorIndex | undefined;

/** One pass over a text with our own rules. It can be made in stretches. */
export class Search {
  private readonly found: Finding[] = [];
  /** No rule reads again what it has matched, which keeps the time linear. */
  private readonly readUpTo = new Map<Rule, number>();
  private position = 0;

  constructor(private readonly text: string) {}

  get done(): boolean {
    return this.position >= this.text.length;
  }

  advance(length = this.text.length): this {
    index ??= new AnchorIndex(RULES);
    index.search(this.text, this.position, this.position += length, (at, anchors) => {
      for (const { text, rule } of anchors) if (this.text.startsWith(text, at)) this.attempt(rule, at);
    });
    return this;
  }

  private attempt(rule: Rule, at: number): void {
    WORD_START.lastIndex = rule.pattern.lastIndex = at;
    if (at < (this.readUpTo.get(rule) ?? 0) || rule.wordStart && !WORD_START.test(this.text)) return;
    const match = rule.pattern.exec(this.text);
    if (!match) return;
    const end = at + match[0].length, length = rule.measure(match);
    // What was not a value may end in the next name: `secret = env.JWT_SECRET || "…"`.
    this.readUpTo.set(rule, length ? end : end - NAME_LENGTH);
    if (length) this.found.push({ rule: rule.id, start: end - length, end });
  }

  /** In order, and without overlaps. It includes the leads for secretlint that no other rule has claimed. */
  findings(): Finding[] {
    const merged: Finding[] = [];
    for (const next of this.found.sort((a, b) => a.start - b.start)) {
      const last = merged.at(-1);
      if (!last || next.start >= last.end) merged.push(next);
      else merged[merged.length - 1] = combine(last, next);
    }
    return merged;
  }
}
