// Reads what `gh api --include` and `glab api --include` print.

export interface Answer {
  readonly status: number;
  /** By lower-case name. */
  readonly headers: ReadonlyMap<string, string>;
  readonly body: string;
}

/** What both forges ask for when they name no time. */
const USUAL_PAUSE_MS = 60_000;

/** Undefined if no request was answered. */
export function parseAnswer(output: string): Answer | undefined {
  const status = output.match(/^HTTP\/[\d.]+ (\d{3})/)?.[1], gap = output.match(/\r?\n\r?\n/);
  if (!status || !gap) return undefined;
  const lines = output.slice(0, gap.index).matchAll(/^([\w-]+): *(.*)/gm);
  return {
    status: Number(status),
    headers: new Map([...lines].map(([, name, value]) => [name.toLowerCase(), value])),
    body: output.slice(gap.index! + gap[0].length),
  };
}

/** How long a rate limit asks us to wait; undefined if the answer is not one. */
export function pauseAskedBy({ status, headers, body }: Answer, now: number): number | undefined {
  const header = (name: string) => headers.get(name) ?? headers.get(`x-${name}`);
  const spent = header("ratelimit-remaining") === "0";
  // GitHub's GraphQL says so with a 200.
  const limited = status === 429 || status === 403 && (spent || /rate limit/i.test(body)) ||
    /^\{\s*"errors":\s*\[\s*\{\s*"type":\s*"RATE_LIMIT/.test(body);
  if (!limited) return undefined;
  const named = [Number(header("retry-after")) * 1000, spent ? Number(header("ratelimit-reset")) * 1000 - now : NaN];
  return Math.max(1000, named.find(Number.isFinite) ?? USUAL_PAUSE_MS);
}

export const hasNextPage = ({ headers }: Answer): boolean =>
  /\brel="next"/.test(headers.get("link") ?? "") || !!headers.get("x-next-page");

/** The forge's own words on what was wrong. */
export function complaintOf({ status, body }: Answer): string {
  try {
    const { message, error, errors = [] } = JSON.parse(body);
    const parts = [message, error, errors].flat().filter(Boolean).map((part) => part.message ?? part);
    return `${parts.map((part) => typeof part === "string" ? part : JSON.stringify(part)).join("; ")} (HTTP ${status})`;
  } catch {
    return `HTTP ${status}`;
  }
}
