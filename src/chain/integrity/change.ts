import { digest } from "../../core/digest.ts";
import { oneLine } from "../../core/text.ts";
import { redact } from "../../secrets/redact.ts";

/** A change that makes a green run say less than it did on the base. */
export interface TestChange {
  /** A digest of the change's content: it survives unrelated edits, and not a further weakening. */
  readonly id: string;
  readonly kind: "script" | "config" | "deleted" | "skipped" | "only" | "assertions";
  readonly path: string;
  readonly detail: string;
  /** What a pinned command runs has changed, so it is not run until a person accepts this. */
  readonly withholdsRun: boolean;
}

/** `content` is all that the change consists of; `detail` may be cut short. */
export function testChange(kind: TestChange["kind"], path: string, detail: string, content: unknown): TestChange {
  return {
    id: digest(JSON.stringify([kind, path, content])).slice(0, 16),
    kind,
    path,
    detail: oneLine(redact(detail), 300),
    withholdsRun: kind === "script" || kind === "config",
  };
}

/** "`old` → `new`". Long texts are shown from just before they part, so that the difference is in view. */
export function beforeAndAfter(before: string | undefined, after: string | undefined): string {
  const [old, current] = [before, after].map((text) => oneLine(redact(text ?? "")));
  let common = 0;
  while (common < old.length && old[common] === current[common]) common++;
  const from = Math.max(old.length, current.length) > 110 ? Math.max(0, common - 30) : 0;
  const show = (text: string) => `\`${from > 0 ? "…" : ""}${oneLine(text.slice(from), 110)}\``;
  if (before === undefined) return `added: ${show(current)}`;
  return after === undefined ? `removed, was ${show(old)}` : `changed: ${show(old)} → ${show(current)}`;
}
