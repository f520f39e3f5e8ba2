import { messageOf, UsageError } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import { attachNote, pushNotes, readNote, writeBlob } from "../../git/notes.ts";
import { gitLine } from "../../git/run.ts";
import { withoutHooks } from "../../git/settings.ts";
import { redact } from "../../secrets/redact.ts";
import type { Chain } from "../chain.ts";
import type { Standing } from "../chains.ts";
import { buildReceipt } from "./build.ts";
import { awaitsCi, parseReceipt, type Receipt } from "./format.ts";

export const isStored = (receipt: Receipt): boolean =>
  ["proven", "waived"].includes(receipt.state) || awaitsCi(receipt);

/** Builds a chain's receipt and, if it `isStored`, makes it the note of its tree. */
export async function storeReceipt(chain: Chain, standing: Standing): Promise<Receipt> {
  const receipt = await buildReceipt(chain, standing), { root } = chain.place;
  const note = `${JSON.stringify(receipt, null, 2)}\n`;
  // A chain that proves no change must not put its verdict in place of the tree's receipt.
  if (chain.opened.aside || chain.ended?.how === "finished") return receipt;
  if (!isStored(receipt) || await readNote(root, receipt.tree) === note) return receipt;
  // As its own note, an excerpt travels with the ref and survives a merge of notes.
  for (const blob of new Set(receipt.findings.flatMap(({ excerpt }) => excerpt ?? []))) {
    await attachNote(root, blob, blob);
  }
  await attachNote(root, receipt.tree, await writeBlob(root, note));
  return receipt;
}

export async function storedReceipt(root: string, tree: string): Promise<Receipt | undefined> {
  const note = await readNote(root, tree);
  return note === undefined ? undefined : parseReceipt(note, tree);
}

export async function resolveCommit(root: string, name: string): Promise<{ commit: string; tree: string }> {
  const resolve = (spelling: string) =>
    gitLine(root, ["rev-parse", "--quiet", "--verify", "--end-of-options", spelling], { accept: [1] });
  const commit = await resolve(`${name}^{commit}`);
  if (!commit) throw new UsageError(`"${oneLine(name)}" is not a commit of this repository. Fetch it first.`);
  return { commit, tree: await resolve(`${commit}^{tree}`) };
}

/** Sends the receipts after a branch, whose push has run the hooks already. Returns what went wrong, if anything. */
export function pushReceipts(
  root: string,
  remote: string,
  env: Record<string, string> = {},
): Promise<string | undefined> {
  return pushNotes(root, remote, withoutHooks({ ...env, LC_ALL: "C" })).then(
    () => undefined,
    (error) =>
      `Assay could not push the receipt: ${oneLine(redact(messageOf(error)), 200)} Run \`assay receipt --push\`.`,
  );
}
