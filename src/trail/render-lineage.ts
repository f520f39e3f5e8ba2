import { oneLine } from "../core/text.ts";
import type { Family } from "./answers.ts";
import type { Edge } from "./facts.ts";
import { isRestart } from "./lineage.ts";
import { nameOf, resumeText, stateText } from "./render.ts";
import { ago, shortId } from "./text.ts";

const SHOWN_SUBAGENTS = 20;

const provenance = ({ source, how, inferred }: Edge): string => `[${inferred ? "inferred" : source}: ${how}]`;

/** Draws a family as a tree, from its oldest session down. */
export function lineageText({ session: chosen, sessions, edges, truncated }: Family): string {
  const views = new Map(sessions.map((view) => [view.id, view])), leaving = Map.groupBy(edges, ({ from }) => from);
  const drawn = new Set<string>(), lines: string[] = [];

  function draw(id: string, lead: string, indent: string, edge?: Edge): void {
    const view = views.get(id), again = drawn.has(id);
    const what = view ? `${nameOf(view)} · ${stateText(view)}` : edge?.kind === "subagent" ? "" : "(not in the trail)";
    const parts = [
      shortId(id),
      again ? "(see above)" : what,
      edge?.note && `(${oneLine(edge.note)})`,
      edge && provenance(edge),
    ];
    lines.push(lead + [...parts, id === chosen && !again && "◀"].filter(Boolean).join("  "));
    if (again) return;
    drawn.add(id);
    const all = leaving.get(id) ?? [],
      hidden = new Set(all.filter(({ kind }) => kind === "subagent").slice(0, -SHOWN_SUBAGENTS));
    const children = all.filter((child) => !hidden.has(child)), under = indent + (children.length > 0 ? "│  " : "   ");
    if (view) lines.push(under + resumeText(view));
    if (hidden.size > 0) lines.push(`${under}(earlier subagents not shown: ${hidden.size})`);
    children.forEach((child, position) => {
      const last = position === children.length - 1, branch = `${indent}${last ? "└─" : "├─"} ${child.kind}`;
      if (isRestart(child)) lines.push(`${branch}, ${ago(child.at)}  ${provenance(child)}`);
      else if (!child.to) lines.push(`${branch} → no session has picked it up yet  ${provenance(child)}`);
      else draw(child.to, `${branch} → `, indent + (last ? "   " : "│  "), child);
    });
  }

  const reached = new Set(edges.filter((edge) => !isRestart(edge)).map(({ to }) => to));
  const roots = [...leaving.keys()].filter((id) =>
    !reached.has(id) && (views.has(id) || leaving.get(id)![0].kind !== "subagent")
  );
  // Sessions that took over from each other have no root.
  for (const id of [...roots, ...views.keys()]) if (!drawn.has(id)) draw(id, "", "");
  return [...lines, ...truncated ? ["… the family is larger; choose a session at its edge to see more."] : []].join(
    "\n",
  );
}
