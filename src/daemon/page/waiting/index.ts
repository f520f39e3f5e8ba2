import { log } from "../../log.ts";
import { waitingChains } from "./chains.ts";
import { waitingOrders } from "./orders.ts";
import { waitingSessions } from "./sessions.ts";
import type { Scene, Source, Waiting } from "./source.ts";
import { waitingVersions } from "./versions.ts";

/** To put something else before the person, add its source here. */
const SOURCES: Source[] = [waitingChains, waitingOrders, waitingSessions, waitingVersions];

/**
 * All that waits for the person, the longest wait first. Versions come last: no work stands still for them.
 * A source that fails does not hide the others.
 */
export async function waitingFor(scene: Scene): Promise<Waiting[]> {
  const lists = SOURCES.map((source) =>
    Promise.try(source, scene).catch((error) => (log(scene.services.home, error), []))
  );
  return (await Promise.all(lists)).flat().sort((a, b) =>
    Number(a.kind === "Version") - Number(b.kind === "Version") || a.since - b.since
  );
}
