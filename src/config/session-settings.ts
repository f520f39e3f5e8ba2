import * as z from "zod";
import { recipeSchema } from "../runner/app/recipe.ts";
import { setting } from "./setting.ts";

export const routeSchema = z.enum(["ask", "build", "autopilot", "stepwise", "team", "direct"]);
export type Route = z.infer<typeof routeSchema>;

export const SESSION_SETTINGS = {
  "route": setting(routeSchema, "ask"),
  "zen": setting(z.boolean(), false),
  "contextNudge": setting(z.boolean(), true),
  "app": setting(recipeSchema, {}),
};
