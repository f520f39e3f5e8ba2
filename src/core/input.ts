import * as z from "zod";
import { UsageError } from "./errors.ts";

/** `what` names the input in the error, which says where it is wrong. */
export function parseInput<Input>(schema: z.ZodType<Input>, input: unknown, what: string): Input {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  throw new UsageError(`Wrong input for ${what}:\n${z.prettifyError(parsed.error)}`);
}

/** An object whose shape is checked later. A tool's schema, which every request carries, need not spell it out. */
export const anyObject: z.ZodType<Record<string, unknown>> = z.looseObject({})
  .refine((value) => JSON.stringify(value).length <= 200_000, "is larger than 200,000 characters; shorten it");
