import { basename, join } from "node:path";
import { removeIfEmpty } from "../claude/install.ts";
import { removeTree } from "../runner/files.ts";
import { entriesOf } from "../trail/files.ts";

/** What Assay keeps at the top of its state folder, with each file's journals, backups and drafts. */
const OWN = /^(run|scratch|evidence|work-plugin|(assay|trail|trail-index)\.db.*|config\.json.*|daemon\.log.*)$/;

const isAssaysAlone = (home: string): boolean => basename(home) === ".assay";

/** For after an uninstall, which has taken the installed `assay` command with it. */
export const howToPurge = (home: string): string =>
  isAssaysAlone(home) ? "delete that folder" : "run `dist/assay uninstall --purge` in a clone";

/** Deletes Assay's records, and returns the names that it left because they may be someone else's. */
export async function purge(home: string): Promise<string[]> {
  const isOwn = (name: string) => isAssaysAlone(home) && name !== ".git" || OWN.test(name);
  const { own = [], others = [] } = Object.groupBy(
    entriesOf(home).map(({ name }) => name),
    (name) => isOwn(name) ? "own" : "others",
  );
  for (const name of own) await removeTree(join(home, name));
  removeIfEmpty(home);
  return others;
}
