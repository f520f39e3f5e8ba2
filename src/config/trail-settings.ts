import * as z from "zod";
import { setting } from "./setting.ts";

const folder = z.string().regex(/^(~\/|\/)/, "Write a folder that starts with / or ~/");

export const TRAIL_SETTINGS = {
  "trail.configDirs": setting(
    z.array(folder).describe("More Claude Code config directories for [the trail](trail.md)."),
    [],
    { personal: true },
  ),
  "trail.keepDays": setting(z.int().min(1).max(36_500).describe("How long an inactive session is kept."), 180, {
    personal: true,
  }),
  "trail.maxMegabytes": setting(z.number().min(1).describe("The cap on the search index."), 2048, { personal: true }),
  "trail.worktreeKeep": setting(z.boolean().describe("Hold the keep marker in a live session's worktree."), true, {
    personal: true,
  }),
};
