import { existsSync, realpathSync } from "node:fs";
import type { Shift } from "../chain/crew/crew.ts";
import type { Spawn } from "../chain/review/review.ts";
import type { Chains } from "../chain/chains.ts";
import type { HookEvent, Payload } from "../claude/event.ts";
import { agentKindOf, REVIEWER_AGENT, REVIEWER_TOOLS } from "../claude/names.ts";
import type { Reply } from "../claude/reply.ts";
import { spawnIdOf } from "../claude/spawn-id.ts";
import type { Config } from "../config/config.ts";
import { realPath } from "../core/files.ts";
import { isWithin } from "../core/paths.ts";
import type { Worktree } from "../git/worktree.ts";
import type { ChainStanding, GuardContext, ToolCall } from "../guards/guard.ts";
import type { Creations } from "../guards/history/creations.ts";
import { type Objection, verdictOf } from "../guards/pipeline.ts";
import type { Grants } from "../store/grants.ts";

/** What Assay knows about a call besides the event itself. */
interface Knowledge {
  readonly home: string;
  readonly worktree: Worktree | undefined;
  readonly config: Config;
  readonly offHere?: boolean;
  readonly grants: Grants;
  readonly creations?: Creations;
  readonly chains?: Chains;
}

const resolved = new Map<string, string>();

/** Effects name real paths, so the few fixed folders that they are compared with must be real too. */
function realFolder(path: string): string {
  if (!resolved.has(path) && existsSync(path)) resolved.set(path, realpathSync.native(path));
  return resolved.get(path) ?? path;
}

async function standingAt(worktree: Worktree, chains: Chains | undefined): Promise<ChainStanding | undefined> {
  const chain = await chains?.current(worktree, { asides: false });
  if (!chains || !chain) return undefined;
  const { state } = await chains.assess(chain, { conclude: false });
  return { state, title: chain.plan.title, delivery: chain.plan.delivery, endedAt: chain.ended?.at };
}

const rootOf = (spawn: Spawn | Shift): string | undefined =>
  "round" in spawn ? spawn.round.subject?.root : spawn.seat.root;

/** The folder in which the calling agent's seat is, if that is not the chain's worktree. */
export function seatRootOf(payload: Payload, chains: Chains | undefined): string | undefined {
  if (!chains || !payload.agent_id || !agentKindOf(payload.agent_type)) return undefined;
  const working = chains.ofSession(payload.session_id).flatMap((chain) => chain.working);
  if (!working.some(rootOf)) return undefined;
  // Agents that start together may still be bound to each other's seats. The client's own record knows better.
  const named = spawnIdOf(payload);
  const spawn = working.find(({ id, agent }) => named ? id === named : agent === payload.agent_id);
  const root = spawn && rootOf(spawn);
  return root && realPath(root);
}

function isOthersWork(path: string, payload: Payload, chains: Chains | undefined): boolean {
  return chains?.ofSession(payload.session_id).some(({ crew, place, paused }) => {
    const held = crew.working.filter(({ kind }) => kind === "builder").map(({ seat }) => seat.root ?? place.root);
    if (paused || held.length === 0) return false;
    const own = agentKindOf(payload.agent_type) && (seatRootOf(payload, chains) ?? place.root);
    // A track's worktree lies inside the chain's, so the innermost one counts.
    const holder = [...held, ...own ? [place.root] : []].sort((one, other) => other.length - one.length)
      .find((root) => isWithin(path, root));
    return holder !== undefined && holder !== own;
  }) ?? false;
}

function postingFlow(session: string, chains: Chains | undefined): string | undefined {
  return chains?.ofSession(session).filter(({ paused, concluded }) => !paused && !concluded)
    .map(({ plan }) => plan.flow).find((flow) => flow === "pr-review" || flow === "pr-fix");
}

export function guardContext({ payload, client }: HookEvent, known: Knowledge): GuardContext {
  const { agent_id: id, agent_type: type = "" } = payload, { chains, worktree } = known;
  const tools = type === REVIEWER_AGENT ? REVIEWER_TOOLS : undefined;
  const chainOpen = Boolean(worktree && !known.offHere && chains?.live(worktree.root).length);
  return {
    cwd: payload.cwd,
    home: client.home,
    tmpdir: client.tmpdir,
    worktree,
    projectDir: client.projectDir && realFolder(client.projectDir),
    assayHome: realFolder(known.home),
    claudeConfigDir: realFolder(client.configDir),
    pluginRoot: client.pluginRoot && realFolder(client.pluginRoot),
    config: known.config,
    grants: known.grants,
    sessionId: payload.session_id,
    agent: id ? { id, type, tools, root: seatRootOf(payload, chains) } : undefined,
    chainOpen,
    isOthersWork: (path) => isOthersWork(path, payload, chains),
    postingFlow: () => postingFlow(payload.session_id, chains),
    chainAt: (worktree) => standingAt(worktree, chains),
    unattended: chainOpen && !client.attended,
    dryRun: false,
    createdBySession: (path) => known.creations?.includes(path) ?? false,
  };
}

/** An event that is not about a tool stands as a call of its own name. */
export function callOf({ tool_name, tool_input, hook_event_name, file_path }: Payload): ToolCall {
  return { tool: tool_name ?? hook_event_name, input: tool_input ?? { file_path } };
}

/** The client tells nobody why a change of settings was blocked, so that reason is a notice too. */
export function replyTo({ hook_event_name }: Payload, objections: readonly Objection[]): Reply | undefined {
  const decision = verdictOf(objections);
  return decision && { decision, notice: hook_event_name === "ConfigChange" ? decision.reason : undefined };
}
