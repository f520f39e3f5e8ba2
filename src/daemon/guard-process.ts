// Reading a command cannot be done in turns, so a large call is judged in a process of its own while the daemon
// serves other sessions. The two exchange lines of JSON: the call, the guards' questions and answers, the judgement.
import { Buffer } from "node:buffer";
import { writeFileSync } from "node:fs";
import { messageOf } from "../core/errors.ts";
import { jsonLines } from "../core/json-lines.ts";
import { selfCommand } from "../core/self.ts";
import type { GuardContext, ToolCall } from "../guards/guard.ts";
import type { Footprint } from "../guards/history/creations.ts";
import { judge, type Judgement } from "../guards/pipeline.ts";

const LARGE_COMMAND = 16 * 1024;
/** Text for a file is searched in turns, so it takes far more of it to hold anything up. */
const LARGE_TEXT = 2 * 1024 * 1024;
const TIMEOUT_MS = 30_000;

type Ruling = Omit<Judgement, "effects"> & { readonly effects: Footprint };

/** From the child: its ruling, or else a question for the daemon. */
type Message = { ruling?: Ruling; question: string; args: unknown[] };

/** The usual large command: one quoted heredoc that `cat` puts into a file. */
function onlyWritesText(command: string): boolean {
  const [, end] = command.match(/^cat [\w ./>"'-]{0,300}<< ?['"](\w+)['"][\w ./>"'-]{0,300}\n/) ?? [];
  return end !== undefined && !command.trimEnd().includes(`\n${end}\n`);
}

export function isLarge({ input }: ToolCall): boolean {
  return Object.entries(input).some(([key, value]) =>
    typeof value === "string" &&
    value.length > (key === "command" && !onlyWritesText(value) ? LARGE_COMMAND : LARGE_TEXT)
  );
}

/** What `judge` would say, worked out by `assay judge`. */
export async function judgeApart(call: ToolCall, context: GuardContext): Promise<Ruling> {
  const { grants, createdBySession, chainAt, agent, ...facts } = context;
  const answers = { has: grants.has.bind(grants), createdBySession, chainAt };
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const child = selfCommand(["judge"], { cwd: "/", stdin: "piped", stdout: "piped", stderr: "null", signal }).spawn();
  const writer = child.stdin.getWriter(), send = (value: unknown) => writer.write(Buffer.from(lineOf(value)));
  try {
    await send({ call, facts, agent: agent && { ...agent, tools: agent.tools && [...agent.tools] } });
    for await (const { ruling, question, args } of jsonLines<Message>(child.stdout)) {
      if (ruling) return ruling;
      await send({ answer: await Reflect.apply(answers[question as keyof typeof answers], undefined, args) });
    }
    throw new Error("The process for a large call ended without a verdict.");
  } finally {
    writer.close().catch(() => {});
  }
}

const lineOf = (value: unknown): string => `${JSON.stringify(value)}\n`;

/** The daemon sends one line and then waits, so a line's end is also the end of a read. */
function receive() {
  const chunks: Uint8Array[] = [];
  while (chunks.at(-1)?.at(-1) !== 0x0a) {
    const chunk = new Uint8Array(64 * 1024), length = Deno.stdin.readSync(chunk);
    if (length === null) throw new Error("Only the daemon runs `assay judge`.");
    chunks.push(chunk.subarray(0, length));
  }
  return JSON.parse(Buffer.concat(chunks).toString());
}

/** `assay judge` */
export async function judgeForDaemon(): Promise<void> {
  const { call, facts, agent } = receive(), known = new Map();
  const asking = (question: string) => (...args: unknown[]) => {
    const line = lineOf({ question, args });
    if (!known.has(line)) {
      writeFileSync(1, line);
      known.set(line, receive().answer);
    }
    return known.get(line);
  };
  const { effects: { files, git, invocations }, objections, faults } = await judge(call, {
    ...facts,
    agent: agent && { ...agent, tools: agent.tools && new Set(agent.tools) },
    grants: { has: asking("has") },
    createdBySession: asking("createdBySession"),
    chainAt: asking("chainAt"),
  });
  const effects = {
    files: files.map(({ action, path, bulk, source }) => ({ action, path, bulk, source })),
    git: git.map(({ subcommand }) => ({ subcommand })),
    invocations: { length: invocations.length },
  };
  writeFileSync(1, lineOf({ ruling: { effects, objections, faults: faults.map(messageOf) } satisfies Ruling }));
}
