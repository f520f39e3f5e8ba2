import type { Operation } from "../../operation.ts";
import { CAPTURE } from "./capture.ts";
import { GROUNDING } from "./grounding.ts";
import { GUIDING } from "./guiding.ts";
import { READING } from "./reading.ts";
import { SIGNING } from "./signing.ts";
import { track } from "./writing.ts";

export const TRACKER_OPERATIONS: Operation[] = [track, ...READING, ...SIGNING, ...CAPTURE, ...GROUNDING, ...GUIDING];
