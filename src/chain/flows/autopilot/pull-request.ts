import { oneLine } from "../../../core/text.ts";
import { connectForge } from "../../../forge/connect.ts";
import type { Forge, PullRequest } from "../../../forge/forge.ts";
import { met, type Obligation, type Situation } from "../../obligations/obligation.ts";
import type { Receipt } from "../../receipt/format.ts";
import { renderReceipt } from "../../receipt/markdown.ts";
import type { ChainRecord } from "../../record.ts";
import { entryKind } from "../entries.ts";
import { attempt, Blocked } from "./attempt.ts";
import { withReceipt } from "./body.ts";
import { proofOf } from "./proof.ts";
import { pushedCommit, shortId } from "./publishing.ts";
import { routeOf } from "./route.ts";
import { introductionOf } from "./template.ts";

/** `commit` is the one whose receipt its body has. */
const requests = entryKind<{ number: number; url: string; route: string; commit: string }>("pull-request");

function routeKey({ plan }: ChainRecord): string {
  const { source, branch, target } = routeOf(plan);
  return `${source.path} ${branch} ${target.path}`;
}

/** The pull request that an autopilot chain has opened or taken up. */
export function pullRequestOf(record: ChainRecord): { number: number; url: string; commit: string } | undefined {
  return requests.all(record).findLast(({ route }) => route === routeKey(record));
}

/**
 * The request that this chain's work belongs in, if there is one. The forge is asked, since a crash may have come
 * between opening one and recording it.
 */
export async function findPullRequest(
  record: ChainRecord,
  forge: Forge,
  commit?: string,
): Promise<PullRequest | undefined> {
  const { source, branch } = routeOf(record.plan);
  const request = await forge.pullRequestFrom({ repository: source.path, branch });
  if (!request) return undefined;
  // The branch's name may have been used for earlier work.
  const earlier = request.state !== "open" && request.createdAt < record.opened.at;
  return earlier && pullRequestOf(record)?.number !== request.number ? undefined : usable(record, request, commit);
}

/** Throws if `request` can take no more of the chain's work. It may have been merged with `commit` as its head. */
export function usable(record: ChainRecord, request: PullRequest, commit?: string): PullRequest {
  const { state, url, base, head } = request;
  if (state === "open" && base.branch !== routeOf(record.plan).base) {
    throw new Blocked(`${url} is open from this branch, but into ${oneLine(base.branch)}.`, {
      fix: "Amend the `plan` with that `base` in its `details`, or with another `branch`.",
    });
  }
  if (state === "open" || state === "merged" && head.commit === commit) return request;
  throw new Blocked(
    state === "closed"
      ? `${url} has been closed. The user can reopen it, abandon the chain, or approve a plan with another \`branch\`.`
      : `${url} has been merged without the latest work. A new pull request needs a plan with another \`branch\`.`,
  );
}

export async function showReceipt(forge: Forge, request: PullRequest, receipt: Receipt): Promise<void> {
  const body = withReceipt(request.body, renderReceipt(receipt));
  if (body !== request.body) await forge.setBody(request.number, body);
}

export function pullRequest(situation: Situation): Obligation {
  const { record, tree } = situation, route = routeOf(record.plan), { source, branch, target, base } = route;
  const commit = pushedCommit(situation, route), known = pullRequestOf(record), id = "pull-request";
  if (!commit) return { id, status: "unmet", detail: known ? `${known.url} lacks this tree` : "opened after the push" };
  if (known?.commit === commit) return { id, ...met(`${known.url} has the receipt of ${shortId(commit)}`) };
  return attempt(
    situation,
    id,
    known ? `${known.url} has an earlier receipt` : "not opened",
    async (chain, setting) => {
      const forge = connectForge(target, setting), receipt = await proofOf(chain, setting, tree);
      const existing = await findPullRequest(chain, forge, commit);
      if (existing) await showReceipt(forge, existing, receipt);
      const { number, url } = existing ?? await forge.open({
        head: { repository: source.path, branch },
        base,
        title: oneLine(receipt.plan.title),
        body: withReceipt(introductionOf(chain), renderReceipt(receipt)),
      });
      await chain.append(requests.fact({ number, url, route: routeKey(chain), commit }));
    },
  );
}
