import type { Context } from "hono";
import type { OperationContext } from "../operation.ts";
import type { Services } from "../services.ts";
import type { Origin } from "./sign-in.ts";

/** One request of a browser that has signed in. */
export interface Visit extends Origin {
  readonly services: Services;
  /** The page is keeping itself up to date. Nobody waits, so what is costly to read may be a moment old. */
  readonly polling: boolean;
}

export interface PageEnv {
  Variables: { visit: Visit };
}

/** What an operation is run with when a person asks for it on the page. */
export function operationContext(c: Context<PageEnv>, cwd: string): OperationContext {
  const { services, env } = c.var.visit;
  return { services, cwd, env, channel: "page", signal: c.req.raw.signal, progress() {} };
}

/** A whole number from the query, such as a page's; undefined if there is none. */
export function numberIn(c: Context, name: string): number | undefined {
  return Number(c.req.query(name)?.match(/^\d{1,12}$/)?.[0]) || undefined;
}
