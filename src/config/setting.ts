import type * as z from "zod";

/** One config key. Keys are dotted paths: "review.rounds" is `{"review": {"rounds": 2}}`. */
export interface Setting<Value> {
  readonly schema: z.ZodType<Value>;
  readonly initial: Value;
  /** Whether a project's `value` protects less than the person's own. Such a value needs their yes. */
  loosens?(value: Value, own: Value): boolean;
  /** For a setting where the project's value adds to the person's own instead of replacing it. */
  combine?(own: Value, value: Value): Value;
  /** The setting is about the whole machine, so a project cannot set it. */
  readonly personal?: boolean;
}

export function setting<Value>(
  schema: z.ZodType<Value>,
  initial: NoInfer<Value>,
  rules: Pick<Setting<NoInfer<Value>>, "loosens" | "combine" | "personal"> = {},
): Setting<Value> {
  return { schema, initial, ...rules };
}

export const switchesOff = (value: boolean, own: boolean): boolean => own && !value;
export const switchesOn = (value: boolean, own: boolean): boolean => value && !own;
