import type { Span } from "../source/source.ts";

/** Something that keeps a test from running or from failing, or other tests from running. */
export interface Mark {
  readonly kind: "skipped" | "only";
  /** As a person would name it: `it.skip`, `early return`. */
  readonly what: string;
  /** Compacted; empty when the mark always applies. */
  readonly condition: string;
}

/** A named part of a test file. The span covers its decorators; `body` is where its own code begins. */
export interface Declaration extends Span {
  /** A hook runs for every test beside it; a helper or a value counts for the tests that name it. */
  readonly role: "test" | "suite" | "hook" | "helper" | "value" | "product";
  readonly name: string;
  readonly body: number;
  readonly marks?: readonly Mark[];
}

export function skip(what: string, condition = ""): Mark {
  return { kind: "skipped", what, condition };
}
