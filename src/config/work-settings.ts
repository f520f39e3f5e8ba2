import * as z from "zod";
import { setting } from "./setting.ts";

export const WORK_SETTINGS = {
  "work.concurrency": setting(z.int().min(1).max(16).describe("How many work orders run at once."), 2, {
    personal: true,
  }),
  "work.leaseMinutes": setting(
    z.number().positive().describe("How long a worker may be silent before it is stopped."),
    15,
    { personal: true },
  ),
  "work.minutes": setting(z.number().positive().max(1440).describe("The time budget of each attempt."), 120),
  "work.turns": setting(
    z.int().min(1).max(10_000).describe("How many replies each attempt may take, its reviewers' too."),
    300,
  ),
};
