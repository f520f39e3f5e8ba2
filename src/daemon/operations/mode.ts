import * as z from "zod";
import { isStrict } from "../../chain/obligations/tdd.ts";
import { routeSchema } from "../../config/session-settings.ts";
import { oneLine } from "../../core/text.ts";
import { findWorktree } from "../../git/worktree.ts";
import { ZEN } from "../modes/hooks.ts";
import type { Mode } from "../modes/modes.ts";
import { type CallContext, type Operation, operation, type OperationContext } from "../operation.ts";
import { skillText } from "../skill-text.ts";

const switches = z.strictObject({
  tdd: z.boolean().optional(),
  route: routeSchema.optional(),
  suiteInCi: z.array(z.string().trim().min(1).max(200)).max(20).optional(),
  zen: z.boolean().optional(),
});

type Switches = z.infer<typeof switches>;

function inForce({ services, cwd, caller }: CallContext): Required<Switches> {
  const { config } = services.configs.for(findWorktree(cwd)?.root), mode = services.modes.of(caller!.sessionId);
  const { tdd = config.strictTdd, route = config.route, suiteInCi = [], zen = config.zen } = mode;
  return { tdd, route, suiteInCi, zen };
}

async function store(change: Mode, { services, cwd, caller }: OperationContext): Promise<void> {
  const worktree = findWorktree(cwd), session = caller!.sessionId;
  const pid = worktree && (await services.arrivals.of(session, worktree)).pid;
  await services.modes.set(session, { ...change, ...pid && { pid } });
}

const mode: Operation<Switches> = operation({
  name: "mode",
  callers: ["main"],
  input: switches,

  /** Only what loosens a gate takes a yes. The checks in CI are shown in each plan that relies on them. */
  question({ tdd }, context) {
    const { chains } = context.services, owned = chains.ofSession(context.caller!.sessionId);
    const strict = inForce(context).tdd || owned.some((chain) => isStrict(chain, chains.rules(chain)));
    return tdd === false && strict ? "Assay: Switch strict TDD off for this session and its chains?" : undefined;
  },

  async run(change, context) {
    const { services: { chains, ledger }, caller, channel } = context, session = caller!.sessionId;
    const asked = await mode.question!(change, context), reason = "the session's switch";
    // An "off" that nobody was asked about must not outlast a config that becomes strict.
    await store(change.tdd === false && !asked ? { ...change, tdd: undefined } : change, context);
    if (asked) await ledger.record({ session, action: "tdd-off", subject: "session", reason, channel });
    for (const chain of change.tdd || asked ? chains.ofSession(session) : []) {
      await chain.append({ type: "decided", decision: { action: "tdd", strict: !asked }, reason, channel });
    }
    const now = inForce(context), word = (on: boolean) => on ? "on" : "off";
    const text = [
      `Strict TDD: ${word(now.tdd)}`,
      `Route after plan mode: ${now.route}`,
      `Full suite: ${now.suiteInCi.length > 0 ? `in CI for autopilot (${oneLine(now.suiteInCi.join(", "))})` : "here"}`,
      now.zen ? ZEN : "Zen replies: off",
    ];
    return { data: now, text: text.join("\n") };
  },
});

/** The model cannot load a user-only skill, so the route's own skill is handed to it. */
const route: Operation<{ route: Exclude<Switches["route"], "ask" | undefined> }> = operation({
  name: "route",
  callers: ["main"],
  input: z.object({ route: routeSchema.exclude(["ask"]) }),

  async run({ route }, context) {
    // Any other answer is about this plan alone: nobody expects a second pull request unasked.
    if (route === "build" && inForce(context).route === "ask") await store({ route }, context);
    const text = route === "direct"
      ? "Implement the plan as it is. Assay opens no chain."
      : skillText(route, "the plan that the user has just approved");
    return { data: { route }, text };
  },
});

export const MODE_OPERATIONS: Operation[] = [mode, route];
