import { setImmediate } from "node:timers/promises";

const TURN_MS = 3;

let turnStarted = 0;

/** Lets other sessions' calls through when this work has had its turn. */
export async function giveWay(): Promise<void> {
  if (performance.now() - turnStarted < TURN_MS) return;
  await setImmediate();
  turnStarted = performance.now();
}

/** `items.map`, for lists that may be long. */
export async function mapInTurns<Item, Result>(items: readonly Item[], map: (item: Item) => Result): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) if (results.push(map(item)) % 100 === 0) await giveWay();
  return results;
}
