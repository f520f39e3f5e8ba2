/** Those of `these` that have no equal among `those`, counting repeats. */
export function lacking<T>(these: readonly T[], those: readonly T[], keyOf: (item: T) => string): T[] {
  const stock = Map.groupBy(those, keyOf);
  return these.filter((item) => stock.get(keyOf(item))?.pop() === undefined);
}
