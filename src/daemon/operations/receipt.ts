import * as z from "zod";
import { renderReceipt } from "../../chain/receipt/markdown.ts";
import { storedReceipt, storeReceipt } from "../../chain/receipt/store.ts";
import { findWorktree } from "../../git/worktree.ts";
import { type Operation, operation } from "../operation.ts";

/** The receipt of the worktree's latest chain, in any state; null where there is no chain. */
const receipt = operation({
  name: "receipt",
  input: z.object({}),
  callers: ["person"],
  async run(_, { services: { chains }, cwd }) {
    const worktree = findWorktree(cwd), chain = worktree && await chains.current(worktree, { asides: false });
    // One that is "finished" proves no change, and must not replace the receipt of its tree.
    if (!chain || chain.ended?.how === "finished") return { data: null, text: "" };
    const standing = await chains.assess(chain);
    // Git may have collected the drafts of a chain that is history, so its note is the better source.
    const stored = chain.ended && await storedReceipt(chain.place.root, standing.situation.tree);
    const data = stored && stored.chain === chain.id ? stored : await storeReceipt(chain, standing);
    return { data, text: renderReceipt(data) };
  },
});

export const RECEIPT_OPERATIONS: Operation[] = [receipt];
