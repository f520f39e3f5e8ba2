import * as z from "zod";
import { BUILT_AT, VERSION } from "../../core/self.ts";
import { findWorktree } from "../../git/worktree.ts";
import { type Operation, operation } from "../operation.ts";

/** What only the daemon knows of the things that `assay doctor` checks. */
export interface Health {
  daemon: { pid: number; version: string; builtAt: number };
  /** A project's loosening settings await a person's yes. */
  untrusted: string[];
  /** When each of the sessions asked about last sent a hook event. Absent when the trail is out of order. */
  lastHeard?: Record<string, number | undefined>;
  chains: { id: string; title: string; root: string; hasWorktree: boolean; hasOwner: boolean; lastAt: number }[];
}

export const health: Operation<{ sessions: string[] }> = operation({
  name: "health",
  callers: ["person"],
  input: z.object({ sessions: z.array(z.string()).max(10_000) }),

  async run({ sessions }, { services, cwd }) {
    const heard = async (id: string) => {
      const { recorder, notes } = services.trailing.trail;
      const sighting = recorder.sightings.get(id) ?? await notes.sighting(id);
      return [id, sighting && Math.max(sighting.lastAt, sighting.stateAt)];
    };
    const data: Health = {
      daemon: { pid: Deno.pid, version: VERSION, builtAt: BUILT_AT },
      untrusted: Object.keys(services.configs.for(findWorktree(cwd)?.root).untrusted?.values ?? {}),
      lastHeard: await Promise.all(sessions.map(heard)).then(Object.fromEntries, () => undefined),
      // A proven chain only waits for its commit.
      chains: services.chains.allLive().filter((chain) => !chain.concluded || !chain.hasWorktree).map((chain) => ({
        id: chain.id,
        title: chain.plan.title,
        root: chain.place.root,
        hasWorktree: chain.hasWorktree,
        hasOwner: chain.hasLiveOwner,
        lastAt: chain.lastFactAt,
      })),
    };
    return { data, text: "" };
  },
});
