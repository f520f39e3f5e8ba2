import { setTimeout as sleep } from "node:timers/promises";
import { releaseMemory } from "./memory.ts";

/** The shim's limit of 16 MB, and room for what it adds. */
const MAX_BODY_BYTES = 17 << 20;
const LARGE_BYTES = 2 << 20;
const TURN_MS = 2000;
const DRAIN_MS = 1000;

type Handler = (request: Request, info: Deno.ServeHandlerInfo) => Response | Promise<Response>;

/** What every request passes before its route. */
export class Door {
  private inside = 0;
  private isClosed = false;
  private large: Promise<void> = Promise.resolve();

  constructor(private readonly handle: Handler) {}

  readonly admit: Handler = async (request, info) => {
    if (this.isClosed) return new Response("The daemon is stopping. Try again.", { status: 503 });
    const bytes = Number(request.headers.get("content-length")), started = performance.now();
    if (bytes > MAX_BODY_BYTES) {
      return new Response("The request is larger than Assay's limit of 16 MB.", { status: 413 });
    }
    this.inside++;
    try {
      const response = await (bytes > LARGE_BYTES ? this.handleInTurn(request, info) : this.handle(request, info));
      response.headers.set("server-timing", `daemon;dur=${(performance.now() - started).toFixed(3)}`);
      return response;
    } finally {
      this.inside--;
    }
  };

  /** A request takes several times its size in memory, so large ones come in one at a time, and are cleared away. */
  private handleInTurn(request: Request, info: Deno.ServeHandlerInfo): Promise<Response> {
    const turn = this.large, response = turn.then(() => this.handle(request, info));
    // A sender that stalls holds the others up for a moment only.
    this.large = turn.then(() => Promise.race([response.catch(() => {}), sleep(TURN_MS)]))
      .then(() => sleep(1)).then(() => releaseMemory("busy"));
    return response;
  }

  /** Turns new requests away, so that they go to the next daemon, and gives the others a moment to be answered. */
  async close(): Promise<void> {
    this.isClosed = true;
    const end = Date.now() + DRAIN_MS;
    do await sleep(5); while (this.inside > 0 && Date.now() < end);
    await sleep(5);
  }
}
