import { setTimeout as sleep } from "node:timers/promises";
import { giveWay } from "../core/turns.ts";
import { messageOf, Refusal } from "../core/errors.ts";
import { groupsUnder, signalGroup } from "./groups.ts";

export type Ending = "exited" | "timeout" | "cancelled";

export interface ProcessRequest {
  command: string;
  cwd: string;
  /** The whole environment. */
  env: Record<string, string>;
  timeoutMs: number;
  signal?: AbortSignal;
}

const GRACE_SECONDS = 2;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const SLICE_BYTES = 2048;
/** A run goes on for minutes, so it takes shorter turns than other work. */
const SLICE_MS = 0.5;

// The same search as `groupsUnder`, for when the daemon is no longer there to make it.
const GROUPS = "command -p ps -A -o pid= -o ppid= -o pgid= | command -p awk -v top=$$ " +
  `'{ up[$1] = $2; if ($1 == $3) leads[$1] } ` +
  `END { for (g in leads) for (p = up[g]; p > 1; p = up[p]) if (p == top) print -g }'`;

// A watcher inside the group waits on our end of stdin. That closes however this process dies, SIGKILL included.
const PRELUDE = "exec 2>&1 9<&0 </dev/null; " +
  `( (trap '' HUP INT TERM; TMOUT= read -r -u 9; groups=$(${GROUPS}); ` +
  `kill -TERM -- $groups 0; /bin/sleep ${GRACE_SECONDS}; kill -KILL -- $groups 0) &>/dev/null & ); ` +
  "exec 9<&-";

/** Runs a command in its own process group, none of which outlives the call. */
export async function runProcess(
  request: ProcessRequest,
  onOutput: (text: string) => void,
): Promise<{ ending: Ending; exitCode: number | null }> {
  if (request.signal?.aborted) return { ending: "cancelled", exitCode: null };
  const child = spawn(request);
  const output = child.stdout.getReader();
  const drained = drain(output, onOutput);

  let ending: Ending = "exited", force: ReturnType<typeof setTimeout> | undefined;
  let groups = Promise.resolve([child.pid]);
  const signal = async (name: Deno.Signal): Promise<void> => (await groups).forEach((it) => signalGroup(it, name));
  const stop = (why: Ending): void => {
    if (ending !== "exited") return;
    ending = why;
    groups = groupsUnder(child.pid);
    signal("SIGTERM");
    force = setTimeout(() => signal("SIGKILL"), GRACE_SECONDS * 1000);
  };
  const cancel = (): void => stop("cancelled");
  const timer = setTimeout(() => stop("timeout"), Math.min(request.timeoutMs, LONGEST_TIMER_MS));
  request.signal?.addEventListener("abort", cancel);

  const { code } = await child.status;
  clearTimeout(timer);
  request.signal?.removeEventListener("abort", cancel);
  // A `tee` may still be flushing, or a stopped runner tidying up.
  await briefly(drained, ending === "exited" ? 10 : 100);
  clearTimeout(force);
  await signal("SIGKILL");
  // Only a process that left the group can still hold the pipe.
  await briefly(drained, 50);
  await Promise.allSettled([output.cancel(), child.stdin.close()]);
  await drained;
  return { ending, exitCode: ending === "exited" ? code : null };
}

function spawn({ command, cwd, env }: ProcessRequest): Deno.ChildProcess {
  try {
    // Through `env`, so that bash is found on the session's PATH, or the system's if there is none.
    return new Deno.Command("/usr/bin/env", {
      args: ["bash", "--norc", "-o", "pipefail", "-c", `${PRELUDE}\n${command}`],
      cwd,
      clearEnv: true,
      env,
      detached: true,
      stdin: "piped",
      stdout: "piped",
      stderr: "null",
    }).spawn();
  } catch (error) {
    throw new Refusal(`Could not start a command in ${cwd}: ${messageOf(error)}`);
  }
}

/** Waits for `work` in turns of the event loop, so that a stalled machine does not use up the wait. */
async function briefly(work: Promise<unknown>, turns: number): Promise<void> {
  while (turns-- > 0 && !await Promise.race([work.then(() => true), sleep(20, false)]));
}

/** Hands over text in small slices and lets other work in between. A full pipe holds the writer back. */
export async function drain(
  bytes: ReadableStreamDefaultReader<Uint8Array>,
  onText: (text: string) => void,
): Promise<void> {
  const decoder = new TextDecoder();
  for (let chunk; (chunk = (await bytes.read()).value);) {
    for (let at = 0; at < chunk.length; at += SLICE_BYTES) {
      onText(decoder.decode(chunk.subarray(at, at + SLICE_BYTES), { stream: true }));
      await giveWay(SLICE_MS);
    }
  }
}
