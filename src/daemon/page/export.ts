import { dirname, join, resolve } from "node:path";
import { siteFiles } from "../../../web/export/site.tsx";
import { parseReceipt, type Receipt } from "../../chain/receipt/format.ts";
import { scrubberFor } from "../../chain/receipt/scrub.ts";
import { messageOf, Refusal } from "../../core/errors.ts";
import { entryAt } from "../../core/files.ts";
import { count, mapTexts } from "../../core/text.ts";
import { giveWay, mapInTurns } from "../../core/turns.ts";
import { readBlobs } from "../../git/blobs.ts";
import { hasNotes, listNotes, NOTES_REF } from "../../git/notes.ts";
import { headCommit } from "../../git/worktree.ts";
import type { FeatureState } from "../../tracker/board.ts";
import { placeOfWorktree } from "../../trail/place.ts";
import type { OperationContext, Outcome } from "../operation.ts";
import { trackedWorktree } from "../operations/tracker/place.ts";
import { projectName } from "./projects.ts";

/** Lists what the last export wrote. Nothing else in the folder is ever replaced or removed. */
const MANIFEST = ".assay-export";
/** The list may come from anyone who can commit, so only what an export could have written is believed. */
const OWN_PATH = /^((index|receipts|(features|receipts)\/[\w-]+)\.html|assets\/(page\.css|icon\.svg))$/;

/** Temporary folders, mounts and root's home, up to the last name in the path. */
const MACHINES_OWN =
  /(?<![\w.~-])\/(?:(?:private\/)?(?:tmp|var\/(?:tmp|folders))|root|mnt|Volumes)(?:\/[\w.@+-]+)*(?=\/)/g;

/** The last receipt of each chain, latest first, and how many could not be read. */
async function receiptsIn(root: string): Promise<{ receipts: Receipt[]; unreadable: number }> {
  // What is its own note is an excerpt, or a record of the tracker.
  const notes = await hasNotes(root)
    ? [...await listNotes(root, NOTES_REF)].filter(([object, blob]) => object !== blob)
    : [];
  const texts = await readBlobs(root, notes.map(([, blob]) => blob));
  const parsed = await mapInTurns([...notes.entries()], ([at, [tree]]) => {
    try {
      return [parseReceipt(texts[at] ?? "", tree)];
    } catch {
      return [];
    }
  });
  const sorted = parsed.flat().sort((a, b) => (b.concludedAt ?? "").localeCompare(a.concludedAt ?? ""));
  const receipts = [...Map.groupBy(sorted, ({ chain }) => chain).values()].map(([latest]) => latest);
  return { receipts, unreadable: notes.length - sorted.length };
}

/** A site can be public where its repository is not, so it says that a feature was reviewed, and not where it is weak. */
function withoutWeaknesses(feature: FeatureState): FeatureState {
  const { security, securityReview: review, checklist } = feature, none = { threats: [], owasp: {} };
  const rejected = review?.current && review.verdict === "rejected";
  return {
    ...feature,
    security: { ...security, ...none },
    securityReview: review && { ...review, ...none, findings: [] },
    checklist: checklist.map((item) =>
      item.id === "security" && rejected ? { ...item, detail: "it was rejected" } : item
    ),
  };
}

async function write(folder: string, files: Map<string, string>): Promise<void> {
  const listed = await Deno.readTextFile(join(folder, MANIFEST)).catch(() => "");
  const earlier = new Set(listed.split(/\r?\n/).filter((path) => OWN_PATH.test(path)));
  const isLink = (path: string) =>
    [path, dirname(path)].some((part) => part !== "." && entryAt(join(folder, part))?.isSymbolicLink());
  const taken = [...files.keys()].find((path) => !earlier.has(path) && entryAt(join(folder, path))) ??
    [MANIFEST, ...earlier, ...files.keys()].find(isLink);
  if (taken) throw new Error(`${taken} is there already, and no export wrote it`);
  await Deno.mkdir(folder, { recursive: true });
  for (const path of earlier) {
    if (!files.has(path) && entryAt(join(folder, path))) await Deno.remove(join(folder, path));
  }
  await Deno.writeTextFile(join(folder, MANIFEST), [...files.keys(), ""].join("\n"));
  for (const [path, text] of files) {
    await Deno.mkdir(dirname(join(folder, path)), { recursive: true });
    await Deno.writeTextFile(join(folder, path), text);
  }
}

export async function exportSite(to: string, context: OperationContext): Promise<Outcome> {
  const worktree = trackedWorktree(context), { root } = worktree, folder = resolve(context.cwd, to);
  const commit = await headCommit(worktree);
  const [board, { receipts, unreadable }] = await Promise.all([
    context.services.tracking.board(worktree),
    receiptsIn(root),
  ]);
  const [here, repository] = [root, placeOfWorktree(worktree).repository].map((top) => scrubberFor(top, "").text);
  const text = (value: string) => repository(here(value)).replace(MACHINES_OWN, "…");
  const scrubbed = <Data>(data: Data): Data => mapTexts(data, text);
  const site = {
    project: projectName(root),
    board: {
      ...scrubbed({ ...board, features: [], goalVersions: [], waiting: [] }),
      features: await mapInTurns(board.features, (feature) => scrubbed(withoutWeaknesses(feature))),
    },
    receipts: await mapInTurns(receipts, scrubbed),
    edition: `Exported on ${new Date().toISOString().slice(0, 10)}${
      commit ? `, at commit ${commit.slice(0, 8)}` : ""
    }.`,
  };
  const files = new Map<string, string>();
  for (const [path, text] of siteFiles(site)) files.set(path, text), await giveWay();
  await write(folder, files).catch((error) => {
    throw new Refusal(`Cannot export to ${folder}: ${messageOf(error)}. Choose another folder.`);
  });
  const lines = [
    `Wrote ${count(board.features.length, "feature")} and ${count(receipts.length, "receipt")} to ${
      join(folder, "index.html")
    }`,
    unreadable > 0 && `Left out ${count(unreadable, "receipt")} that cannot be read.`,
  ];
  return {
    data: { folder, features: board.features.length, receipts: receipts.length, unreadable },
    text: lines.filter(Boolean).join("\n"),
  };
}
