import { setTimeout as sleep } from "node:timers/promises";
import { oneLine } from "../core/text.ts";
import { redact } from "../secrets/redact.ts";
import { type Answer, complaintOf, hasNextPage, parseAnswer, pauseAskedBy } from "./answer.ts";
import { ForgeError, NotFound, type Repository } from "./forge.ts";

/** What the caller lends: the user's logins are in their session's environment, not the daemon's. */
export interface Access {
  readonly env: Record<string, string>;
  readonly signal?: AbortSignal;
  progress?(message: string): void;
}

const PROGRAMS = { github: "gh", gitlab: "glab" };
const ANSWER_TIMEOUT_MS = 60_000, LONGEST_PAUSE_MS = 60_000, OUTAGE_PAUSE_MS = 10_000;
const ATTEMPTS = 3, PAGE_SIZE = 100;
export const MOST_PAGES = 100;

/** A user's own settings could colour, page or trace the output. */
const PLAIN = {
  NO_COLOR: "1",
  CLICOLOR_FORCE: "0",
  GH_FORCE_TTY: "",
  GH_DEBUG: "",
  GH_NO_UPDATE_NOTIFIER: "1",
  GLAB_CHECK_UPDATE: "false",
};
/** Newer versions of gh print no log without it, and older ones do not know it. */
const WITH_ESCAPES = "--allow-escape-sequences";

/** A forge's HTTP API, through the user's own `gh` or `glab`. Assay never sees their token. */
export class Api {
  private readonly program: string;
  private readonly host: string;

  constructor({ kind, host }: Repository, private readonly access: Access) {
    this.program = PROGRAMS[kind];
    this.host = host;
  }

  async get<Data>(path: string): Promise<Data> {
    return this.dataOf(await this.request("GET", path));
  }

  async send<Data>(method: "POST" | "PUT" | "PATCH" | "DELETE", path: string, body?: object): Promise<Data> {
    return this.dataOf(await this.request(method, path, body));
  }

  /** Every page of a list, which some endpoints put under a `key`. */
  async list<Item>(path: string, key?: string): Promise<Item[]> {
    const items: Item[] = [];
    for (let page = 1; page <= MOST_PAGES; page++) {
      const paged = `${path}${path.includes("?") ? "&" : "?"}per_page=${PAGE_SIZE}&page=${page}`;
      const answer = await this.request("GET", paged), data = this.dataOf<Item[] & Record<string, Item[]>>(answer);
      items.push(...key ? data[key] : data);
      if (!hasNextPage(answer)) return items;
    }
    throw new ForgeError(`${this.host} has over ${MOST_PAGES} pages of ${path}, more than Assay reads.`);
  }

  /** With the colours that the job printed. */
  async log(path: string): Promise<string> {
    const knowsFlag = this.program === "gh" && (await this.run(["--help"])).stdout.includes(WITH_ESCAPES);
    return (await this.request("GET", path, undefined, knowsFlag ? [WITH_ESCAPES] : [])).body;
  }

  private dataOf<Data>({ body }: Answer): Data {
    try {
      return JSON.parse(body || "null");
    } catch {
      throw new ForgeError(`${this.host} did not answer with JSON. Check that \`${this.program} api user\` works.`);
    }
  }

  /** Sits out a short rate limit. After any other fault only a read is repeated: a write may have got through. */
  private async request(method: string, path: string, body?: object, flags: string[] = []): Promise<Answer> {
    const input = body ? ["--input", "-", "--header", "Content-Type: application/json"] : [];
    const args = ["--hostname", this.host, "--include", "--method", method, ...input, ...flags, path];
    for (let attempt = 1;; attempt++) {
      const { code, stdout, stderr } = await this.run(args, body && JSON.stringify(body));
      const answer = parseAnswer(stdout), limit = answer && pauseAskedBy(answer, Date.now());
      if (answer && code === 0) return answer;
      const error = this.errorOf(path, code, answer, limit, stderr), pause = limit ?? attempt * 500;
      const repeatable = limit !== undefined || error.retryInMs !== undefined && method === "GET";
      if (!repeatable || pause > LONGEST_PAUSE_MS || attempt === ATTEMPTS) throw error;
      this.access.progress?.(error.message);
      await sleep(pause, undefined, { signal: this.access.signal }).catch(() => Promise.reject(error));
    }
  }

  private errorOf(path: string, code: number, answer: Answer | undefined, limit: number | undefined, stderr: string) {
    const { program, host } = this, said = oneLine(redact(answer ? complaintOf(answer) : stderr), 400);
    const login = `\`${program} auth login --hostname ${host}\``;
    if (limit !== undefined) {
      const until = new Date(Date.now() + limit).toISOString().slice(11, 19);
      return new ForgeError(`The rate limit of ${host} is used up until ${until} UTC.`, limit);
    }
    if (code === 127) return new ForgeError(`\`${program}\` is not on the PATH. Install it, then run ${login}.`);
    if (answer ? answer.status === 401 : /auth login|unauthenticated/i.test(stderr)) {
      return new ForgeError(`\`${program}\` is not logged in to ${host}. Run ${login}.`);
    }
    if (!answer || answer.status >= 500) {
      return new ForgeError(`${host} is not answering: ${said || "timed out"}.`, OUTAGE_PAUSE_MS);
    }
    const hint = [403, 404].includes(answer.status) ? ` Check that the login of \`${program}\` has access.` : "";
    const Kind = answer.status === 404 ? NotFound : ForgeError;
    return new Kind(`${host} refused ${decodeURIComponent(path.split("?")[0])}: ${said}.${hint}`);
  }

  private async run(args: string[], input?: string): Promise<{ code: number; stdout: string; stderr: string }> {
    const { env, signal } = this.access;
    // Through `env`, for the session's PATH. Outside any repository, whose remotes must not choose the host.
    const child = new Deno.Command("/usr/bin/env", {
      args: [this.program, "api", ...args],
      cwd: "/",
      clearEnv: true,
      env: { ...env, ...PLAIN },
      signal: AbortSignal.any([AbortSignal.timeout(ANSWER_TIMEOUT_MS), ...signal ? [signal] : []]),
      stdin: input === undefined ? "null" : "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
    const fed = input !== undefined && new Blob([input]).stream().pipeTo(child.stdin).catch(() => {});
    const [{ code, stdout, stderr }] = await Promise.all([child.output(), fed]), decoder = new TextDecoder();
    return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
  }
}
