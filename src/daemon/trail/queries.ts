import { Refusal, UsageError } from "../../core/errors.ts";
import { jsonLines } from "../../core/json-lines.ts";
import { selfCommand } from "../../core/self.ts";
import { MINUTE } from "../../trail/facts.ts";
import type { Progress } from "../operation.ts";
import type { Query, QueryMessage } from "./protocol.ts";

/** A warm process knows which files changed. One that only saved a handoff has nothing worth keeping. */
const LINGER_MS = { warm: 30 * MINUTE, cold: 1000 };

interface Running {
  child: Deno.ChildProcess;
  input: WritableStreamDefaultWriter<Uint8Array>;
  output: AsyncGenerator<QueryMessage, void>;
  warm: boolean;
}

/** Passes queries, one at a time, to the process that holds the index. It starts on demand and leaves when idle. */
export class Queries {
  private running?: Running;
  private queue: Promise<unknown> = Promise.resolve();
  private idleTimer?: ReturnType<typeof setTimeout>;
  private closed = false;
  /** Everyone in the queue waits for the same indexing, so all hear of its progress. */
  private readonly listeners = new Set<(progress: Progress) => void>();

  ask(query: Query, onProgress?: (progress: Progress) => void): Promise<unknown> {
    const listener = (progress: Progress) => onProgress?.(progress);
    this.listeners.add(listener);
    const answer = this.queue.then(() => this.exchange(query)).finally(() => this.listeners.delete(listener));
    this.queue = answer.catch(() => {});
    return answer;
  }

  private async exchange(query: Query): Promise<unknown> {
    if (this.closed) throw new Refusal("The daemon is stopping. Try again.");
    clearTimeout(this.idleTimer);
    const running = this.running ??= this.start();
    running.warm ||= !query.refresh.only;
    try {
      // A process that has died is noticed by its silence.
      await running.input.write(new TextEncoder().encode(`${JSON.stringify(query)}\n`)).catch(() => {});
      while (true) {
        const message = (await running.output.next()).value ??
          { error: "The process that holds the session index ended. Try again.", usage: false };
        if ("progress" in message) this.listeners.forEach((listener) => listener(message.progress));
        else if (!("error" in message)) return message.result;
        else if (message.usage) throw new UsageError(message.error);
        else throw await this.end().then(() => new Refusal(message.error));
      }
    } finally {
      this.idleTimer = setTimeout(() => this.end(), running.warm ? LINGER_MS.warm : LINGER_MS.cold);
    }
  }

  private start(): Running {
    const options = { stdin: "piped", stdout: "piped", stderr: "null" } as const;
    const child = selfCommand(["trail", "serve-queries"], options, ["--max-semi-space-size=8"]).spawn();
    child.status.then(() => this.running?.child === child && (this.running = undefined));
    return { child, input: child.stdin.getWriter(), output: jsonLines(child.stdout), warm: false };
  }

  private async end(): Promise<void> {
    const { child, input, output } = this.running ?? {};
    this.running = undefined;
    if (!child) return;
    child.kill();
    await child.status;
    await Promise.allSettled([input!.close(), output!.return()]);
  }

  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.idleTimer);
    await this.end();
  }
}
