import * as z from "zod";
import { setting, switchesOff } from "./setting.ts";

const mode = (what: string) =>
  setting(
    z.enum(["required", "advisory"]).describe(`If advisory, ${what} lets the chain go on, to end unproven.`),
    "required",
    {
      loosens: (value, own) => value === "advisory" && own === "required",
    },
  );

export const CHAIN_SETTINGS = {
  "modes.suite": mode("a failing suite"),
  "modes.criteria": mode("a failing criterion"),
  "strictTdd": setting(z.boolean().describe("See [strict TDD](chains.md#strict-tdd)."), false, {
    loosens: switchesOff,
  }),
  "run.timeoutSeconds": setting(
    z.number().positive().max(86_400).describe("The limit for each command that the daemon runs."),
    1800,
  ),
  "review.rounds": setting(z.int().min(1).max(99).describe("Rounds that critical findings may open."), 2, {
    loosens: (value, own) => value > own,
  }),
  "review.panel": setting(z.enum(["lean", "full"]).describe("Which [seats](review.md#seats) review."), "lean", {
    loosens: (value, own) => value === "lean" && own === "full",
  }),
  "review.sensitivePaths": setting(
    z.array(z.string().min(1)).describe("Globs that always get the security seat."),
    [],
    { combine: (own, value) => [...own, ...value] },
  ),
};
