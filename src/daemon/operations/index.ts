import type { Operation } from "../operation.ts";
import { decide } from "./chain/decide.ts";
import { journal } from "./chain/journal.ts";
import { next } from "./chain/next.ts";
import { plan } from "./chain/plan.ts";
import { report } from "./chain/report.ts";
import { start } from "./chain/start.ts";
import { ledger, status } from "./chain/status.ts";
import { CONFIG_OPERATIONS } from "./config.ts";
import { doing } from "./do.ts";
import { GUARD_OPERATIONS } from "./guards.ts";
import { health } from "./health.ts";
import { help } from "./help.ts";
import { MODE_OPERATIONS } from "./mode.ts";
import { PAGE_OPERATIONS } from "./page.ts";
import { RECEIPT_OPERATIONS } from "./receipt.ts";
import { SECRET_OPERATIONS } from "./secrets.ts";
import { SETUP_OPERATIONS } from "./setup.ts";
import { TRACKER_OPERATIONS } from "./tracker/index.ts";
import { stepwise } from "./stepwise.ts";
import { TRAIL_OPERATIONS } from "./trail.ts";
import { UNDO_OPERATIONS } from "./undo.ts";
import { WORK_OPERATIONS } from "./work.ts";

const ALL: Operation[] = [
  ...[plan, next, report, decide, start, status, ledger, journal, stepwise],
  ...MODE_OPERATIONS,
  ...RECEIPT_OPERATIONS,
  ...PAGE_OPERATIONS,
  ...CONFIG_OPERATIONS,
  ...[health, help, ...SETUP_OPERATIONS],
  ...GUARD_OPERATIONS,
  ...SECRET_OPERATIONS,
  ...UNDO_OPERATIONS,
  ...WORK_OPERATIONS,
  ...TRAIL_OPERATIONS,
  ...TRACKER_OPERATIONS,
];

export const OPERATIONS: ReadonlyMap<string, Operation> = new Map(
  [...ALL, doing(ALL)].map((operation) => [operation.name, operation]),
);

/** The operations that are MCP tools. */
export const TOOLS: ReadonlyMap<string, Operation> = new Map(
  [...OPERATIONS].filter(([, { description }]) => description),
);
