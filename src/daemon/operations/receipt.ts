import type { Operation } from "../operation.ts";

export const RECEIPT_OPERATIONS: Operation[] = [];
