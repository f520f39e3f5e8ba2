import type { Family } from "../../src/trail/answers.ts";
import type { Edge } from "../../src/trail/facts.ts";
import { isRestart } from "../../src/trail/lineage.ts";

const SHOWN_SUBAGENTS = 8;

/** One row of the graph. */
export interface Node {
  /** Null for a takeover that no session has picked up. */
  id: string | null;
  lane: number;
  /** The row that it came from, and how. */
  parent?: { row: number; edge: Edge };
  /** It has a row further up as well. */
  again: boolean;
  restarts: Edge[];
  hiddenSubagents: number;
}

/** Lays a family out as git draws history: what carries the work on stays in its lane, and the rest branch off. */
export function layOut(
  { sessions, edges }: { sessions: Pick<Family["sessions"][number], "id">[]; edges: Edge[] },
): Node[] {
  const leaving = Map.groupBy(edges, ({ from }) => from), drawn = new Set<string | null>(), nodes: Node[] = [];

  function place(id: string | null, lane: number, parent?: Node["parent"]): void {
    const again = id !== null && drawn.has(id), own = again ? [] : leaving.get(id ?? "") ?? [];
    const hidden = own.filter(({ kind }) => kind === "subagent").slice(0, -SHOWN_SUBAGENTS);
    const row =
      nodes.push({ id, lane, parent, again, restarts: own.filter(isRestart), hiddenSubagents: hidden.length }) - 1;
    drawn.add(id);
    const children = own.filter((edge) => !isRestart(edge) && !hidden.includes(edge));
    const onward = children.findLast(({ kind }) => kind !== "subagent" && kind !== "fork");
    for (const edge of children) if (edge !== onward) place(edge.to, lane + 1, { row, edge });
    if (onward) place(onward.to, lane, { row, edge: onward });
  }

  const reached = new Set(edges.filter((edge) => !isRestart(edge)).map(({ to }) => to));
  const roots = edges.filter(({ from, kind }) => !reached.has(from) && kind !== "subagent").map(({ from }) => from);
  const ids = sessions.map(({ id }) => id);
  // Sessions that took over from each other have no root.
  for (const id of [...roots, ...ids.filter((id) => !reached.has(id)), ...ids]) if (!drawn.has(id)) place(id, 0);
  return nodes;
}
