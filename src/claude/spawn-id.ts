import { readFileSync } from "node:fs";
import type { Payload } from "./event.ts";

/** The tool-use id of the Agent call that started a subagent, from the client's own note of it, if that is there yet. */
export function spawnIdOf({ transcript_path: transcript, agent_id: agent }: Payload): string | undefined {
  try {
    const note = `${transcript!.replace(/\.jsonl$/, "")}/subagents/agent-${agent}.meta.json`;
    return JSON.parse(readFileSync(note, "utf8")).toolUseId;
  } catch {
    return undefined;
  }
}
