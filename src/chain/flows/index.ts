import { UsageError } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import type { Plan } from "../plan.ts";
import { autopilot } from "./autopilot/flow.ts";
import { build } from "./build.ts";
import { converge } from "./converge/flow.ts";
import { cover } from "./cover/flow.ts";
import { debrief } from "./debrief/flow.ts";
import type { Flow } from "./definition.ts";
import { discover } from "./discover/flow.ts";
import { fixBug } from "./fix-bug/flow.ts";
import { gauntlet } from "./gauntlet/flow.ts";
import { planReview } from "./plan-review/flow.ts";
import { prFix } from "./pr-fix/flow.ts";
import { prReview } from "./pr-review/flow.ts";
import { review } from "./review/flow.ts";
import { securityReview } from "./security-review/flow.ts";
import { stepwise } from "./stepwise/flow.ts";
import { team } from "./team/flow.ts";
import { verify } from "./verify/flow.ts";
import { wargame } from "./wargame/flow.ts";

/** A function, because flows import the engine that imports this. */
function flows(): Record<string, Flow> {
  return {
    build,
    autopilot,
    stepwise,
    wargame,
    converge,
    cover,
    team,
    "fix-bug": fixBug,
    discover,
    debrief,
    review,
    "plan-review": planReview,
    gauntlet,
    "pr-review": prReview,
    "pr-fix": prFix,
    verify,
    "security-review": securityReview,
  };
}

export function flowOf({ flow = "build" }: Pick<Plan, "flow">): Flow {
  const all = flows();
  if (Object.hasOwn(all, flow)) return all[flow];
  throw new UsageError(`There is no flow "${oneLine(flow)}". Choose from: ${Object.keys(all).join(", ")}.`);
}
