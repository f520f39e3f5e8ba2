import * as z from "zod";
import { setting } from "./setting.ts";

const folder = z.string().regex(/^(~\/|\/)/, "Write a folder that starts with / or ~/");

export const TRAIL_SETTINGS = {
  "trail.configDirs": setting(z.array(folder), [], { personal: true }),
  "trail.keepDays": setting(z.int().min(1).max(36_500), 180, { personal: true }),
  "trail.maxMegabytes": setting(z.number().min(1), 2048, { personal: true }),
  "trail.worktreeKeep": setting(z.boolean(), true, { personal: true }),
};
