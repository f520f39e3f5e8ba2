import * as z from "zod";
import { UsageError } from "../../core/errors.ts";
import { anyObject, parseInput } from "../../core/input.ts";
import { oneLine } from "../../core/text.ts";
import { type Operation, operation } from "../operation.ts";

const input = z.object({ operation: z.string().max(100), input: anyObject.optional() });

/** One tool for all that only a skill calls, so that those schemas cost an idle session nothing. */
export function doing(operations: readonly Operation[]): Operation<z.infer<typeof input>> {
  const offered = operations.filter(({ callers, description }) => callers.includes("main") && !description);
  const resolve = (call: z.infer<typeof input>): [Operation, unknown] => {
    const found = offered.find(({ name }) => name === call.operation);
    if (found) return [found, parseInput(found.input, call.input ?? {}, `\`${found.name}\``)];
    const names = offered.map(({ name }) => name).join(", ");
    throw new UsageError(`There is no operation "${oneLine(call.operation)}". There are: ${names}.`);
  };
  return operation({
    name: "do",
    description: "Run an operation that an Assay skill or `next` has named.",
    callers: ["main"],
    input,
    question(call, context) {
      const [inner, input] = resolve(call);
      return inner.question?.(input, context);
    },
    run(call, context) {
      const [inner, input] = resolve(call);
      return inner.run(input, context);
    },
  });
}
