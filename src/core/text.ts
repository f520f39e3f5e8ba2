// Controls and direction overrides could redraw a terminal or reorder what a person approves.
// deno-lint-ignore no-control-regex
const UNPRINTABLE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

/** Text that is safe to show: tabs and line feeds stay, other controls are spelled out. */
export function printable(text: string): string {
  return text.replaceAll("\r\n", "\n")
    .replace(UNPRINTABLE, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Prose on one line, shortened to `limit` characters. */
export function oneLine(text: string, limit = Infinity): string {
  const line = printable(text.replace(/\s+/g, " ").trim());
  return line.length > limit ? `${line.slice(0, limit - 1).toWellFormed()}…` : line;
}

export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${amount} ${amount === 1 ? singular : plural}`;
}

/** "a, b, c and 4 more" */
export function someOf(items: readonly string[], limit = 5): string {
  const shown = items.slice(0, limit).join(", ");
  return items.length > limit ? `${shown} and ${items.length - limit} more` : shown;
}

export function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A Markdown list of at most `limit` items, which says how many it leaves out. */
export function bullets(items: readonly string[], limit = 30): string {
  const rest = items.length > limit ? [`and ${items.length - limit} more`] : [];
  return [...items.slice(0, limit), ...rest].map((item) => `- ${item}`).join("\n");
}

/** Markdown sections, without those that have no text. */
export function sections(parts: readonly (readonly [string, string | false | undefined])[]): string {
  return parts.flatMap(([title, text]) => text ? [`## ${title}\n\n${text}`] : []).join("\n\n");
}

/** A Markdown fence that the text cannot close. */
export function fenced(text: string, language = ""): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

/** A copy of plain data, with `change` applied to every text in it. */
export function mapTexts<Data>(data: Data, change: (text: string) => string): Data {
  return JSON.parse(JSON.stringify(data), (_, value) => typeof value === "string" ? change(value) : value);
}
