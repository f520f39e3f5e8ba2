import { count, oneLine } from "../../core/text.ts";
import type { Details } from "../answers.ts";
import type { Story } from "../facts.ts";
import { nameOf, resumeText, stateText } from "../render.ts";
import { ago, clip } from "../text.ts";

import type { Uncommitted } from "./carry.ts";

const SHOWN_FILES = 30;

export interface ChainBrief {
  id: string;
  title: string;
  state: string;
  criteria: string[];
  obligations: { id: string; status: string }[];
}

/** The facts that another session needs to go on. They are saved, so they outlive the transcript and the worktree. */
export interface Handoff extends Omit<Story, "restarts"> {
  chain?: ChainBrief;
  uncommitted?: { files: Uncommitted["files"]; total: number; at: number };
  /** Why `uncommitted` is missing or old. */
  worktreeProblem?: string;
}

const quoted = (text: string): string => text.split("\n").map((line) => `> ${line}`.trimEnd()).join("\n");
const bullets = (items: string[]): string => items.map((item) => `- ${oneLine(item)}`).join("\n");

function chainText({ id, title, state, criteria, obligations }: ChainBrief): string {
  const standing = obligations.map(({ id, status }) => `${id} ${status}`).join(", ");
  return `${id}, "${oneLine(title)}", is ${state}${standing && `: ${standing}`}.\n\n${
    bullets(criteria.map((text) => clip(text, 200)))
  }`;
}

function uncommittedText({ uncommitted, worktreeProblem }: Handoff): string | undefined {
  if (!uncommitted) return worktreeProblem;
  const { files, total, at } = uncommitted, shown = files.slice(0, SHOWN_FILES);
  return [
    worktreeProblem && `${worktreeProblem} As last seen, ${ago(at)}:`,
    total === 0 ? "None." : bullets(shown.map(({ status, path }) => `${status} ${path}`)),
    total > shown.length && `… and ${count(total - shown.length, "more file")}.`,
  ].filter(Boolean).join("\n");
}

/** The brief, in Markdown. What people and models wrote is quoted, so it cannot pass for a part of the brief. */
export function briefText(session: Details | undefined, handoff: Handoff): string {
  const { goal, plan, summary, lastReply, chain, tasks, prompts } = handoff;
  const sections = {
    "Goal of the session that it was forked from": session?.parentGoal && quoted(session.parentGoal),
    Goal: goal && quoted(goal),
    Chain: chain && chainText(chain),
    "Uncommitted files": uncommittedText(handoff),
    Plan: plan && quoted(plan),
    Tasks: bullets(tasks.map(({ text, status }) => `[${status}] ${text}`)),
    "Recent prompts": bullets(prompts),
    "Last reply": lastReply && quoted(lastReply),
    "Summary at the last compaction": summary && quoted(summary),
  };
  const facts = session && [
    `Session ${session.id}: ${stateText(session)}, last active ${ago(Date.parse(session.lastActivity))}`,
    `Worktree: ${session.worktree ?? session.cwd}${session.branch ? `, branch ${session.branch}` : ""}`,
    ...session.pullRequest ? [`Pull request: #${session.pullRequest.number} ${session.pullRequest.url ?? ""}`] : [],
    `Resume: ${resumeText(session)}`,
  ];
  return [
    `# Handoff: ${session ? nameOf(session) : oneLine(chain?.title ?? "")}`,
    ...facts ? [bullets(facts)] : [],
    ...Object.entries(sections).filter(([, body]) => body).map(([name, body]) => `## ${name}\n\n${body}`),
  ].join("\n\n");
}
