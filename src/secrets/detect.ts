import { PRESET_LEAD } from "./rules/preset-lead.ts";
import { Search } from "./search.ts";
import { giveWay } from "../core/turns.ts";

export interface Secret {
  readonly rule: string;
  readonly value: string;
  /** Counted from 1. */
  readonly line: number;
}

/** The most text that is searched in one step. Even the worst takes only a few milliseconds. */
const STRETCH = 2 * 1024;
const SHORT_TEXT = 32 * 1024;

/** True only if `text` is short and holds no credential. This is the check that an ordinary call pays for. */
export function isPlainlyClean(text: string): boolean {
  return text.length <= SHORT_TEXT && new Search(text).advance().findings().length === 0;
}

/** Every credential in `text`, in order. */
export async function detectSecrets(text: string): Promise<Secret[]> {
  const search = new Search(text), secrets: Secret[] = [];
  while (!search.advance(STRETCH).done) await giveWay();
  await giveWay();
  let line = 1, nextBreak: number | undefined;
  for (const finding of search.findings()) {
    const value = text.slice(finding.start, finding.end);
    const isLead = finding.rule === PRESET_LEAD.id;
    const rule = isLead
      ? await (await import("./preset.ts")).presetRuleFor(value.slice(0, SHORT_TEXT / 2))
      : finding.rule;
    nextBreak ??= text.indexOf("\n");
    for (; nextBreak >= 0 && nextBreak < finding.start; line++) nextBreak = text.indexOf("\n", nextBreak + 1);
    if (rule) secrets.push({ rule, value, line });
    await giveWay();
  }
  return secrets;
}
