import * as z from "zod";
import { setting } from "./setting.ts";

export const TRAIL_SETTINGS = {
  "trail.configDirs": setting(z.array(z.string().min(1)), [], { personal: true }),
};
