import { UsageError } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import type { Plan } from "../plan.ts";
import { build } from "./build.ts";
import type { Flow } from "./definition.ts";

/** A flow's code is loaded with its first chain, so that a daemon without one starts sooner and stays smaller. */
const LOADERS: Record<string, () => Promise<Flow>> = {
  "build": () => Promise.resolve(build),
  "autopilot": async () => (await import("./autopilot/flow.ts")).autopilot,
  "stepwise": async () => (await import("./stepwise/flow.ts")).stepwise,
  "wargame": async () => (await import("./wargame/flow.ts")).wargame,
  "converge": async () => (await import("./converge/flow.ts")).converge,
  "cover": async () => (await import("./cover/flow.ts")).cover,
  "team": async () => (await import("./team/flow.ts")).team,
  "fix-bug": async () => (await import("./fix-bug/flow.ts")).fixBug,
  "discover": async () => (await import("./discover/flow.ts")).discover,
  "debrief": async () => (await import("./debrief/flow.ts")).debrief,
  "review": async () => (await import("./review/flow.ts")).review,
  "plan-review": async () => (await import("./plan-review/flow.ts")).planReview,
  "gauntlet": async () => (await import("./gauntlet/flow.ts")).gauntlet,
  "pr-review": async () => (await import("./pr-review/flow.ts")).prReview,
  "pr-fix": async () => (await import("./pr-fix/flow.ts")).prFix,
  "verify": async () => (await import("./verify/flow.ts")).verify,
  "security-review": async () => (await import("./security-review/flow.ts")).securityReview,
};

const loaded = new Map<string, Flow>();

export async function loadFlow({ flow: name = "build" }: Pick<Plan, "flow">): Promise<Flow> {
  if (!Object.hasOwn(LOADERS, name)) {
    throw new UsageError(`There is no flow "${oneLine(name)}". Choose from: ${Object.keys(LOADERS).join(", ")}.`);
  }
  return loaded.get(name) ?? loaded.getOrInsert(name, await LOADERS[name]());
}

/** The flow of a plan that has been drafted, or of a chain that has been opened or read. Each of those loads it. */
export const flowOf = ({ flow }: Pick<Plan, "flow">): Flow => flow ? loaded.get(flow)! : build;
