import * as z from "zod";
import { setting, switchesOff, switchesOn } from "./setting.ts";

const guard = (initial: boolean) => setting(z.boolean(), initial, { loosens: switchesOff });

export const GUARD_SETTINGS = {
  "guards.secrets": guard(true),
  "guards.lostWork": guard(true),
  "guards.skippedChecks": guard(true),
  "guards.subagents": guard(true),
  "guards.siblingCheckout": guard(false),
  "guards.delivery": guard(true),
  "guards.teamRules": guard(true),
  "subagentShell": setting(z.boolean(), true, { loosens: switchesOn }),
  "undo.keepDays": setting(z.int().min(1).max(3650), 14, { loosens: (value, own) => value < own }),
};
