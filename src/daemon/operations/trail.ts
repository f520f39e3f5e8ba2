import type { Operation } from "../operation.ts";

export const TRAIL_OPERATIONS: Operation[] = [];
