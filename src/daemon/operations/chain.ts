import type { Operation } from "../operation.ts";

export const CHAIN_OPERATIONS: Operation[] = [];
