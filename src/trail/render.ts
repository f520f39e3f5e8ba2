import { count, oneLine, someOf } from "../core/text.ts";
import type { Details } from "./answers.ts";
import { ago, shortId } from "./text.ts";
import type { SessionView } from "./view.ts";

const STATE_WORDS = {
  waiting: "waiting for you",
  stalled: "stalled on a usage limit",
  working: "working",
  idle: "idle",
  ended: "ended",
};

export function stateText({ state, waitingFor, live, limit }: SessionView): string {
  const notes = [
    waitingFor,
    state === "stalled" && limit?.resetsAt && `resets ${limit.resetsAt.slice(0, 16)}Z`,
    state === "stalled" && !live && "closed",
    limit?.recovered && "recovered from a usage limit",
    live === "unverified" && "process not visible from here",
  ].filter(Boolean);
  return STATE_WORDS[state] + (notes.length > 0 ? ` (${notes.join("; ")})` : "");
}

export function nameOf({ label, title }: SessionView): string {
  return `${label ? `[${label}] ` : ""}${title ?? "(no prompt yet)"}`;
}

export function resumeText({ id, resume }: SessionView): string {
  return resume ?? `assay trail handoff ${shortId(id)}  # the transcript is gone`;
}

const compact = (amount: number): string =>
  amount >= 1e6 ? `${(amount / 1e6).toFixed(1)}M` : amount >= 1e3 ? `${Math.round(amount / 1e3)}k` : String(amount);

function whereText(view: SessionView): string {
  return oneLine(
    [
      view.worktree ?? view.cwd,
      view.branch,
      view.pullRequest && `#${view.pullRequest.number}`,
      view.chain && `chain ${view.chain.id}`,
      view.account.label,
      view.files.length > 0 && count(view.files.length, "file"),
      view.tokens.total > 0 && `${compact(view.tokens.total)} tokens`,
    ].filter(Boolean).join(" · "),
  );
}

/** A few lines for each session. `extra` adds one of its own. */
export function sessionRows<View extends SessionView>(
  views: View[],
  total: number,
  extra?: (view: View) => string,
): string {
  const rows = views.map((view) =>
    [
      `${shortId(view.id)}  ${nameOf(view)}`,
      `${stateText(view)} · ${ago(Date.parse(view.lastActivity))}`,
      whereText(view),
      extra?.(view),
      resumeText(view),
    ].filter(Boolean).join("\n  ")
  );
  return [...rows, ...total > views.length ? [`… and ${total - views.length} more.`] : []].join("\n\n");
}

export function detailsText(session: Details): string {
  const { tokens, pullRequest, chain, limit, worktree: root } = session;
  const fields = {
    State: `${stateText(session)}${session.pid ? `, pid ${session.pid}` : ""}${session.archived ? ", archived" : ""}`,
    Takeover: session.availability.replace("-", " "),
    Active: `${ago(Date.parse(session.lastActivity))}, started ${session.startedAt}`,
    Account: session.account.label ?? session.account.id,
    Repository: session.repository,
    Worktree: session.worktree ?? session.cwd,
    Branch: session.branch,
    "Pull request": pullRequest && `#${pullRequest.number} ${pullRequest.url ?? ""}`,
    Chain: chain && `${chain.id} ${chain.title}`,
    Model: session.model,
    Tokens: `${compact(tokens.input)} in, ${compact(tokens.output)} out, ` +
      `${compact(tokens.cacheRead)} read from cache, ${compact(tokens.cacheWrite)} written to it`,
    "Usage limit": limit && `${limit.message} (${ago(Date.parse(limit.at))})`,
    Subagents: session.subagents,
    Files: someOf(
      session.files.map((path) => root && path.startsWith(`${root}/`) ? path.slice(root.length + 1) : path),
      20,
    ),
    Goal: session.goal && oneLine(session.goal, 300),
    "Last reply": session.lastReply && oneLine(session.lastReply, 300),
  };
  return [
    `${session.id}  ${nameOf(session)}`,
    ...Object.entries(fields).filter(([, value]) => value).map(([name, value]) =>
      `  ${name.padEnd(13)}${oneLine(String(value))}`
    ),
    `  ${"Resume".padEnd(13)}${resumeText(session)}`,
    ...session.prompts.length > 0
      ? ["", "Recent prompts:", ...session.prompts.map((text) => `  - ${oneLine(text)}`)]
      : [],
  ].join("\n");
}
