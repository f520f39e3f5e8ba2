import * as z from "zod";
import { setting, switchesOff } from "./setting.ts";

const mode = () =>
  setting(z.enum(["required", "advisory"]), "required", {
    loosens: (value, own) => value === "advisory" && own === "required",
  });

export const CHAIN_SETTINGS = {
  "modes.suite": mode(),
  "modes.criteria": mode(),
  "strictTdd": setting(z.boolean(), false, { loosens: switchesOff }),
  "run.timeoutSeconds": setting(z.number().positive().max(86_400), 1800),
  "review.rounds": setting(z.int().min(1).max(99), 2, { loosens: (value, own) => value > own }),
  "review.panel": setting(z.enum(["lean", "full"]), "lean", {
    loosens: (value, own) => value === "lean" && own === "full",
  }),
  "review.sensitivePaths": setting(z.array(z.string().min(1)), [], { combine: (own, value) => [...own, ...value] }),
};
