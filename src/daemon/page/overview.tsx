import type { Context } from "hono";
import { Overview } from "../../../web/overview.tsx";
import { VERSION } from "../../core/self.ts";
import { findWorktree } from "../../git/worktree.ts";
import { GUARDS } from "../../guards/pipeline.ts";
import { configMessages } from "../config-notices.ts";
import { endedChains, liveChains } from "./chains/summary.ts";
import { meterOf, type Period } from "./meter.ts";
import { ordersUnderWay } from "./orders.ts";
import { respond } from "./respond.tsx";
import { fromTrail } from "./trail.ts";
import type { PageEnv, Visit } from "./visit.ts";
import { waitingFor } from "./waiting/index.ts";

const SHOWN_SESSIONS = 30;
const LATELY_ENDED = 10;

export interface Health {
  version: string;
  pid: number;
  startedAt: number;
  memoryBytes: number;
  today: Period;
  guardsOff: string[];
  problems: string[];
}

async function healthOf({ services, cwd }: Visit): Promise<Health> {
  const loaded = services.configs.for(findWorktree(cwd)?.root);
  return {
    version: VERSION,
    pid: Deno.pid,
    startedAt: services.startedAt,
    memoryBytes: Deno.memoryUsage().rss,
    today: (await meterOf(services).read(1, 24)).whole,
    guardsOff: GUARDS.filter(({ switch: key }) => key && !loaded.config[key]).map(({ name }) => name),
    problems: configMessages(loaded),
  };
}

export async function overview(c: Context<PageEnv>): Promise<Response> {
  const { visit } = c.var;
  const listing = fromTrail(visit, (trail, asking) => trail.ask(asking, "list", { live: true, limit: SHOWN_SESSIONS }));
  const chains = Promise.all([liveChains(visit), endedChains(visit, LATELY_ENDED)]);
  const scene = {
    ...visit,
    chains: chains.then((both) => both.flat()),
    sessions: listing.then((found) => "answer" in found ? found.answer.sessions : []),
  };
  const [sessions, [live, ended], waiting] = await Promise.all([listing, chains, waitingFor(scene)]);
  return respond(
    c,
    waiting.length > 0 ? `(${waiting.length}) Overview` : "Overview",
    <Overview
      waiting={waiting}
      orders={ordersUnderWay(visit)}
      sessions={sessions}
      live={live}
      ended={ended}
      health={await healthOf(visit)}
    />,
  );
}
