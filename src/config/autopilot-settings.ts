import * as z from "zod";
import { setting } from "./setting.ts";

export const AUTOPILOT_SETTINGS = {
  "autopilot.fixes": setting(
    z.int().min(0).max(20).describe("How many fixes for failing CI autopilot pushes before it asks you."),
    3,
  ),
  "autopilot.waitSeconds": setting(
    z.number().positive().max(86_400).describe("How long one `next` waits for CI."),
    1800,
  ),
  "autopilot.quietSeconds": setting(
    z.number().min(0).max(3600).describe("How long green CI is watched for checks that appear late."),
    30,
    { loosens: (value, own) => value < own },
  ),
};
