import { Refusal } from "../../core/errors.ts";
import { parseInput } from "../../core/input.ts";
import { sections } from "../../core/text.ts";
import { readStatus, TreeWriter } from "../../git/snapshot.ts";
import { findWorktree } from "../../git/worktree.ts";
import { redact, redactAll } from "../../secrets/redact.ts";
import type { Chain } from "../chain.ts";
import type { GradedFinding } from "../review/facts.ts";
import { gradeFindings } from "../review/grading.ts";
import type { Shift } from "./crew.ts";
import type { AgentKind, Assignment } from "./persona.ts";
import { personaOf } from "./staffing.ts";

/** What the worktree of a seat holds now. */
export async function treeAt(chain: Chain, { root }: Pick<Assignment, "root">): Promise<string> {
  if (!root) return (await chain.snapshot()).tree;
  const worktree = findWorktree(root);
  if (worktree?.root !== root) throw new Refusal(`The worktree ${root} is gone. Call \`next\`.`);
  const status = await readStatus(worktree);
  return await new TreeWriter().write(worktree, status, status.untracked.map(({ path }) => path));
}

/** Gives a spawn the next offered seat for its kind of agent, with its brief; undefined when there is none. */
export async function takeAssignment(
  chain: Chain,
  spawn: string,
  kind: AgentKind,
): Promise<{ seat: Assignment; brief: string } | undefined> {
  const { crew } = chain;
  // The hook may be asked twice about one call.
  const known = crew.working.find(({ id }) => id === spawn);
  const seat = known?.seat ?? crew.offered.find((seat) => crew.isOpen(seat) && personaOf(chain, seat).agent === kind);
  if (!seat) return undefined;
  if (!known) await chain.append({ type: "assigned", spawn, seat, kind });
  try {
    if (!known) await chain.append({ type: "began", spawn, tree: await treeAt(chain, seat) });
    const body = sections(await personaOf(chain, seat).brief(seat, chain));
    return { seat, brief: redact(`# Assay seat: ${seat.name}\n\n${body}`).toWellFormed() };
  } catch (error) {
    await chain.append({ type: "finished", spawn });
    throw error;
  }
}

/** Grades and stores an agent's result. Until its seat seals, a later report replaces it. */
export async function fileWork(
  chain: Chain,
  { agent, seat }: Shift,
  filed: Omit<GradedFinding, "grade">[],
  given: unknown,
): Promise<{ graded: GradedFinding[]; remark?: string }> {
  const persona = personaOf(chain, seat), tree = await treeAt(chain, seat);
  const parsed = persona.result && parseInput(persona.result, given, "`result`");
  const findings = await gradeFindings(filed, {
    root: seat.root ?? chain.place.root,
    folder: chain.folder,
    trees: [...new Set([tree, chain.opened.base.tree])],
    criteria: chain.plan.criteria.map(({ text }) => text),
  });
  const result = await persona.examine?.({ tree, findings, result: parsed }, seat, chain) ?? parsed;
  const filing = redactAll({ tree, findings, result });
  await chain.append({ type: "filed", agent: agent!, filing });
  return { graded: filing.findings, remark: await persona.remark?.(filing, seat, chain) };
}
