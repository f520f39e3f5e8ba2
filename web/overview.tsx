import type { FC } from "hono/jsx";
import type { ChainSummary } from "../src/daemon/page/chains/summary.ts";
import type { OrderUnderWay } from "../src/daemon/page/orders.ts";
import type { Health } from "../src/daemon/page/overview.tsx";
import type { Unready } from "../src/daemon/page/trail.ts";
import type { Waiting } from "../src/daemon/page/waiting/source.ts";
import type { Listing } from "../src/trail/answers.ts";
import { ChainRows, NO_CHAINS } from "./chains/list.tsx";
import { NeedRow } from "./need.tsx";
import { amount, Badge, duration, Empty, Facts, Meta, Notice, Section, When } from "./parts.tsx";
import { SessionRows, TrailUnready } from "./sessions/row.tsx";

const SHOWN_WAITING = 20;
const SHOWN_ENDED = 4;

const OrderRow: FC<OrderUnderWay> = ({ about, project, order: { state, stages, branch, orderedAt } }) => (
  <li>
    <div class="body">
      <a class="title" href={about.href}>{about.label}</a>
      <Meta
        of={[
          project,
          branch,
          <>
            ordered <When at={orderedAt} />
          </>,
        ]}
      />
    </div>
    <Badge tone={state === "running" ? "busy" : "plain"}>{state === "running" && stages.at(-1)?.stage || state}</Badge>
  </li>
);

const Daemon: FC<Health> = ({ version, pid, startedAt, memoryBytes, today, guardsOff, problems }) => (
  <Section
    title="Daemon"
    aside={
      <Badge tone={problems.length > 0 ? "warn" : "good"}>{problems.length > 0 ? "Check the config" : "Running"}</Badge>
    }
  >
    {problems.length > 0 && <Notice text={problems.join(" ")} />}
    <div class="card">
      <Facts
        of={{
          "Version": `${version}, pid ${pid}`,
          "Started": <When at={startedAt} />,
          "Memory": `${Math.round(memoryBytes / 2 ** 20)} MB`,
          "Last 24 h": (
            <a href="/gates">{amount(today.calls)} hook calls{today.median && `, median ${duration(today.median)}`}</a>
          ),
          "Guards off": guardsOff.join(", "),
        }}
      />
    </div>
  </Section>
);

interface Props {
  waiting: Waiting[];
  orders: OrderUnderWay[];
  sessions: { answer: Listing } | Unready;
  live: ChainSummary[];
  ended: ChainSummary[];
  health: Health;
}

export const Overview: FC<Props> = ({ waiting, orders, sessions, live, ended, health }) => {
  const open = live.filter(({ chain }) => !chain.ended);
  return (
    <>
      <h1>Waits for you{waiting.length > 0 && <span class="count urgent">{waiting.length}</span>}</h1>
      {waiting.length > 0
        ? (
          <ul id="waiting" class="rows waiting">
            {waiting.slice(0, SHOWN_WAITING).map((item) => <NeedRow {...item} />)}
          </ul>
        )
        : (
          <Empty
            title="Nothing waits for you"
            text="Questions, approvals, versions to accept and blocked runs appear here as they come up."
          />
        )}
      {waiting.length > SHOWN_WAITING && (
        <p class="footnote">{waiting.length - SHOWN_WAITING} more wait behind these.</p>
      )}
      <div class="split">
        <div>
          {orders.length > 0 && (
            <Section title="Work orders" count={orders.length}>
              <ul class="rows">{orders.map((order) => <OrderRow {...order} />)}</ul>
            </Section>
          )}
          <Section title="Open chains" count={open.length} aside={<a href="/chains">All chains</a>}>
            {open.length > 0 ? <ChainRows chains={open} /> : <Empty title="No chain is open" text={NO_CHAINS} />}
          </Section>
          {ended.length > 0 && (
            <Section title="Ended lately">
              <ChainRows chains={ended.slice(0, SHOWN_ENDED)} />
            </Section>
          )}
        </div>
        <div>
          <Section
            title="Live sessions"
            count={"answer" in sessions ? sessions.answer.total : 0}
            aside={<a href="/sessions">All sessions</a>}
          >
            {!("answer" in sessions)
              ? <TrailUnready why={sessions} />
              : sessions.answer.total > 0
              ? <SessionRows sessions={sessions.answer.sessions} brief />
              : <Empty title="No session is running" text="Start `claude` in a project, and it shows here." />}
          </Section>
          <Daemon {...health} />
        </div>
      </div>
    </>
  );
};
