import type { FC } from "hono/jsx";
import type { Run, Timed } from "../../src/chain/facts.ts";
import { countsOf, faultOf, passed } from "../../src/chain/obligations/runs.ts";
import type { LiveRun } from "../../src/chain/runs.ts";
import { someOf } from "../../src/core/text.ts";
import { redact } from "../../src/secrets/redact.ts";
import { duration, Empty, Mark, Meta, Pager, Section, When } from "../parts.tsx";

const PAGE_SIZE = 30;
const PLACES = { worktree: "", scratch: "without the change", control: "in a copy" };

const Running: FC<LiveRun> = ({ command, where, startedAt, log }) => (
  <li id={`running-${startedAt}`}>
    <Mark tone="busy" />
    <div class="body">
      <code class="title">{redact(command)}</code>
      <Meta of={[`running for ${Math.round((Date.now() - startedAt) / 1000)} s`, where]} />
      <div class="log following" tabindex={0}>
        <pre>{log() || "No output yet."}</pre>
      </div>
    </div>
  </li>
);

function outcomeOf({ result, unavailable, disturbed }: Run): string | undefined {
  if (disturbed) return `does not count: ${someOf(disturbed)} changed meanwhile`;
  return result ? faultOf(result) ?? `passed${countsOf(result)}` : unavailable;
}

const Ended: FC<{ run: Timed<Run>; number: number; tree: string }> = ({ run, number, tree }) => {
  const { command, where, content, result, at } = run, isStale = where === "worktree" && content !== tree;
  return (
    <li id={`run-${number}`}>
      {/* A check is meant to fail without the change, so neither outcome is an alarm there. */}
      <Mark tone={where === "scratch" ? "plain" : passed(run) ? "good" : "bad"} />
      <div class="body">
        <code class="title">{redact(command)}</code>
        <Meta
          of={[
            PLACES[where],
            outcomeOf(run),
            result && duration(result.durationMs),
            <When at={at} />,
            isStale && <span class="word busy">Stale: edited since</span>,
          ]}
        />
        {result?.tail && (
          <details open={where === "worktree" && !isStale && !passed(run)}>
            <summary>Log</summary>
            <pre class="log" tabindex={0}>{result.tail}</pre>
          </details>
        )}
      </div>
    </li>
  );
};

export const Runs: FC<{ live: LiveRun[]; runs: Timed<Run>[]; tree: string; page: number }> = (
  { live, runs, tree, page },
) => (
  <Section
    title="Runs"
    count={runs.length}
    aside={<span class="quiet">Logs are never stored: they last until the daemon stops.</span>}
  >
    {live.length + runs.length === 0 && (
      <Empty title="Nothing has run yet" text="Assay runs the plan's commands itself, when the model calls `next`." />
    )}
    <ul class="rows">
      {live.map((run) => <Running {...run} />)}
      {[...runs.entries()].reverse().slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE).map(([number, run]) => (
        <Ended run={run} number={number} tree={tree} />
      ))}
    </ul>
    <Pager page={page} hasMore={runs.length > page * PAGE_SIZE} />
  </Section>
);
