import { count, oneLine } from "../core/text.ts";
import { redact } from "../secrets/redact.ts";

/** One line of the report. A failure stops Assay from doing its job; a warning limits it. Both have a remedy. */
export type Check =
  & { name: string; detail: string }
  & ({ status: "ok" } | { status: "warn" | "fail"; remedy: string });

const shown = (text: string): string => oneLine(redact(text), 600);

export const ok = (name: string, detail: string): Check => ({ name, status: "ok", detail: shown(detail) });

const trouble = (status: "warn" | "fail") => (name: string, detail: string, remedy: string): Check => ({
  name,
  status,
  detail: shown(detail),
  remedy: shown(remedy),
});

export const warn = trouble("warn"), fail = trouble("fail");

export const REINSTALL = "Run `assay install`, then restart Claude Code.";

const LOOKS = { ok: ["✓", 32], warn: ["!", 33], fail: ["✗", 31] } as const;

export function render(checks: readonly Check[], inColor: boolean): string {
  const width = Math.max(...checks.map(({ name }) => name.length));
  const lines = checks.map((check) => {
    const [mark, color] = LOOKS[check.status], head = `${mark} ${check.name.padEnd(width)}`;
    const remedy = check.status === "ok" ? "" : `\n${" ".repeat(width + 4)}→ ${check.remedy}`;
    return `${inColor ? `\x1b[${color}m${head}\x1b[0m` : head}  ${check.detail}${remedy}`;
  });
  const { fail = [], warn = [] } = Object.groupBy(checks, ({ status }) => status);
  const summary = fail.length + warn.length > 0
    ? `${count(fail.length, "problem")}, ${count(warn.length, "warning")}.`
    : "All is well.";
  return `${lines.join("\n")}\n\n${summary}`;
}
