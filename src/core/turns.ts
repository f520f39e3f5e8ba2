import { setTimeout } from "node:timers/promises";

const TURN_MS = 3;

let isShared = false, turnStarted: number | undefined;

/** Only in the daemon is anyone else waiting. Elsewhere, work runs straight through. */
export function takeTurns(): void {
  isShared = true;
}

/**
 * Lets other sessions' calls through when this work has had its turn. That takes a real sleep: after `setImmediate`,
 * or a timer that is already due, the runtime comes back without having read its sockets.
 */
export async function giveWay(turnMs = TURN_MS): Promise<void> {
  if (!isShared) return;
  if (turnStarted === undefined) {
    turnStarted = performance.now();
    setTimeout(0).then(() => turnStarted = undefined);
  } else if (performance.now() - turnStarted >= turnMs) await setTimeout(0);
}

/** `items.map`, for lists that may be long. */
export async function mapInTurns<Item, Result>(items: readonly Item[], map: (item: Item) => Result): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) if (results.push(map(item)) % 100 === 0) await giveWay();
  return results;
}
