import type { Kysely } from "kysely";
import { NOTES_REF } from "../git/notes.ts";
import { git, gitLine } from "../git/run.ts";
import { readStatus, TreeWriter } from "../git/snapshot.ts";
import { isTrackerPath, withTrackerOf } from "../git/tracker-files.ts";
import type { Worktree } from "../git/worktree.ts";
import type { TrackerTables } from "../store/migrations/003-tracker.ts";
import type { Board } from "./board.ts";
import { DefinitionIndex, type Definitions } from "./definitions.ts";
import { deriveBoard } from "./derive.ts";
import { isDoc, provenPaths } from "./links.ts";
import { Listing, shortId } from "./listing.ts";
import { RecencyIndex } from "./recency.ts";
import { RecordIndex, type TrackerRecord } from "./records.ts";
import type { Activity, Scene } from "./scene.ts";
import { Shelf } from "./shelf.ts";

const REMEMBERED = 12;

/** The id of each named object, from one git process; undefined where there is none. */
async function resolveAll(root: string, names: readonly string[]): Promise<(string | undefined)[]> {
  const input = names.map((name) => `${name.replaceAll("\n", "?")}\n`).join("");
  const lines = (await git(root, ["cat-file", "--batch-check=%(objectname)"], { input })).split("\n");
  return names.map((_, index) => /^[0-9a-f]+$/.test(lines[index]) ? lines[index] : undefined);
}

export interface View {
  board: Board;
  scene: Scene;
}

function isSame(one: Scene, other: Scene): boolean {
  const inputs = (
    { definitions, records, now, head, release, recency, activity }: Scene,
  ) => [definitions, records, now.tree, head?.commit, release, recency, JSON.stringify([...activity])];
  const others = inputs(other);
  return inputs(one).every((input, at) => input === others[at]);
}

/** Gathers what one worktree's board is derived from. All that it keeps is an index, which git can give again. */
export class Survey {
  readonly definitions: DefinitionIndex;
  private readonly recordIndex: RecordIndex;
  private readonly recency: RecencyIndex;
  private readonly trees = new TreeWriter();
  private readonly answers = new Map<string, unknown>();
  private readonly earlierBlobs = new Map<string, string>();

  private last?: View;

  constructor(readonly worktree: Worktree, store?: Kysely<TrackerTables>) {
    this.definitions = new DefinitionIndex(worktree.root, new Shelf(store, worktree.root, "definition"));
    this.recordIndex = new RecordIndex(worktree.root);
    this.recency = new RecencyIndex(worktree, new Shelf(store, worktree.root, "recency"));
  }

  async records(): Promise<Map<string, TrackerRecord[]>> {
    return await this.recordIndex.load((await resolveAll(this.worktree.root, [NOTES_REF]))[0]);
  }

  listing(tree: string): Promise<Listing> {
    return this.remembered(`listing ${tree}`, () => Listing.of(this.worktree.root, tree));
  }

  /** A tree without the definitions. */
  content(tree: string): Promise<string> {
    return this.remembered(`content ${tree}`, () => withTrackerOf(this.worktree.root, tree));
  }

  async board(activity: ReadonlyMap<string, Activity> = new Map()): Promise<View> {
    const { earlierBlobs } = this, unknown = new Set<string>(), absent = new Set<string>();
    const blobAt = (tree: string, path: string) => {
      const name = `${tree}:${path}`;
      if (!earlierBlobs.has(name) && !absent.has(name)) unknown.add(name);
      return earlierBlobs.get(name) ?? "";
    };
    const scene = { ...await this.gather(), activity, blobAt };
    if (this.last && isSame(this.last.scene, scene)) return this.last;
    // Deriving shows which earlier files it needs. Mostly that is none, and there is no second pass.
    for (;;) {
      const view = { board: await deriveBoard(scene), scene }, names = [...unknown];
      const ids = names.length > 0 ? await resolveAll(this.worktree.root, names) : [];
      // A fetch may yet bring what is absent.
      this.last = names.length + absent.size === 0 ? view : undefined;
      if (!ids.some(Boolean)) return view;
      unknown.clear();
      ids.forEach((id, at) => id ? earlierBlobs.set(names[at], shortId(id)) : absent.add(names[at]));
    }
  }

  private async gather(): Promise<Omit<Scene, "activity" | "blobAt">> {
    const { worktree } = this, { root } = worktree;
    const [status, [commit, tree, notes], tags, definitions] = await Promise.all([
      readStatus(worktree),
      resolveAll(root, ["HEAD^{commit}", "HEAD^{tree}", NOTES_REF]),
      gitLine(root, ["show-ref", "--tags"], { accept: [1] }),
      this.definitions.load(),
    ]);
    const [records, content, listing, release] = await Promise.all([
      this.recordIndex.load(notes),
      tree && this.content(tree),
      tree && this.listing(tree),
      commit && tags ? this.release(commit, tags, definitions) : undefined,
    ]);
    const { features } = definitions, derived = () => [...records.values()].flatMap(provenPaths);
    // An untracked file counts once it is named. Whatever else lies in a linked folder is in no release.
    const loose = status.untracked.map(({ path }) => path).filter((path) => !isTrackerPath(path));
    const named = new Set(
      loose.length > 0 ? [...derived(), ...features.flatMap((one) => [...one.sources, ...one.tests, ...one.docs])] : [],
    );
    const modified = status.modified.filter((path) => !isTrackerPath(path));
    const hasDocs = features.some(({ key, docs }) =>
      docs.length > 0 || provenPaths(records.get(key) ?? []).some(isDoc)
    );
    const [now, recency] = await Promise.all([
      this.trees.write(worktree, { ...status, modified }, loose.filter((path) => named.has(path)))
        .then((tree) => this.listing(tree)),
      commit && hasDocs ? this.recency.load(commit) : undefined,
    ]);
    const head = commit && content && listing ? { commit, content, listing } : undefined;
    return { definitions, records, now, head, release, recency };
  }

  private async release(commit: string, tags: string, { product }: Definitions): Promise<Scene["release"]> {
    const { root } = this.worktree, options = ["--tags", "--abbrev=0", `--match=${product.release.tags}`, commit];
    return await this.remembered(`${options} ${tags}`, async () => {
      const tag = await gitLine(root, ["describe", ...options], { accept: [128] });
      const [tree] = tag ? await resolveAll(root, [`refs/tags/${tag}^{tree}`]) : [];
      return tree ? { tag, listing: await this.listing(tree) } : undefined;
    });
  }

  private async remembered<Answer>(question: string, work: () => Promise<Answer>): Promise<Answer> {
    const { answers } = this, answer = answers.has(question) ? answers.get(question) as Answer : await work();
    answers.delete(question);
    answers.set(question, answer);
    if (answers.size > REMEMBERED) answers.delete(answers.keys().next().value!);
    return answer;
  }
}
