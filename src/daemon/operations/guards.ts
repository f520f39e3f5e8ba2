import type { Operation } from "../operation.ts";

export const GUARD_OPERATIONS: Operation[] = [];
