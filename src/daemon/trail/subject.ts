import { resolve } from "node:path";
import { realPath } from "../../core/files.ts";
import type { Chain } from "../../chain/chain.ts";
import { Refusal, UsageError } from "../../core/errors.ts";
import { count, oneLine } from "../../core/text.ts";
import { findWorktree } from "../../git/worktree.ts";
import type { Details } from "../../trail/answers.ts";
import { nameOf, stateText } from "../../trail/render.ts";
import { folded, shortId } from "../../trail/text.ts";
import type { Asking } from "./trail.ts";

/** What a takeover or release is about. There is a session, a chain, or both. */
export interface Subject {
  /** Absent when the session is gone from the trail, or the chain has no owner. */
  session?: Details;
  sessionId?: string;
  chains: Chain[];
  /** Where its work is, or was. */
  root?: string;
  branch?: string;
}

/** Without it, a session past the retention period would seem never to have been. */
export function retentionNote({ services }: Asking): string {
  return `The trail covers the last ${
    count(services.configs.for(undefined).config["trail.keepDays"], "day")
  } (trail.keepDays).`;
}

const noMatch = (asking: Asking, selector: string) =>
  new Refusal(
    `No session fits "${oneLine(selector, 80)}". \`assay trail list\` and \`assay trail search\` find them. ` +
      retentionNote(asking),
  );

/** The session that a selector means. Without one it is the asking session, or else this worktree's. */
export async function chooseSession(asking: Asking, selector: string | undefined, byText = true): Promise<Details> {
  const wanted = selector ?? asking.caller?.sessionId ?? findWorktree(asking.cwd)?.root ?? asking.cwd;
  const session = await asking.services.trailing.trail.ask(asking, "find", wanted, byText && selector !== undefined);
  if (!session) throw noMatch(asking, wanted);
  return session;
}

const chainRows = (chains: Chain[]): string =>
  chains.map(({ id, plan, place }) => `  ${id}  ${oneLine(`${plan.title} · ${place.root} · ${place.branch}`)}`).join(
    "\n",
  );

function chainsNamed({ services, cwd }: Asking, selector: string): Chain[] {
  const folder = realPath(resolve(cwd, selector));
  const chains = services.chains.allLive().filter(({ id, place, plan, owner }) =>
    place.root === folder || place.branch === selector || folded(plan.title) === folded(selector) ||
    selector.length >= 4 && (id.startsWith(selector) || owner?.session.startsWith(selector))
  );
  if (chains.length < 2) return chains;
  throw new UsageError(`"${oneLine(selector, 80)}" fits several chains. Choose one by its id:\n${chainRows(chains)}`);
}

async function chainSubject(asking: Asking, chain: Chain): Promise<Subject> {
  const sessionId = chain.owner?.session, { root, branch } = chain.place;
  const found = sessionId ? await asking.services.trailing.trail.ask(asking, "find", sessionId, false) : undefined;
  return { session: found?.id === sessionId ? found : undefined, sessionId, chains: [chain], root, branch };
}

/** A selector may name a chain too, since a chain can outlive its session. Without one it is this worktree's chain. */
export async function chooseSubject(asking: Asking, selector: string | undefined): Promise<Subject> {
  const { chains, trailing } = asking.services;
  if (selector === undefined) {
    const worktree = findWorktree(asking.cwd), here = worktree && await chains.current(worktree);
    const chain = here && !here.ended ? here : worktree && chains.live(worktree.root).at(-1);
    if (chain) return await chainSubject(asking, chain);
    // A chain without an owner is in no session's row.
    const others = chains.allLive(),
      more = others.length > 0 ? ` Or name one of these chains:\n${chainRows(others)}` : "";
    throw new UsageError(`This worktree has no open chain, so name a session. \`assay trail list\` shows them.${more}`);
  }
  const byId = chains.allLive().find(({ id }) => id === selector);
  const session = byId ? undefined : await trailing.trail.ask(asking, "find", selector, false);
  if (!session) {
    const chain = byId ?? chainsNamed(asking, selector)[0];
    if (!chain) throw noMatch(asking, selector);
    return await chainSubject(asking, chain);
  }
  const owned = chains.ofSession(session.id), place = owned.at(-1)?.place;
  const root = place?.root ?? session.worktree ?? undefined, branch = place?.branch ?? session.branch ?? undefined;
  const ownerless = chains.live(root ?? "").filter(({ owner, place }) => !owner && place.branch === branch);
  return { session, sessionId: session.id, chains: owned.length > 0 ? owned : ownerless, root, branch };
}

export function subjectText({ session, sessionId, chains }: Subject): string {
  const who = session
    ? `session ${shortId(session.id)} "${nameOf(session)}"`
    : sessionId && `session ${shortId(sessionId)}`;
  return [who, ...chains.map(({ id, plan }) => `chain ${id} "${oneLine(plan.title, 80)}"`)].filter(Boolean).join(
    " with ",
  );
}

/** The ledger outlasts `forget`, so it gets no words of the session. */
export const ledgerSubject = (subject: Subject): string => subjectText({ ...subject, session: undefined });

export function busyWarning({ session }: Subject, asking: Asking): string | undefined {
  if (session?.availability !== "busy" || session.id === asking.caller?.sessionId) return undefined;
  return `Warning: session ${shortId(session.id)} is busy: ${stateText(session)}. It may still change files.`;
}
