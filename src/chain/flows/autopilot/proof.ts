// The receipt has to travel with the push, which is before the chain concludes.
import { Refusal } from "../../../core/errors.ts";
import type { Advancing } from "../../advance.ts";
import type { Chain } from "../../chain.ts";
import type { Assessment } from "../../flow.ts";
import type { Obligation } from "../../obligations/obligation.ts";
import { awaitsCi, type Receipt } from "../../receipt/format.ts";
import { isStored, pushReceipts, storeReceipt } from "../../receipt/store.ts";

/** They come before the commit, and say nothing about the change. */
const ERRANDS = ["forge", "branch", "description"];

function stateOf(obligations: Obligation[]): Receipt["state"] {
  const unmet = obligations.filter(({ status }) => status === "unmet");
  if (unmet.length > 0) return unmet.every(({ advisory }) => advisory) ? "unproven" : "open";
  return obligations.some(({ status }) => status === "waived") ? "waived" : "proven";
}

/** How a chain that is not finished falls short, after its title. */
export function shortfallOf({ obligations }: Assessment): string {
  const commit = obligations.findIndex(({ id }) => id === "commit");
  const proof = obligations.filter(({ id }, at) => at < commit ? !ERRANDS.includes(id) : id === "suite");
  return commit >= 0 && stateOf(proof) === "proven" ? "is proven here, but not delivered" : "is not proven";
}

/** The receipt of all that precedes the commit, and of what CI has shown since. */
export async function proofOf(chain: Chain, { chains }: Advancing, tree: string): Promise<Receipt> {
  const standing = await chains.assess(chain, { conclude: false });
  if (standing.situation.tree !== tree) throw new Refusal("The files have changed meanwhile.");
  const commit = standing.obligations.findIndex(({ id }) => id === "commit");
  const obligations = standing.obligations.filter(({ id, status }, at) =>
    at < commit ? !ERRANDS.includes(id) : id === "suite" || id === "ci" && status !== "unmet"
  );
  const proof = { ...standing, obligations, state: stateOf(obligations) }, receipt = await storeReceipt(chain, proof);
  if (isStored(receipt) && !awaitsCi(receipt)) await chains.announce(chain, proof);
  return receipt;
}

/** Some servers take no notes. That holds nothing up, and is only mentioned. */
export async function publishReceipt(
  chain: Chain,
  { env }: Advancing,
  receipt: Receipt,
  remote: string,
): Promise<string | undefined> {
  return isStored(receipt) ? await pushReceipts(chain.place.root, remote, env) : undefined;
}
