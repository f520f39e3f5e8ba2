import { basename } from "node:path";
import type { FC } from "hono/jsx";
import { shellQuote } from "../../src/core/text.ts";
import type { Period } from "../../src/daemon/page/meter.ts";
import type { Snapshot } from "../../src/git/snapshots.ts";
import type { Decision, DecisionFilter } from "../../src/guards/history/decisions.ts";
import { shortId } from "../../src/trail/text.ts";
import { Badge, Buttons, Copyable, Empty, Filters, Meta, Prose, queryOf, Section, Select, When } from "../parts.tsx";
import { sessionPath } from "../sessions/row.tsx";
import { Charts } from "./charts.tsx";

interface Props {
  filter: DecisionFilter;
  guards: string[];
  decisions: (Decision & { id: number })[];
  hasOlder: boolean;
  snapshots: Snapshot[];
  monthly: boolean;
  calls: { periods: Period[]; whole: Period };
}

const DecisionRow: FC<Decision> = ({ at, verdict, guard, tool, subject, reason, session, cwd }) => (
  <li>
    <Badge tone={verdict === "deny" ? "bad" : "warn"}>{verdict}</Badge>
    <div class="body">
      <code class="title">{subject || tool}</code>
      <p>
        <Prose text={reason} />
      </p>
      <Meta
        of={[
          <strong>{guard}</strong>,
          tool,
          <span title={cwd}>{basename(cwd)}</span>,
          session && <a href={sessionPath(session)}>session {shortId(session)}</a>,
          <When at={at} />,
        ]}
      />
    </div>
  </li>
);

const Decisions: FC<Props> = ({ filter: { guard, verdict, before }, guards, decisions, hasOlder }) => (
  <Section title="Asks and denials">
    <Filters action="/gates">
      <Select name="verdict" label="Verdict" value={verdict} options={[["", "Ask and deny"], ["ask"], ["deny"]]} />
      <Select
        name="guard"
        label="Guard"
        value={guard}
        options={[["", "All guards"], ...guards.map((name) => [name])]}
      />
    </Filters>
    {decisions.length > 0
      ? <ul class="rows decisions">{decisions.map((decision) => <DecisionRow {...decision} />)}</ul>
      : guard || verdict
      ? <Empty title="Nothing matches" text="Clear a filter to see the others." />
      : (
        <Empty
          title="No call has been stopped"
          text="To see what the guards would say, try `assay explain 'git reset --hard'`."
        />
      )}
    <Buttons
      links={[
        ...before ? [{ label: "Latest", href: queryOf({ guard, verdict }) }] : [],
        ...hasOlder ? [{ label: "Older", href: queryOf({ guard, verdict, before: decisions.at(-1)!.id }) }] : [],
      ]}
    />
  </Section>
);

const Snapshots: FC<{ snapshots: Snapshot[] }> = ({ snapshots }) => (
  <Section title="Undo snapshots" count={snapshots.length}>
    {snapshots.length === 0 && (
      <Empty
        title="No snapshots"
        text="One is taken before each command that would lose work. `assay undo` brings it back."
      />
    )}
    <ul class="rows">
      {snapshots.map(({ id, at, before, root, branch }) => (
        <li>
          <div class="body">
            <p>
              Before <code>{before}</code>
            </p>
            <Meta of={[basename(root), branch, <When at={at} />]} />
            <Copyable text={`cd ${shellQuote(root)} && assay undo ${id}`} />
          </div>
        </li>
      ))}
    </ul>
  </Section>
);

export const Gates: FC<Props> = (props) => {
  const { monthly, calls, filter: { guard, verdict } } = props;
  return (
    <>
      <h1>Gates</h1>
      <p class="lede">What the guards stopped, what they saved, and what that cost.</p>
      <Section
        title={monthly ? "Last 30 days" : "Last 24 hours"}
        aside={
          <a href={queryOf({ guard, verdict, span: monthly ? undefined : "month" })}>
            Show {monthly ? "24 hours" : "30 days"}
          </a>
        }
      >
        <Charts {...calls} monthly={monthly} />
      </Section>
      <div class="split">
        <Decisions {...props} />
        <Snapshots snapshots={props.snapshots} />
      </div>
    </>
  );
};
