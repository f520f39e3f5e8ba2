import type { Operation } from "../operation.ts";

export const UNDO_OPERATIONS: Operation[] = [];
