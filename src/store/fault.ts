import { messageOf, Refusal } from "../core/errors.ts";

/** SQLite's own words are all that tells these apart: `exec` gives no error code. */
const KINDS = {
  locked: {
    says: /^database (table )?is locked/,
    remedy: "Close the program that holds it, and try again.",
  },
  unwritable: {
    says: /^(database or disk is full|disk I\/O error|attempt to write a readonly|unable to open database)/,
    remedy: "Free some disk space or correct its permissions, and try again. What it held is safe.",
  },
  damaged: {
    says:
      /^(file is not a database|database disk image is malformed|malformed database schema|unsupported file format)/,
    remedy: "It is damaged. Try again in a moment: Assay keeps the file, and goes on with what can be read.",
  },
};

export type FaultKind = keyof typeof KINDS;

/** The database itself is in trouble, whatever the statement was. */
export class StoreFault extends Refusal {
  constructor(readonly kind: FaultKind, path: string, cause: unknown) {
    super(`Cannot use ${path}: ${messageOf(cause)}. ${KINDS[kind].remedy}`);
  }
}

export function faultOf(error: unknown, path: string): StoreFault | undefined {
  if (error instanceof StoreFault) return error;
  const kind = (Object.keys(KINDS) as FaultKind[]).find((kind) => KINDS[kind].says.test(messageOf(error)));
  return kind && new StoreFault(kind, path, error);
}

/** For `.catch`, where the work can go on without its record. The store has told the person by then. */
export function despiteStoreFault(error: unknown): undefined {
  if (!(error instanceof StoreFault)) throw error;
}
