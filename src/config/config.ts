import * as z from "zod";
import { AUTOPILOT_SETTINGS } from "./autopilot-settings.ts";
import { CHAIN_SETTINGS } from "./chain-settings.ts";
import { GUARD_SETTINGS } from "./guard-settings.ts";
import { SESSION_SETTINGS } from "./session-settings.ts";
import { type Setting, setting } from "./setting.ts";
import { TRAIL_SETTINGS } from "./trail-settings.ts";
import { WORK_SETTINGS } from "./work-settings.ts";

const ALL = {
  "daemon.idleMinutes": setting(z.number().positive().describe("When an unused daemon exits."), 60, { personal: true }),
  ...GUARD_SETTINGS,
  ...CHAIN_SETTINGS,
  ...AUTOPILOT_SETTINGS,
  ...SESSION_SETTINGS,
  ...TRAIL_SETTINGS,
  ...WORK_SETTINGS,
};

export type ConfigKey = keyof typeof ALL;
export type Config = { readonly [Key in ConfigKey]: (typeof ALL)[Key]["initial"] };

export const SETTINGS: ReadonlyMap<string, Setting<unknown>> = new Map(Object.entries(ALL));
export const DEFAULTS = Object.fromEntries([...SETTINGS].map(([key, { initial }]) => [key, initial])) as Config;
