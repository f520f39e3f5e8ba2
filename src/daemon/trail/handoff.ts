import type { Chain } from "../../chain/chain.ts";
import { messageOf } from "../../core/errors.ts";
import { findWorktree, type Worktree } from "../../git/worktree.ts";
import { redact } from "../../secrets/redact.ts";
import type { Details } from "../../trail/answers.ts";
import type { ChainBrief, Handoff } from "../../trail/handover/brief.ts";
import { uncommittedIn } from "../../trail/handover/carry.ts";
import type { Services } from "../services.ts";

const SAVED_FILES = 200;

/** The worktree with exactly this root. After one is removed, the path may lie inside another. */
export function worktreeAt(root: string | null | undefined): Worktree | undefined {
  const worktree = root ? findWorktree(root) : undefined;
  return worktree?.root === root ? worktree : undefined;
}

async function chainBrief({ chains }: Services, chain: Chain): Promise<ChainBrief> {
  const { id, plan: { title, criteria } } = chain;
  const readable = chain.ended || await chains.isCheckedOut(chain);
  const standing = readable ? await chains.assess(chain, { conclude: false }).catch(() => undefined) : undefined;
  return {
    id,
    title,
    state: standing?.state ?? "open, but its worktree or branch cannot be read",
    criteria: criteria.map(({ text }) => text),
    obligations: standing?.obligations.map(({ id, status }) => ({ id, status })) ?? [],
  };
}

async function workIn(root: string | null | undefined): Promise<Pick<Handoff, "uncommitted" | "worktreeProblem">> {
  const worktree = worktreeAt(root);
  if (!worktree) return root ? { worktreeProblem: "The worktree is gone." } : {};
  try {
    const { files, nested } = await uncommittedIn(worktree);
    const all = [...files, ...nested.map((path) => ({ status: "??", path }))];
    const kept = all.slice(0, SAVED_FILES).map(({ status, path }) => ({ status, path: redact(path) }));
    return { uncommitted: { files: kept, total: all.length, at: Date.now() } };
  } catch (error) {
    return { worktreeProblem: `The worktree cannot be read: ${redact(messageOf(error))}` };
  }
}

/** The handoff of a chain whose session the trail does not know. */
export async function chainHandoff(services: Services, chain: Chain): Promise<Handoff> {
  return { prompts: [], tasks: [], chain: await chainBrief(services, chain), ...await workIn(chain.place.root) };
}

/** Gathers a session's handoff, fills in from the saved one what can no longer be read, and saves it again. */
export async function saveHandoff(services: Services, session: Details, held?: Chain): Promise<Handoff> {
  const { notes, forgotten } = services.trailing.trail,
    { id, goal, prompts, lastReply, summary, plan, tasks } = session;
  const saved: Partial<Handoff> = JSON.parse((await notes.of("handoffs", id))[0]?.body ?? "{}");
  const chain = held ?? (session.chain ? await services.chains.byId(session.chain.id) : undefined);
  const { uncommitted = saved.uncommitted, worktreeProblem } = await workIn(held?.place.root ?? session.worktree);
  const handoff = {
    prompts,
    tasks,
    goal: session.title ?? undefined,
    ...goal ? { goal, lastReply, summary, plan } : saved,
    chain: chain ? await chainBrief(services, chain) : saved.chain,
    uncommitted,
    worktreeProblem,
  };
  if (forgotten.has(id)) return handoff;
  await notes.put("handoffs", { session: id, at: Date.now(), body: JSON.stringify(handoff) });
  // With this the session can still be chosen if the index is ever built again without its transcript.
  if (!await notes.sighting(id)) {
    const lastAt = Date.parse(session.lastActivity), known = (text: string | null) => text ?? undefined;
    await notes.saveSightings([{
      id,
      configDir: session.configDir,
      cwd: session.cwd ?? "/",
      transcript: known(session.transcript),
      title: known(session.title),
      repository: known(session.repository),
      worktree: known(session.worktree),
      branch: known(session.branch),
      startedAt: Date.parse(session.startedAt),
      lastAt,
      state: "ended",
      stateAt: lastAt,
    }]);
  }
  return handoff;
}
