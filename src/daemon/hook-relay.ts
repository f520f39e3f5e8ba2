// src/quick.ts bundles this file, so that a cold start loads the whole executable once, for the daemon, and not twice.
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../core/errors.ts";
import { assayHome } from "../core/paths.ts";
import { selfCommand } from "../core/self.ts";
import type { Address } from "./address.ts";
import { post } from "./http.ts";
import { postToDaemon } from "./launch.ts";

const ANSWER_TIMEOUT_MS = 8000;

/** The last line tells the shim that the answer is whole. */
export const printAnswer = (output: string): void => console.log("%s\nanswered", output);

/** `assay hook`: what the shim runs when it found no daemon. This starts one, and asks it. */
export async function relayHook(): Promise<void> {
  // Reading loads much of the runtime, so it waits until the daemon is on its way.
  const message = sleep(1).then(() => new Response(Deno.stdin.readable).text());
  const send = async (address: Address) =>
    post(address, "/hook", await message, AbortSignal.timeout(ANSWER_TIMEOUT_MS));
  try {
    // An event can be heard twice, so it is sent again even if the daemon died in the middle of it.
    const response = await postToDaemon(assayHome(), send, (error) => Object(error).name !== "TimeoutError");
    if (!response.ok) throw new Error(`The daemon failed: ${await response.text()}`);
    printAnswer(await response.text());
  } catch (error) {
    const guards = selfCommand(["hook", "--stuck", messageOf(error).slice(0, 2000)], { stdin: "piped" }).spawn();
    await new Blob([await message]).stream().pipeTo(guards.stdin).catch(() => {});
    Deno.exitCode = (await guards.status).code;
  }
}
