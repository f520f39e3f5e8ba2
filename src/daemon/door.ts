import { setTimeout as sleep } from "node:timers/promises";

/** The shim's limit of 16 MB, and room for what it adds. */
const MAX_BODY_BYTES = 17 << 20;
const DRAIN_MS = 1000;

type Handler = (request: Request, info: Deno.ServeHandlerInfo) => Response | Promise<Response>;

/** What every request passes before its route. */
export class Door {
  private inside = 0;
  private isClosed = false;

  constructor(private readonly handle: Handler) {}

  readonly admit: Handler = async (request, info) => {
    if (this.isClosed) return new Response("The daemon is stopping. Try again.", { status: 503 });
    if (Number(request.headers.get("content-length")) > MAX_BODY_BYTES) {
      return new Response("The request is larger than Assay's limit of 16 MB.", { status: 413 });
    }
    const started = performance.now();
    this.inside++;
    try {
      const response = await this.handle(request, info);
      response.headers.set("server-timing", `daemon;dur=${(performance.now() - started).toFixed(3)}`);
      return response;
    } finally {
      this.inside--;
    }
  };

  /** Turns new requests away, so that they go to the next daemon, and gives the others a moment to be answered. */
  async close(): Promise<void> {
    this.isClosed = true;
    const end = Date.now() + DRAIN_MS;
    do await sleep(5); while (this.inside > 0 && Date.now() < end);
    await sleep(5);
  }
}
