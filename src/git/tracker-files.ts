// The tracker's definitions live in the repository, but are no part of any change: editing them stales no proof.
import { existsSync } from "node:fs";
import { gitFields, gitLine } from "./run.ts";

export const PRODUCT_FILE = ".assay/product.yaml", FEATURES = ".assay/features", JOURNEYS = ".assay/journeys";
export const DEFINITIONS = [PRODUCT_FILE, FEATURES, JOURNEYS];

export const isTrackerPath = (path: string): boolean =>
  /^\.assay\/(product\.ya?ml$|(features|journeys)(\/|$))/i.test(path);

export const tracksAnything = (root: string): boolean => existsSync(`${root}/${FEATURES}`);

const nameOf = (entry: string): string => entry.slice(entry.indexOf("\t") + 1);
const isDefinition = (entry: string): boolean => isTrackerPath(nameOf(entry));

/** Unless asked with -z, git spells names in ASCII, so that any name survives the way back. */
async function entriesOf(root: string, tree: string, ...paths: string[]): Promise<string[]> {
  const listed = await gitLine(root, ["-c", "core.quotePath=true", "ls-tree", tree, ...paths]);
  return listed.split("\n").filter(Boolean);
}

function makeTree(root: string, entries: string[]): Promise<string> {
  return gitLine(root, ["mktree", "--missing"], { input: entries.map((entry) => `${entry}\n`).join("") });
}

/** `tree` with the definitions that `source` has; without a source, with none. */
export async function withTrackerOf(root: string, tree: string, source?: string): Promise<string> {
  const [own, theirs] = await Promise.all([tree, source].map((one) => one ? entriesOf(root, one, ".assay/") : []));
  const wanted = theirs.filter(isDefinition);
  if (own.filter(isDefinition).join() === wanted.join()) return tree;
  const inside = [...own.filter((entry) => !isDefinition(entry)), ...wanted].map((line) => line.replace(".assay/", ""));
  const folder = inside.length > 0 ? [`040000 tree ${await makeTree(root, inside)}\t.assay`] : [];
  const others = (await entriesOf(root, tree)).filter((entry) => nameOf(entry) !== ".assay");
  return await makeTree(root, [...others, ...folder]);
}

/** Whether two trees hold the same, definitions aside. False if git no longer has one of them. */
export async function sameWork(root: string, one: string | undefined, other: string | undefined): Promise<boolean> {
  if (!one || !other || one === other) return one !== undefined && one === other;
  if (!existsSync(`${root}/.assay`)) return false;
  const paths = await gitFields(root, ["diff-tree", "-r", "-z", "--name-only", one, other], { accept: [128] });
  return paths.length > 0 && paths.every(isTrackerPath);
}
