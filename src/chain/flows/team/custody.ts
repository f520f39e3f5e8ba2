import { digest } from "../../../core/digest.ts";
import { someOf } from "../../../core/text.ts";
import { hasObject } from "../../../git/history.ts";
import type { Chain } from "../../chain.ts";
import { editsBetween, foundTree } from "../../crew/confinement.ts";
import { awaiting, met, type Obligation, type Situation } from "../../obligations/obligation.ts";
import { byPerson } from "../../obligations/person.ts";
import type { ChainRecord } from "../../record.ts";
import { entryKind } from "../entries.ts";
import { isDocument } from "./personas/builders.ts";
import { MERGE, type Merge } from "./tracks/merge.ts";

/** A change of the tree while no developer held it. */
interface Gap {
  from: string;
  to: string;
  /** The keeper of knowledge held it, so documents may have changed. */
  documents?: boolean;
}

/** Follows the worktree from hand to hand, up to `tree`. */
export function gapsOf(record: ChainRecord, tree: string): Gap[] {
  const gaps: Gap[] = [];
  let known = foundTree(record), holder: string | undefined;
  function see(now: string, next?: string): void {
    if (now !== known && holder !== "implementation") gaps.push({ from: known, to: now, documents: !!holder });
    [known, holder] = [now, next];
  }
  const builders = new Map(
    record.crew.spawns.filter(({ kind, seat }) => kind === "builder" && !seat.root).map(({ id, seat }) => [id, seat]),
  );
  for (const fact of record.history) {
    if (fact.type === "began" && builders.has(fact.spawn)) see(fact.tree, builders.get(fact.spawn)!.role);
    // One that died with its session left no tree. What is seen next counts as its work.
    if (fact.type === "finished" && builders.has(fact.spawn) && fact.tree) see(fact.tree);
    if (fact.type === "inspected" && holder) see(fact.inspection.tree);
    if (fact.type === "entry" && fact.kind === MERGE) {
      see((fact.data as Merge).from);
      known = (fact.data as Merge).to;
    }
  }
  see(tree);
  return gaps;
}

const audits = entryKind<{ gaps: string; paths: string[]; content: string }>("audit of edits");

async function audit(chain: Chain, gaps: Gap[], key: string): Promise<void> {
  const { root } = chain.place, edits = new Map<string, { was: string; is: string }>();
  for (const { from, to, documents } of gaps) {
    // Nothing refers to these trees, so git may collect them after some weeks.
    if (!await hasObject(root, from) || !await hasObject(root, to)) continue;
    for (const { path, oldId, id } of await editsBetween(chain, from, to)) {
      if (chain.outputs.has(path) || documents && isDocument(path)) continue;
      const was = edits.get(path)?.was ?? oldId;
      if (edits.has(path) && id === was) edits.delete(path);
      else edits.set(path, { was, is: id });
    }
  }
  const content = digest(JSON.stringify([...edits]));
  await chain.append(audits.fact({ gaps: key, paths: [...edits.keys()].slice(0, 200), content }));
}

/** Every edit is a builder's, or one that the person calls their own. This catches what the shell does. */
export function custody(situation: Situation, id: string, clean: string): Obligation[] {
  const gaps = gapsOf(situation.record, situation.tree), key = digest(JSON.stringify(gaps));
  if (gaps.length === 0) return [{ id, ...met(clean) }];
  const found = audits.all(situation.record).findLast((made) => made.gaps === key);
  if (!found) return [{ id, ...awaiting({ kind: "act", act: (chain) => audit(chain, gaps, key) }) }];
  if (found.paths.length === 0) return [{ id, ...met(clean) }];
  const detail = `${someOf(found.paths, 10)} changed, and no builder did it`;
  const obligation = byPerson(situation, {
    id,
    basis: found.content,
    detail,
    question: `Did you make these edits, or ask for them? No builder made them.\n${someOf(found.paths, 20)}`,
    before:
      `${detail} (\`git diff ${gaps[0].from} ${situation.tree}\`). You may not edit in this flow. If you did so ` +
      "unasked, undo your own edits through the shell and call `next`. Undo nothing else: if the user made them, " +
      "asked for them or pulled them in, or if you do not know, say so",
  });
  return [
    obligation.status === "met"
      ? { ...obligation, detail: `a person answers for the edits to ${someOf(found.paths)}` }
      : obligation,
  ];
}
