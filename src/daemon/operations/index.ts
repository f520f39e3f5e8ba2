import type { Operation } from "../operation.ts";
import { CHAIN_OPERATIONS } from "./chain.ts";
import { GUARD_OPERATIONS } from "./guards.ts";
import { RECEIPT_OPERATIONS } from "./receipt.ts";
import { SECRET_OPERATIONS } from "./secrets.ts";
import { TRAIL_OPERATIONS } from "./trail.ts";
import { UNDO_OPERATIONS } from "./undo.ts";

export const OPERATIONS: ReadonlyMap<string, Operation> = new Map(
  [CHAIN_OPERATIONS, RECEIPT_OPERATIONS, GUARD_OPERATIONS, SECRET_OPERATIONS, UNDO_OPERATIONS, TRAIL_OPERATIONS]
    .flat().map((operation) => [operation.name, operation]),
);

/** The operations that are MCP tools. */
export const TOOLS: ReadonlyMap<string, Operation> = new Map(
  [...OPERATIONS].filter(([, { callers }]) => callers.some((caller) => caller !== "person")),
);
