import type { Session } from "./sessions.ts";
import { folded } from "./text.ts";

const MIN_PREFIX = 4;

/**
 * The sessions that a selector means: those that it names exactly or, failing that, those that it is part of the name of.
 * `folder` is the selector read as a path. A loose match never picks the session that is asking.
 */
export function candidates(sessions: Session[], selector: string, folder: string, asking?: string): Session[] {
  const wanted = folded(selector), number = Number(/^(?:pr\s*|mr\s*)?[#!]?(\d+)$/.exec(wanted)?.[1]);
  // A URL copied from the browser may name a tab or a comment.
  const url = selector.replace(/(\/(?:pull|merge_requests)\/\d+)[/?#].*$/, "$1");
  const names = ({ label, title, name, branch }: Session) => [label, title, name, branch].map((it) => folded(it ?? ""));
  const tiers: ((session: Session) => unknown)[] = [
    ({ label }) => label && folded(label) === wanted,
    (session) =>
      wanted.length >= MIN_PREFIX && session.id.startsWith(wanted) || session.chain?.id === wanted ||
      session.card?.pullRequests?.some((pull) => pull.number === number || pull.url === url) ||
      (session.worktree ?? session.cwd) === folder || names(session).includes(wanted),
    (session) =>
      session.id !== asking &&
      (session.id.startsWith(wanted) || session.worktree?.endsWith(`/${selector}`) ||
        names(session).some((name) => name.includes(wanted))),
  ];
  for (const matches of tiers) {
    const found = sessions.filter(matches);
    if (found.length > 0) return found;
  }
  return [];
}
