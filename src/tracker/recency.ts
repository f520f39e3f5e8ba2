import { existsSync, readFileSync } from "node:fs";
import { giveWay } from "../core/turns.ts";
import { git } from "../git/run.ts";
import type { Worktree } from "../git/worktree.ts";
import { despiteStoreFault } from "../store/fault.ts";
import type { Shelf } from "./shelf.ts";

/** When each file last changed, as a position on the first-parent line. Commit times can tie, and can run backwards. */
export interface Recency {
  head: string;
  commits: number;
  /** Where a shallow clone's history is cut; "" if it is whole. */
  cut: string;
  positions: Map<string, number>;
}

export type StoredRecency = Omit<Recency, "positions"> & { positions: [string, number][] };

/** The commits of `range`, oldest first. A merge counts as the commit that brought its files in. */
async function changesIn(root: string, range: string): Promise<{ parent: string; paths: string[] }[]> {
  const options = ["--first-parent", "-m", "--root", "--no-renames", "--no-show-signature", "--name-only", "-z"];
  const log = await git(root, ["log", ...options, "--ignore-missing", "--format=%x01%P", range, "--"]);
  const commits = [];
  for (const entry of log.split("\x01").slice(1)) {
    const [parents, ...paths] = entry.replace("\0\n", "\0").split("\0");
    if (commits.push({ parent: parents.split(" ")[0], paths }) % 500 === 0) await giveWay();
  }
  return commits.reverse();
}

/** Reads history once, and after that only the commits that were added to it. */
export class RecencyIndex {
  private known?: Recency;

  constructor(private readonly worktree: Worktree, private readonly shelf: Shelf<StoredRecency>) {}

  async load(head: string): Promise<Recency> {
    const { root, commonDir } = this.worktree, marker = `${commonDir}/shallow`;
    const cut = existsSync(marker) ? readFileSync(marker, "utf8") : "";
    const stored = this.known ? undefined : await this.shelf.get();
    const known = this.known ??= stored && { ...stored, positions: new Map(stored.positions) };
    if (known?.head === head && known.cut === cut) return known;
    const added = known?.cut === cut ? await changesIn(root, `${known.head}..${head}`) : [];
    const earlier = added[0]?.parent === known?.head ? known : undefined, positions = new Map(earlier?.positions);
    let commits = earlier?.commits ?? 0;
    for (const { paths } of earlier ? added : await changesIn(root, head)) {
      commits++;
      for (const path of paths) positions.set(path, commits);
    }
    await this.shelf.put(["", { head, commits, cut, positions: [...positions] }]).catch(despiteStoreFault);
    return this.known = { head, commits, cut, positions };
  }
}
