import { basename } from "node:path";
import type { FC } from "hono/jsx";
import { count } from "../../src/core/text.ts";
import type { Unready } from "../../src/daemon/page/trail.ts";
import type { State } from "../../src/trail/facts.ts";
import { nameOf, stateText } from "../../src/trail/render.ts";
import { shortId } from "../../src/trail/text.ts";
import type { SessionView } from "../../src/trail/view.ts";
import { Badge, Empty, Meta, type Tone, When } from "../parts.tsx";

export const TONES: Record<State, Tone> = {
  waiting: "warn",
  stalled: "bad",
  working: "busy",
  idle: "good",
  ended: "plain",
};

export type Found = SessionView & { snippet?: string; role?: string };

export const sessionPath = (id: string): string => `/sessions/${encodeURIComponent(id)}`;

export const SessionBadge: FC<{ session: SessionView }> = ({ session }) => (
  <span title={stateText(session)}>
    <Badge tone={TONES[session.state]}>{session.state}</Badge>
  </span>
);

/** Marks the words of a query in a text. */
const Matches: FC<{ text: string; query: string }> = ({ text, query }) => {
  const words = query.match(/[\p{L}\p{N}]{2,}/gu)?.slice(0, 10).join("|");
  return (
    <>
      {words ? text.split(new RegExp(`(${words})`, "iu")).map((part, at) => at % 2 ? <mark>{part}</mark> : part) : text}
    </>
  );
};

export const SessionRows: FC<{ sessions: Found[]; query?: string; brief?: boolean }> = (
  { sessions, query = "", brief },
) => (
  <ul class="rows">
    {sessions.map((session) => {
      const { id, repository, cwd, branch, files, pullRequest, snippet, role } = session;
      const more = [
        files.length > 0 && count(files.length, "file"),
        pullRequest && `#${pullRequest.number}`,
        shortId(id),
      ];
      return (
        <li>
          <div class="body">
            <a class="title" href={sessionPath(id)}>{nameOf(session)}</a>
            {snippet && (
              <p>
                <span class="quiet">{role}:</span> <Matches text={snippet} query={query} />
              </p>
            )}
            <Meta
              of={[
                basename(repository ?? cwd ?? ""),
                branch,
                ...brief ? [] : more,
                <When at={Date.parse(session.lastActivity)} />,
              ]}
            />
          </div>
          <SessionBadge session={session} />
        </li>
      );
    })}
  </ul>
);

export const TrailUnready: FC<{ why: Unready }> = ({ why }) =>
  "problem" in why ? <Empty title="The sessions cannot be read" text={why.problem} /> : (
    <div class="empty">
      <strong>{why.indexing.message}</strong>
      <p>They appear here when that is done.</p>
      <progress aria-label="Indexing" value={why.indexing.done} max={why.indexing.total} />
    </div>
  );
