import * as z from "zod";
import { recipeSchema } from "../runner/app/recipe.ts";
import { setting } from "./setting.ts";

export const routeSchema = z.enum(["ask", "build", "autopilot", "stepwise", "team", "direct"]);
export type Route = z.infer<typeof routeSchema>;

export const SESSION_SETTINGS = {
  "route": setting(routeSchema.describe("How a plan from Claude Code's plan mode is delivered."), "ask"),
  "zen": setting(z.boolean().describe("Short replies, with the result first."), false),
  "contextNudge": setting(z.boolean().describe("One notice when a session's context fills up."), true),
  "app": setting(recipeSchema.describe("How the `verify` skill starts and stops the app."), {}),
};
