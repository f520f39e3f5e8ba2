import { messageOf, UsageError } from "../core/errors.ts";
import { printable } from "../core/text.ts";

export function exitWith(error: unknown): never {
  const message = messageOf(error);
  if (Deno.args.includes("--json")) console.log(JSON.stringify({ error: message }));
  console.error(printable(message));
  Deno.exit(error instanceof UsageError ? 2 : 1);
}
