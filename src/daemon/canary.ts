import type { Reply } from "../claude/reply.ts";
import type { Services } from "./services.ts";

/** The client's own session ids are UUIDs, so only `assay doctor` sends this one. */
export const CANARY_SESSION = "assay-doctor";
/** A guard without a switch denies this. It is never run. */
export const CANARY_COMMAND = "assay uninstall";
export const CANARY_ECHO = "The daemon saw the canary.";

/** The guards judge the canary like any call, but it enters neither their log nor the trail. */
export async function answerCanary(services: Services, cwd: string): Promise<Reply> {
  return { decision: await services.guarding.screen(CANARY_COMMAND, { services, cwd }), context: CANARY_ECHO };
}
