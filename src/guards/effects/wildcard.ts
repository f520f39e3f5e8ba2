const STAR = "*";
const TOKEN = /\\.|\[[!^]?\]?(?:\[:\w+:\]|[^\]]){0,64}\]|./gsu;
const CLASSES: Record<string, string> = { digit: "0-9", lower: "a-z", upper: "A-Z", alpha: "a-zA-Z", space: " \t\n" };

export const escapeWildcards = (text: string): string => text.replace(/[\\*?[(]/g, "\\$&");
export const unescapeWildcards = (pattern: string): string => pattern.replace(/\\(.)/gs, "$1");
export const hasWildcards = (pattern: string): boolean => /[*?]|\[.+\]|[@!+]\(/.test(pattern.replace(/\\./gs, ""));

function inSet(set: string, character: string): boolean {
  const members = set.slice(1, -1).replace(/^[!^]/, "").replace(/\[:(\w+):\]/g, (_, name) => CLASSES[name] ?? "0-z");
  const found = [...members.matchAll(/(.)(?:-(.))?/gsu)]
    .some(([, low, high = low]) => low <= character && character <= high);
  return found !== /^\[[!^]/.test(set);
}

function fits(token: string, character: string): boolean {
  if (token[0] === "\\") return (token.slice(1) || token) === character;
  return token === "?" || (token[0] === "[" && token.length > 2 ? inSet(token, character) : token === character);
}

/** fnmatch as `find -path`, git pathspecs and `${x%…}` use it: `*` crosses slashes. It never backtracks deeply. */
export function wildcardMatches(pattern: string, text: string): boolean {
  const tokens = pattern.match(TOKEN) ?? [], characters = [...text];
  let token = 0, star = -1, resume = 0;
  for (let at = 0; at < characters.length;) {
    if (tokens[token] === STAR) [star, resume] = [token++, at];
    else if (token < tokens.length && fits(tokens[token], characters[at])) [token, at] = [token + 1, at + 1];
    else if (star >= 0) [token, at] = [star + 1, ++resume];
    else return false;
  }
  return tokens.slice(token).every((rest) => rest === STAR);
}

/** One path segment against one segment of a shell glob. Hidden names need a literal dot. */
export function segmentMatches(pattern: string, name: string): boolean {
  if (name[0] === "." && pattern[0] !== ".") return false;
  const extended = pattern.includes("(") && pattern.match(/^([^(]*)([@!+?*])\(([^()]*)\)(.*)$/s);
  if (!extended) return wildcardMatches(pattern, name);
  const [, before, operator, choices, after] = extended;
  const listed = choices.split("|").some((choice) => wildcardMatches(before + choice + after, name));
  return operator === "!" ? !listed && wildcardMatches(`${before}*${after}`, name) : listed;
}

/** Whether a relative path falls under one of the `--exclude` patterns of rsync or git. */
export function excludeMatches(patterns: readonly string[], path: string): boolean {
  return patterns.map((pattern) => pattern.replace(/^\/|\/$/g, ""))
    .some((pattern) => [`*/${pattern}`, `*/${pattern}/*`].some((form) => wildcardMatches(form, `/${path}`)));
}
