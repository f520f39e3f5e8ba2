import { basename } from "node:path";
import type { FC } from "hono/jsx";
import type { Unready } from "../../src/daemon/page/trail.ts";
import type { Filter } from "../../src/trail/answers.ts";
import { STATES } from "../../src/trail/facts.ts";
import { amount, Buttons, Empty, Filters, queryOf, Select } from "../parts.tsx";
import { type Found, SessionRows, TrailUnready } from "./row.tsx";

const SPANS = [["", "Any time"], ["1", "Last day"], ["7", "Last week"], ["30", "Last 30 days"]];

interface Props {
  query: string;
  filter: Filter;
  found: { answer: { sessions: Found[]; total?: number } } | Unready;
  repositories: string[];
  /** How many a longer list would show. */
  more?: number;
}

const Results: FC<Props> = ({ query, filter: { repo, state, days, limit }, found, more }) => {
  if (!("answer" in found)) return <TrailUnready why={found} />;
  const { sessions, total } = found.answer, hasMore = total ? total > limit : sessions.length === limit;
  if (sessions.length === 0) {
    return query || repo || state || days
      ? <Empty title="No session matches" text="Try fewer words, or clear a filter." />
      : (
        <Empty
          title="No sessions yet"
          text="Start `claude` in any folder. Every session on this machine is listed here."
        />
      );
  }
  return (
    <>
      <SessionRows sessions={sessions} query={query} />
      <p class="footnote">
        {query
          ? `${sessions.length} shown, best match first.`
          : `${sessions.length} of ${amount(total!)} shown, those that need you first.`}
      </p>
      {hasMore && more && (
        <Buttons links={[{ label: "Show more", href: queryOf({ q: query, repo, state, days, limit: more }) }]} />
      )}
    </>
  );
};

export const SessionList: FC<Props> = (props) => {
  const { query, filter, repositories } = props, byName = Map.groupBy(repositories, (path) => basename(path));
  const projects = repositories.map((path) => [path, byName.get(basename(path))!.length > 1 ? path : basename(path)]);
  return (
    <>
      <h1>Sessions</h1>
      <p class="lede">Every Claude Code session on this machine, and where it went.</p>
      <Filters action="/sessions">
        <input
          type="search"
          name="q"
          value={query}
          placeholder="Search prompts and replies"
          aria-label="Search prompts and replies"
          aria-keyshortcuts="/"
          autocomplete="off"
        />
        <Select name="repo" label="Project" value={filter.repo} options={[["", "All projects"], ...projects]} />
        <Select
          name="state"
          label="State"
          value={filter.state}
          options={[["", "Any state"], ...STATES.map((state) => [state])]}
        />
        <Select name="days" label="Last active" value={filter.days?.toString()} options={SPANS} />
      </Filters>
      <div id="results">
        <Results {...props} />
      </div>
    </>
  );
};
