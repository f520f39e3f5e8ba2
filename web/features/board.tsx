import { basename } from "node:path";
import type { Child, FC } from "hono/jsx";
import { count } from "../../src/core/text.ts";
import type { Board, FeatureState } from "../../src/tracker/board.ts";
import { releaseChecklist } from "../../src/tracker/checklist.ts";
import { describeProblem } from "../../src/tracker/definitions.ts";
import { PRIORITIES, STATUSES } from "../../src/tracker/vocabulary.ts";
import { Badge, Empty, Filters, Meta, Notice, Section, Select } from "../parts.tsx";
import { Journeys, Security, Tiers } from "./overviews.tsx";
import { type BoardLinks, Checks, HealthBadge, STATUS_TONES } from "./parts.tsx";
import { VersionRows } from "./versions.tsx";

/** Of each list, until all is asked for. */
const SHOWN = 12;
const HOW_TO_START =
  "In Claude Code, `/assay:bootstrap` plans features from a vision document, and `/assay:ghost-scan` " +
  'finds those that have shipped. Or run `assay feature add "Title"` in the project.';

export interface BoardProps {
  board: Board;
  links: BoardLinks;
  /** Shows as many of `items` as there is room for, and a way to the rest. */
  some<Item>(items: Item[], show: (items: Item[]) => Child): Child;
}

const Card: FC<{ feature: FeatureState; links: BoardLinks }> = ({ feature, links }) => {
  const { key, title, component, tier, priority, status, health, accepted, backlog, deprecated, releasedIn } = feature;
  return (
    <li class="card body">
      <a class="title" href={links.subject(key)}>{title}</a>
      <Meta of={[component, tier, priority !== "medium" && `${priority} priority`, releasedIn]} />
      <p class="badges">
        {status !== "planned" && <HealthBadge health={health} />}
        {accepted && <Badge tone="good">accepted</Badge>}
        {backlog && <Badge>backlog</Badge>}
        {deprecated && <Badge>deprecated</Badge>}
      </p>
    </li>
  );
};

const Columns: FC<BoardProps> = ({ board, links, some }) => {
  const urgency = ({ priority, backlog, deprecated }: FeatureState) =>
    backlog || deprecated ? -1 : PRIORITIES.indexOf(priority);
  const byStatus = Map.groupBy(board.features.toSorted((a, b) => urgency(b) - urgency(a)), ({ status }) => status);
  return (
    <div class="columns">
      {STATUSES.map((status) => (
        <div class={STATUS_TONES[status]}>
          <h3>
            {status}
            <span class="count">{byStatus.get(status)?.length ?? 0}</span>
          </h3>
          {some(
            byStatus.get(status) ?? [],
            (features) => <ul class="stack">{features.map((feature) => <Card feature={feature} links={links} />)}</ul>,
          )}
        </div>
      ))}
    </div>
  );
};

const Release: FC<BoardProps> = ({ board, links, some }) => {
  const { ready, items, skipped } = releaseChecklist(board), unmet = items.filter(({ met }) => !met);
  return (
    <Section
      title="Release readiness"
      aside={
        <Badge tone={ready ? "good" : "warn"}>{ready ? "Ready" : `${unmet.length} of ${items.length} missing`}</Badge>
      }
    >
      {ready
        ? <Empty title="Nothing stands in the way" text={`${count(items.length, "check is", "checks are")} met.`} />
        : some(unmet, (shown) => <Checks board={board} links={links} items={shown} />)}
      {skipped.length > 0 && (
        <p class="footnote">
          Left out: {count(skipped.length, "feature")} in the backlog, deprecated, or released before tracking began.
        </p>
      )}
    </Section>
  );
};

export const NoBoard: FC = () => (
  <>
    <h1>Features</h1>
    <Empty title="No project tracks its features yet" text={HOW_TO_START} />
  </>
);

export const ProjectChoice: FC<{ roots: string[]; chosen: string }> = ({ roots, chosen }) => (
  <Filters action="/features">
    <Select name="project" label="Project" value={chosen} options={roots.map((root) => [root, basename(root)])} />
  </Filters>
);

export const BoardPage: FC<{ board: Board; project: string; links: BoardLinks; whole: boolean; children?: Child }> = (
  { board, project, links, whole, children },
) => {
  const { product, features, waiting, problems } = board;
  const some: BoardProps["some"] = (items, show) =>
    whole || items.length <= SHOWN ? show(items) : (
      <>
        {show(items.slice(0, SHOWN))}
        <p class="footnote">
          <a href={`${links.board}&all`}>Show all {items.length}</a>
        </p>
      </>
    );
  const props = { board, links, some };
  return (
    <>
      <div class="heading">
        <div>
          <h1>{product.name ?? project}</h1>
          <p class="lede">
            {product.description ?? "Each feature's status comes from git and from proofs. Nobody types it in."}
          </p>
        </div>
        {children}
      </div>
      {problems.slice(0, SHOWN).map((problem) => <Notice text={describeProblem(problem)} />)}
      {links.decide && waiting.length > 0 && (
        <Section title="To accept" count={waiting.length}>
          {some(waiting, (versions) => <VersionRows versions={versions} links={links} named />)}
        </Section>
      )}
      <Section title="Features" count={features.length}>
        {features.length > 0 ? <Columns {...props} /> : <Empty title="No features yet" text={HOW_TO_START} />}
      </Section>
      {features.length > 0 && (
        <div class="split">
          <div>
            <Release {...props} />
            <Journeys {...props} />
          </div>
          <div>
            <Tiers {...props} />
            <Security {...props} />
          </div>
        </div>
      )}
    </>
  );
};
