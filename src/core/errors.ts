/** A failure that its reader can act on: the message names the cause and the remedy. */
export class Refusal extends Error {}

/** A refusal caused by how the command was called. The command line exits 2 on it. */
export class UsageError extends Refusal {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
