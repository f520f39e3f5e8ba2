import { digest } from "../../core/digest.ts";
import { entryAt } from "../../core/files.ts";
import { bullets, count, oneLine, someOf } from "../../core/text.ts";
import { readBlobs } from "../../git/blobs.ts";
import { type ChangedFile, changedFiles } from "../../git/diff.ts";
import { hasObject } from "../../git/history.ts";
import { COMMITTED_OUTPUT } from "../bystanders.ts";
import type { Chain } from "../chain.ts";
import { entryKind } from "../flows/entries.ts";
import { mayHoldInlineTests } from "../inspect.ts";
import { changesOnlyInlineTests } from "../integrity/test-paths.ts";
import { awaiting, callDecide, met, type Obligation, type Situation, unmet } from "../obligations/obligation.ts";
import { byPerson } from "../obligations/person.ts";
import type { ChainRecord } from "../record.ts";

const LISTED = 30;

/** A file that is not as the flow allows. `id` is its blob, so that a yes lapses when it changes again. */
export interface Stray {
  path: string;
  id?: string;
  why: string;
}

export interface Bounds {
  id: string;
  /** The tree that changes are measured from. */
  from: string;
  /** All that `strays` depends on besides the two trees. Without it, an unchanged tree is within bounds. */
  given?: unknown;
  strays(files: ChangedFile[], chain: Chain): Stray[] | Promise<Stray[]>;
  /** What holds when there is none, such as "only tests changed". */
  holds: string;
  /** How the model puts strays right, as a sentence, if not by restoring them. */
  remedy?: string;
}

const surveys = entryKind<{ key: string; lines: string[]; total: number; basis: string }>("the files out of bounds");

export const straysAmong = (files: readonly ChangedFile[], why: string): Stray[] =>
  files.map(({ path, id, status }) => ({ path, id, why: `was ${status} ${why}` }));

export const describeStray = ({ path, why }: Stray): string => `${oneLine(path, 200)} ${why}`;

/** The tree in which a chain was opened. */
export const foundTree = ({ found, opened }: ChainRecord): string => (found ?? opened.base).tree;

/** An untracked file from before the session joins the tree when it is staged, or a plan names it. That is no edit. */
function isOld({ foundAside, place, opened }: ChainRecord, { path, status }: ChangedFile): boolean {
  return status === "added" && !!foundAside?.has(path) &&
    (entryAt(`${place.root}/${path}`)?.mtimeMs ?? Infinity) < opened.sessionStartedAt;
}

/** What someone changed between two trees. New lock files and snapshots are left out: a run would only make them again. */
export async function editsBetween(record: ChainRecord, from: string, to: string): Promise<ChangedFile[]> {
  return (await changedFiles(record.place.root, from, to))
    .filter((file) => !(file.status === "added" && COMMITTED_OUTPUT.test(file.path)) && !isOld(record, file));
}

/** Whether a change to a source file lies wholly in the tests that it holds. */
export async function isInlineTestEdit(root: string, { path, oldId, id }: ChangedFile): Promise<boolean> {
  if (!mayHoldInlineTests(path)) return false;
  const [before, after] = await readBlobs(root, [oldId, id]);
  return changesOnlyInlineTests(path, before, after);
}

/** Met while the tree stays within bounds, whatever tool changed it, or once a person has accepted what does not. */
export function confined(situation: Situation, { id, from, given, strays, holds, remedy }: Bounds): Obligation {
  const { record, tree } = situation, key = digest(JSON.stringify([id, from, tree, given])).slice(0, 16);
  if (tree === from && given === undefined) return { id, ...met(holds) };
  const survey = surveys.all(record).findLast((made) => made.key === key);
  if (!survey) {
    const act = async (chain: Chain) => {
      const found = await hasObject(chain.place.root, from)
        ? await strays(await editsBetween(chain, from, tree), chain)
        : [{ path: "Any file", id: tree, why: "may have changed: git has collected the tree to compare with" }];
      const lines = found.slice(0, LISTED).map(describeStray), basis = digest(JSON.stringify(found)).slice(0, 16);
      await chain.append(surveys.fact({ key, lines, total: found.length, basis }));
    };
    return { id, ...awaiting({ kind: "act", act }) };
  }
  const { lines, total, basis } = survey;
  if (total === 0) return { id, ...met(holds) };
  const list = bullets([...lines, ...total > LISTED ? [`and ${total - LISTED} more`] : []], LISTED + 1);
  const question = `Accept ${count(total, "change")} that the work was not meant to make?\n${list}`;
  const detail = someOf(lines, 3), asked = byPerson(situation, { id, basis, question, detail, before: "" });
  if (asked.status === "met") return { ...asked, detail: `a person accepted: ${detail}` };
  const undo =
    `Undo what you or your agents did (\`git restore --source=${from.slice(0, 12)} -- PATH\`; delete a new ` +
    "file), then call `next`.";
  const text = `The tree is out of bounds:\n${list}\n${remedy ?? undo} Never undo the user's own edits: for those, ` +
    `or for a change that has to stay, ${callDecide("confirm", id)}.`;
  return { ...asked, ...unmet(detail, { by: "model", text }) };
}
