import { messageOf } from "../core/errors.ts";
import { oneLine } from "../core/text.ts";
import { redact } from "../secrets/redact.ts";
import { giveWay } from "../core/turns.ts";
import { browserGuard } from "./browser/guard.ts";
import { deliveryGuard } from "./delivery/guard.ts";
import { effectsOf } from "./effects/effects-of.ts";
import type { Effects } from "./effects/effects.ts";
import type { Guard, GuardContext, ToolCall, Verdict } from "./guard.ts";
import { lostWorkGuard } from "./lost-work/guard.ts";
import { mcpEffects } from "./mcp-effects.ts";
import { ownStateGuard } from "./own-state/guard.ts";
import { seatFilesGuard } from "./seat-files/guard.ts";
import { secretsGuard } from "./secrets/guard.ts";
import { siblingCheckoutGuard } from "./sibling-checkout/guard.ts";
import { skippedChecksGuard } from "./skipped-checks/guard.ts";
import { subagentsGuard } from "./subagents/guard.ts";
import { rolesGuard } from "./subagents/roles.ts";
import { teamRulesGuard } from "./team-rules/guard.ts";
import { trackerFilesGuard } from "./tracker-files/guard.ts";

/** In the order that they are asked. Lost work comes last, so that a denied call takes no snapshot. */
export const GUARDS: readonly Guard[] = [
  rolesGuard,
  ownStateGuard,
  trackerFilesGuard,
  subagentsGuard,
  browserGuard,
  skippedChecksGuard,
  siblingCheckoutGuard,
  seatFilesGuard,
  teamRulesGuard,
  secretsGuard,
  deliveryGuard,
  lostWorkGuard,
];

/** Takes "lost-work" as well as the config's "lostWork" and "guards.lostWork". */
export function guardNamed(given: string): Guard | undefined {
  const plain = (name: string) => name.toLowerCase().replace(/^guards\.|[^a-z]/g, "");
  return GUARDS.find(({ name }) => plain(name) === plain(given));
}

export interface Objection extends Verdict {
  readonly guard: string;
}

export interface Judgement {
  readonly effects: Effects;
  /** One denial, or every question. Their reasons are redacted. */
  readonly objections: readonly Objection[];
  /** What guards threw. */
  readonly faults: readonly unknown[];
}

/** A call that has taken this long lets other sessions through between guards. */
const LONG_CALL_MS = 3;
const NO_EFFECTS: Effects = { invocations: [], git: [], files: [] };
const MAY_CHANGE_THINGS = /^(Bash|PowerShell|Monitor|Write|(Multi|Notebook)?Edit|mcp__.*)$/;

/** Works out what a call would do, once, and puts it to every guard that is on. */
export async function judge(call: ToolCall, context: GuardContext, guards = GUARDS): Promise<Judgement> {
  const objections: Objection[] = [], faults: unknown[] = [], started = performance.now();
  const unchecked = (guard: string, cause: string) => {
    const reason = `This call could not be checked: ${oneLine(redact(cause), 400).replace(/\.$/, "")}. ` +
      "Approve it only if you know what it does.";
    objections.push({ guard, verdict: "ask", reason });
  };
  const failed = (guard: string, error: unknown) => {
    faults.push(error);
    if (MAY_CHANGE_THINGS.test(call.tool)) unchecked(guard, messageOf(error));
  };

  let effects = NO_EFFECTS;
  try {
    effects = call.tool.startsWith("mcp__") ? mcpEffects(call, context) : effectsOf(call, context);
    if (effects.unreadable) unchecked("unreadable", `the command cannot be parsed (${effects.unreadable})`);
  } catch (error) {
    failed("unreadable", error);
  }
  for (const guard of guards) {
    if (performance.now() - started > LONG_CALL_MS) await giveWay();
    if (guard.switch && !context.config[guard.switch]) continue;
    try {
      const answer = guard.check(call, effects, context);
      const found = answer instanceof Promise ? await answer : answer;
      if (!found) continue;
      const objection = { guard: guard.name, verdict: found.verdict, reason: redact(found.reason) };
      if (found.verdict === "deny") return { effects, objections: [objection], faults };
      objections.push(objection);
    } catch (error) {
      failed(guard.name, error);
    }
  }
  return { effects, objections, faults };
}

/** One yes lets the whole call through, so the person sees every question. */
export function verdictOf(objections: readonly Objection[]): Verdict | undefined {
  if (objections.length === 0) return undefined;
  const reason = objections.map(({ guard, reason }) => `Assay (${guard}): ${reason}`).join("\n");
  return { verdict: objections[0].verdict, reason };
}
