import { looksGenerated, variety } from "../realism.ts";
import { type Format, FORMATS } from "./provider-table.ts";
import type { Rule } from "./rule.ts";

/** No provider's credential is longer. */
const LONGEST = 4096;

/** Whether the match is a stretch of encoded data, in which every short prefix turns up sooner or later. */
export function isInsideBlob({ input, index, groups, 0: text }: RegExpExecArray): boolean {
  const start = index - (groups?.head?.length ?? 0), end = index + text.length;
  const before = input.slice(Math.max(0, start - 32), start), after = input.slice(end, end + 32);
  const encoded = /[-_.:]/.test(text) ? /^[\w-]{32}$/ : /^[\w+/-]{32}$/;
  return [before, after].some((side) => encoded.test(side) && variety(side) >= 3 && looksGenerated(side));
}

function providerRule([id, prefixes, body, , head]: Format): Rule {
  const anchors = prefixes.split(" ");
  const lead = head ? `(?<=(?<head>${head.source}))` : "";
  return {
    id,
    anchors,
    wordStart: !head,
    pattern: new RegExp(
      `${lead}(?:${anchors.map(RegExp.escape).join("|")})(?<body>${body.source})(?![A-Za-z\\d])`,
      "y",
    ),
    measure(match) {
      const { head = "", body } = match.groups!;
      const real = body.length <= LONGEST && looksGenerated(head + body) && !isInsideBlob(match);
      return real ? head.length + match[0].length : undefined;
    },
  };
}

export const PROVIDER_RULES: readonly Rule[] = FORMATS.map(providerRule);
