import { Hono } from "hono";
import { stream } from "hono/streaming";
import { messageOf, Refusal, UsageError } from "../core/errors.ts";
import { redact } from "../secrets/redact.ts";
import { issueCallerKey } from "./caller-key.ts";
import { performCall } from "./calls.ts";
import { answerHook } from "./hooks.ts";
import { log } from "./log.ts";
import type { OperationMessage, OperationRequest, Progress } from "./operation.ts";
import { OPERATIONS } from "./operations/index.ts";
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
  const authorization = `Bearer ${token}`;
  issueCallerKey(services.home);
  const explain = (error: unknown): string => {
    if (!(error instanceof Refusal)) log(services.home, error);
    return redact(messageOf(error));
  };
  return new Hono()
    // A web page can neither read the token nor send this header without a preflight, which fails here.
    .use((c, next) => c.req.header("authorization") === authorization ? next() : Promise.resolve(c.body(null, 401)))
    .post("/hook", async (c) => {
      activity.touch();
      const output = await answerHook(services, await c.req.text());
      return output ? new Response(output) : new Response(null, { status: 204 });
    })
    .post("/operations/:name", async (c) => {
      const operation = OPERATIONS.get(c.req.param("name"));
      if (!operation) return c.text("The running daemon is older than this command. Run `assay stop` first.", 404);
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
    .post("/retire", (c) => c.body(null, activity.retire() ? 204 : 409))
    .onError((error, c) => c.text(explain(error), 500));
}
