export interface Rounds {
  rounds?: number;
  warmUp?: number;
  /** How many times each contender runs before it is the next one's turn. */
  inARow?: number;
  /** Runs before each round, off the clock. */
  prepare?(round: number): unknown;
}

export function percentile(samples: number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.min(samples.length - 1, Math.floor(samples.length * share))];
}

export async function timeOnce(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/**
 * Each contender's times in ms. They take turns, in a new order each round,
 * so that drifting load and a predecessor's leftovers fall on all alike.
 */
export async function interleave<Name extends string>(
  contenders: Record<Name, () => unknown>,
  { rounds = 50, warmUp = 3, inARow = 1, prepare }: Rounds = {},
): Promise<Record<Name, number[]>> {
  const entries = (Object.keys(contenders) as Name[]).map((name) => ({ name, samples: [] as number[], place: 0 }));
  for (let round = -warmUp; round < rounds; round++) {
    await prepare?.(round);
    for (const entry of entries) entry.place = Math.random();
    for (const { name, samples } of entries.sort((a, b) => a.place - b.place)) {
      for (let run = 0; run < inARow; run++) {
        const ms = await timeOnce(contenders[name]);
        if (round >= 0) samples.push(ms);
      }
    }
  }
  return Object.fromEntries(entries.map(({ name, samples }) => [name, samples])) as Record<Name, number[]>;
}

/** Each contender's median time in ms, from interleaved runs. */
export async function sideBySide<Name extends string>(
  contenders: Record<Name, () => unknown>,
  rounds?: Rounds,
): Promise<Record<Name, number>> {
  const samples = Object.entries<number[]>(await interleave(contenders, rounds));
  return Object.fromEntries(samples.map(([name, times]) => [name, percentile(times, 0.5)])) as Record<Name, number>;
}
