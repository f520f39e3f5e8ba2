import { oneLine, someOf } from "../core/text.ts";
import type { Definitions } from "./definitions.ts";
import { plainText } from "./keys.ts";

export interface BrokenReference {
  file: string;
  field: string;
  message: string;
}

/** Names that lead nowhere. A product that lists no components or no tiers allows any. */
export function brokenReferences({ product, features, journeys }: Definitions): BrokenReference[] {
  const broken: BrokenReference[] = [];
  const parents = new Map(features.map(({ key, parent }) => [key, parent?.toLowerCase()]));
  const checkListed = (file: string, field: "component" | "tier", name: string | undefined) => {
    const listed = product[`${field}s`];
    if (!name || listed.length === 0 || listed.some((one) => plainText(one.name) === plainText(name))) return;
    const names = someOf(listed.map((one) => one.name), 10);
    broken.push({ file, field, message: `the product has no ${field} "${oneLine(name)}"; it has ${names}` });
  };
  const checkFeature = (file: string, field: string, key: string | undefined) => {
    if (!key || parents.has(key.toLowerCase())) return;
    broken.push({ file, field, message: `no feature has the key "${oneLine(key)}"` });
  };
  for (const { key, file, component, tier, parent } of features) {
    checkListed(file, "component", component);
    checkListed(file, "tier", tier);
    checkFeature(file, "parent", parent);
    const seen = new Set<string>();
    for (let above = parents.get(key); above && !seen.has(above); above = parents.get(above)) seen.add(above);
    if (seen.has(key)) broken.push({ file, field: "parent", message: "the feature is among its own parents" });
  }
  for (const { file, tier, steps } of journeys) {
    checkListed(file, "tier", tier);
    steps.forEach(({ feature }, index) => checkFeature(file, `steps.${index}`, feature));
  }
  return broken;
}
