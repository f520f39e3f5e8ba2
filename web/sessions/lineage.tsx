import type { FC } from "hono/jsx";
import { count } from "../../src/core/text.ts";
import type { Family } from "../../src/trail/answers.ts";
import { nameOf } from "../../src/trail/render.ts";
import { shortId } from "../../src/trail/text.ts";
import type { SessionView } from "../../src/trail/view.ts";
import { Meta, When } from "../parts.tsx";
import { layOut, type Node } from "./graph.ts";
import { sessionPath, TONES } from "./row.tsx";

/** In pixels. A row's height is also in pages.css. */
const ROW = 56, LANE = 22;
const HOW = {
  resume: "resumed",
  compact: "compacted",
  clear: "after /clear",
  fork: "forked",
  subagent: "subagent",
  takeover: "took over",
};

const xOf = ({ lane }: Node): number => LANE * lane + LANE / 2;
const yOf = (row: number): number => ROW * row + ROW / 2;

function pathTo(node: Node, row: number, nodes: Node[]): string {
  const from = node.parent!.row, x = xOf(nodes[from]), y = yOf(row);
  return `M${x} ${yOf(from)}${x === xOf(node) ? `V${y}` : `V${y - LANE}Q${x} ${y} ${xOf(node)} ${y}`}`;
}

const Row: FC<{ node: Node; view?: SessionView; chosen: boolean }> = ({ node, view, chosen }) => {
  const { id, parent, again, restarts, hiddenSubagents } = node, edge = parent?.edge;
  const unknown = !id
    ? "No session has picked it up yet"
    : edge?.kind === "subagent"
    ? edge.note ?? shortId(id)
    : `${shortId(id)}, not in the trail`;
  return (
    <li aria-current={chosen ? "true" : undefined}>
      {view && !chosen
        ? <a class="title" href={sessionPath(view.id)}>{nameOf(view)}</a>
        : <span class="title">{view ? nameOf(view) : unknown}</span>}
      <Meta
        of={[
          chosen && "this session",
          edge && <span title={edge.how}>{HOW[edge.kind]}{edge.inferred && " (inferred)"}</span>,
          again && "see above",
          view && shortId(view.id),
          view?.state,
          ...[...Map.groupBy(restarts, ({ kind }) => kind)].map(([kind, all]) =>
            `${HOW[kind]}${all.length > 1 ? ` ${all.length} times` : ""}`
          ),
          hiddenSubagents > 0 && count(hiddenSubagents, "earlier subagent"),
          edge?.kind === "takeover" && edge.note,
          <When at={edge?.at ?? Date.parse(view?.startedAt ?? "1970")} />,
        ].slice(0, edge || view ? undefined : -1)}
      />
    </li>
  );
};

export const Lineage: FC<{ family: Family }> = ({ family }) => {
  const nodes = layOut(family),
    views = new Map<string | null, SessionView>(family.sessions.map((view) => [view.id, view]));
  return (
    <>
      <div class="card lineage">
        <svg
          width={Math.max(...nodes.map(xOf)) + LANE / 2}
          height={ROW * nodes.length}
          role="img"
          aria-label="A graph of the list beside it"
        >
          {nodes.map((node, row) =>
            node.parent && (
              <path d={pathTo(node, row, nodes)} class={node.parent.edge.inferred ? "inferred" : undefined} />
            )
          )}
          {nodes.map((node, row) => {
            const view = views.get(node.id);
            return <circle cx={xOf(node)} cy={yOf(row)} r={view ? 7 : 5} class={view ? TONES[view.state] : "hollow"} />;
          })}
        </svg>
        <ol>
          {nodes.map((node) => (
            <Row node={node} view={views.get(node.id)} chosen={node.id === family.session && !node.again} />
          ))}
        </ol>
      </div>
      {family.truncated && <p class="footnote">The family is larger. Choose a session at its edge to see more.</p>}
      {nodes.length === 1 && <p class="footnote">No fork, /clear, subagent or takeover is known for this session.</p>}
    </>
  );
};
