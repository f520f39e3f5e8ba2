import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../../core/errors.ts";
import { removeTree } from "../files.ts";
import { type ProcessRequest, runProcess } from "../process.ts";
import { masker, runCommand, type RunRequest, type RunResult } from "../run.ts";
import drivers from "./drivers.sh" with { type: "text" };
import { fixedPortOf, needsApp, type Recipe } from "./recipe.ts";

export interface CheckRequest extends RunRequest {
  app?: Recipe;
  /** Where a check of the app leaves its logs and screenshots. Without it they are not kept. */
  evidence?: string;
}

const READY_SECONDS = 60;
const STOP_MS = 60_000;
const LOG_CHARACTERS = 8 << 20;
const PORT_IS_OPEN = '(: <>"/dev/tcp/127.0.0.1/$PORT") 2>/dev/null || (: <>"/dev/tcp/localhost/$PORT") 2>/dev/null';
const NAME_THE_PORT = "If it ignores $PORT, name its own port in the recipe (`details.app`), as in " +
  '"ready":"curl -fs http://localhost:3000"';

function freePort(): number {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  listener.close();
  return listener.addr.port;
}

/** One life of the app. Its output goes to `log`. */
class App {
  private readonly ending = new AbortController();
  private running?: Promise<unknown>;
  private logged = 0;
  /** Of `start`, once that has ended by itself. */
  private exitCode?: number | null;

  constructor(private readonly recipe: Recipe, private readonly request: ProcessRequest, private readonly log: string) {
    writeFileSync(log, "");
  }

  /** Whatever has a fixed port already would answer the check in the app's place. */
  async refuseTakenPort(): Promise<void> {
    const { setup, start } = this.recipe, port = fixedPortOf(this.recipe);
    if (!port || !setup && !start || !await this.passes(PORT_IS_OPEN, STOP_MS)) return;
    throw new Refusal(
      `Port ${port} is in use already, so the check would not see this code. Ask the user to stop what has it, or have the app listen on $PORT.`,
    );
  }

  /** Why it did not come up, if it did not. */
  async start(): Promise<string | undefined> {
    const { setup, start, ready = start && PORT_IS_OPEN, readySeconds = READY_SECONDS } = this.recipe;
    if (setup && (await this.run(setup)).exitCode !== 0) return "its `setup` failed";
    const signal = AbortSignal.any([this.ending.signal, this.request.signal ?? this.ending.signal]);
    if (start) {
      this.running = this.run(start, { signal, timeoutMs: Infinity }).then((end) => this.exitCode = end.exitCode);
    }
    for (const limit = Date.now() + readySeconds * 1000; ready; await sleep(100)) {
      if (await this.passes(ready, readySeconds * 1000)) break;
      // A `start` that ends well may have handed over to a container.
      if (this.exitCode || signal.aborted) return `its \`start\` ended with exit code ${this.exitCode}`;
      if (Date.now() > limit) return `it was not ready after ${readySeconds} s. ${NAME_THE_PORT}`;
    }
  }

  /** This runs even after a cancelled call, or the app would be left behind. Returns its exit code, if it had ended. */
  async stop(): Promise<number | null | undefined> {
    const { stop } = this.recipe, before = this.exitCode;
    if (stop) await this.run(stop, { signal: undefined, timeoutMs: STOP_MS }).catch(() => {});
    this.ending.abort();
    await this.running;
    // The recipe's own `stop` may end it with any code.
    return stop ? before : this.exitCode;
  }

  private async passes(command: string, timeoutMs: number): Promise<boolean> {
    return (await runProcess({ ...this.request, command, timeoutMs }, () => {})).exitCode === 0;
  }

  private run(command: string, more: Partial<ProcessRequest> = {}): ReturnType<typeof runProcess> {
    return runProcess({ ...this.request, command, ...more }, (text) => {
      if ((this.logged += text.length) < LOG_CHARACTERS) appendFileSync(this.log, text);
    });
  }
}

async function exercise(request: CheckRequest, recipe: Recipe, temporary: string): Promise<RunResult> {
  const port = fixedPortOf(recipe) ?? freePort(),
    log = join(temporary, "app.log"),
    evidence = request.evidence ?? join(temporary, "evidence");
  const env = {
    ...request.env,
    PORT: String(port),
    APP_URL: `http://localhost:${port}`,
    APP_LOG: log,
    APP_TMP: temporary,
    APP_DRIVER: recipe.driver ?? "",
    EVIDENCE: evidence,
  };
  const app = new App(recipe, { ...request, env }, log), began = Date.now(), mask = masker(request.env);
  await app.refuseTakenPort();
  // An earlier run's screenshot would pass for this one's.
  await removeTree(evidence);
  mkdirSync(evidence, { recursive: true, mode: 0o700 });
  let result: RunResult, crash;
  try {
    const fault = await app.start();
    result = fault === undefined ? await runCommand({ ...request, env, command: `${drivers}\n${request.command}` }) : {
      ending: request.signal?.aborted ? "cancelled" : "exited",
      exitCode: 1,
      durationMs: Date.now() - began,
      tail: `The app did not come up: ${fault}.`,
    };
  } finally {
    crash = await app.stop();
  }
  if (result.exitCode === 0 && crash) {
    result = { ...result, exitCode: 1, tail: `${result.tail}\nThe app crashed meanwhile, with exit code ${crash}.` };
  }
  const output = mask(readFileSync(log, "utf8"));
  writeFileSync(join(evidence, "app.log"), output);
  writeFileSync(join(evidence, "check.log"), `$ ${request.command}\n${result.tail}\nexit code ${result.exitCode}\n`);
  const requests = join(temporary, "api.log");
  if (existsSync(requests)) writeFileSync(join(evidence, "api.log"), mask(readFileSync(requests, "utf8")));
  const appTail = result.exitCode !== 0 && output.trim() && `\nThe app's last output:\n${output.slice(-2000).trim()}`;
  return { ...result, tail: result.tail + (appTail || "") };
}

/** Runs an approved command. One that asks for the app gets a fresh one, which is gone again afterwards. */
export async function runCheck(request: CheckRequest): Promise<RunResult> {
  if (!request.app || !needsApp(request.command)) return await runCommand(request);
  const temporary = await Deno.makeTempDir({ prefix: "assay-app-" });
  return await exercise(request, request.app, temporary).finally(() => removeTree(temporary));
}
