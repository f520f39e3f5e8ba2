import { Hono, type MiddlewareHandler } from "hono";
import { stream } from "hono/streaming";
import { messageOf, Refusal, UsageError } from "../core/errors.ts";
import { redact } from "../secrets/redact.ts";
import { CALLER_KEY_HEADER, issueCallerKey } from "./caller-key.ts";
import { performCall } from "./calls.ts";
import { answerHook } from "./hooks.ts";
import { log } from "./log.ts";
import type { OperationMessage, OperationRequest, Progress } from "./operation.ts";

import { meterOf } from "./page/meter.ts";
import type { Services } from "./services.ts";

/** What the routes tell the daemon about its own use. */
export interface Activity {
  touch(): void;
  /** Keeps the daemon up until `work` settles. */
  during<T>(work: Promise<T>): Promise<T>;
  /** Exits unless something is under way. */
  retire(): boolean;
}

export function routes(services: Services, token: string, activity: Activity): Hono {
  const authorization = `Bearer ${token}`, callerKey = issueCallerKey(services.home), meter = meterOf(services);
  // A web page can neither read the token nor send this header without a preflight, which fails here.
  const withToken: MiddlewareHandler = (c, next) =>
    c.req.header("authorization") === authorization ? next() : Promise.resolve(c.body(null, 401));
  let page: Promise<Pick<Hono, "fetch">> | undefined;
  const explain = (error: unknown): string => {
    if (!(error instanceof Refusal)) log(services.home, error);
    return redact(messageOf(error));
  };
  return new Hono()
    .use("/hook", withToken).use("/operations/*", withToken).use("/retire", withToken)
    .post("/hook", async (c) => {
      activity.touch();
      const started = performance.now(), output = await answerHook(services, await c.req.text());
      meter.add(performance.now() - started);
      return output ? new Response(output) : new Response(null, { status: 204 });
    })
    .post("/operations/:name", async (c) => {
      // Only now, so that a first verdict does not wait for every operation's code.
      const operation = (await import("./operations/index.ts")).OPERATIONS.get(c.req.param("name"));
      if (!operation) return c.text("The running daemon is older than this command. Run `assay stop` first.", 404);
      if (operation.name !== "status" && c.req.header(CALLER_KEY_HEADER) !== callerKey) {
        return c.text("The hooks' token cannot run operations. Use the `assay` command.", 403);
      }
      const request = await c.req.json<OperationRequest>();
      return stream(c, async (output) => {
        const hangUp = new AbortController();
        output.onAbort(() => hangUp.abort());
        const send = (message: OperationMessage) => output.writeln(JSON.stringify(message));
        const progress = (progress: Progress) => void send({ progress });
        const call = performCall(operation, request, { services, signal: hangUp.signal, progress });
        await activity.during(call.then(
          (outcome) => send({ outcome }),
          (error) => send({ error: explain(error), usage: error instanceof UsageError }),
        ));
      });
    })
    .post("/ping", withToken, (c) => c.body(null, 204))
    .post("/retire", (c) => c.body(null, activity.retire() ? 204 : 409))
    // Only now, so that a daemon whose page nobody opens never loads it.
    .notFound(async (c) => {
      page ??= import("./page/app.tsx").then(({ pageApp }) => pageApp(services, activity, explain));
      return await (await page).fetch(c.req.raw);
    })
    .onError((error, c) => c.text(explain(error), 500));
}
