import { digest } from "../../../core/digest.ts";
import { Refusal } from "../../../core/errors.ts";
import { count, oneLine } from "../../../core/text.ts";
import { connectForge } from "../../../forge/connect.ts";
import { type Forge, ForgeError, type Thread } from "../../../forge/forge.ts";
import { gitLine } from "../../../git/run.ts";
import type { Chain } from "../../chain.ts";
import { type Action, callDecide, met, type Obligation, type Situation } from "../../obligations/obligation.ts";
import { byPerson } from "../../obligations/person.ts";
import { prose } from "../../receipt/markdown.ts";
import { scrubberFor } from "../../receipt/scrub.ts";
import type { ChainRecord } from "../../record.ts";
import type { RunSetting } from "../../runs.ts";
import { attempt } from "../autopilot/attempt.ts";
import { fetchCommits, type Location } from "../pr-review/locate.ts";
import {
  handledOf,
  type Handling,
  markerFor,
  newSightings,
  outcomes,
  repliedAs,
  requests,
  type Seen,
  versionOf,
} from "./threads.ts";
import { HOW_TO_SUBMIT } from "./triage.ts";

const REFUSALS_BORNE = 3;

type Reply = Seen & Handling & { body: string };

export const locationOf = ({ plan }: ChainRecord): Location => plan.details as Location;

function repliesOf(record: ChainRecord, commit: string | undefined): Reply[] {
  const { text: scrub } = scrubberFor(record.place.root, record.folder);
  return handledOf(record).filter(({ action }) => commit || action === "answer").map((thread) => ({
    ...thread,
    body: `${thread.action === "fix" ? `Fixed in ${commit!.slice(0, 12)}: ` : ""}${prose(scrub(thread.reply))}`,
  }));
}

/** A push that went well is not enough: the forge has to show the commit in the request. */
async function checkArrived(chain: Chain, forge: Forge, commit: string, setting: RunSetting): Promise<void> {
  const request = await forge.pullRequest(requests.last(chain)!.number), { root } = chain.place;
  if (request.head.commit === commit) return;
  await fetchCommits(root, locationOf(chain).remote, request, setting);
  if (!await gitLine(root, ["rev-list", "-1", commit, `^${request.head.commit}`, "--"])) return;
  throw new Refusal(`The pull request, which is ${request.state}, does not hold the commit ${commit.slice(0, 12)}.`);
}

async function post(chain: Chain, forge: Forge, reply: Reply, now: Thread | undefined): Promise<void> {
  const { number, user } = requests.last(chain)!, { id, version, action, body } = reply;
  if (!now) return await chain.append(outcomes.fact({ version, how: "resolved by someone else" }));
  if (versionOf(now, user) !== version) return;
  if (repliedAs(now, user) !== action) await forge.reply(number, id, `${body}\n\n${markerFor(reply)}`);
  if (action === "fix") await forge.resolve(number, id);
  await chain.append(outcomes.fact({ version, how: action === "fix" ? "fixed and resolved" : "answered" }));
}

const posting = (replies: Reply[], commit: string | undefined): Action => async (chain, setting) => {
  const forge = connectForge(locationOf(chain).repository, setting), { number, user } = requests.last(chain)!;
  if (commit) await checkArrived(chain, forge, commit, setting);
  const unresolved = await forge.unresolvedThreads(number), refused: ForgeError[] = [];
  for (const reply of replies) {
    setting.progress(`Replying to thread ${reply.number}`);
    // One thread that the forge refuses does not hold up the rest. Several mean that the forge is the trouble.
    await post(chain, forge, reply, unresolved.find(({ id }) => id === reply.id)).catch((error) => {
      if (!(error instanceof ForgeError) || refused.push(error) === REFUSALS_BORNE) throw error;
    });
  }
  const fresh = newSightings(chain, unresolved, user);
  if (fresh.length > 0) await chain.append(...fresh);
  if (refused.length > 0) throw refused[0];
};

const printOf = ({ version, body }: Reply): string => digest(version + body).slice(0, 12);

/** Posts the replies after a person's yes. `commit` is the pushed fix; without one, no fix is announced or resolved. */
export function replying(situation: Situation, commit: string | undefined): Obligation {
  const { record } = situation,
    id = "replies",
    replies = repliesOf(record, commit),
    { url, user } = requests.last(record)!;
  if (replies.length === 0) {
    const unpushed = handledOf(record).length;
    return unpushed > 0
      ? {
        id,
        status: "unmet",
        detail: `${count(unpushed, "thread stays", "threads stay")} open until the fix is pushed`,
      }
      : { id, ...met(`${count(outcomes.all(record).length, "thread")} dealt with`) };
  }
  // A yes still covers what is left after an interruption.
  const agreed = record.decided("confirm").filter(({ target }) => target === id).map(({ basis }) => basis).join();
  if (replies.every((reply) => agreed.includes(printOf(reply)))) {
    return attempt(situation, id, "not posted yet", posting(replies, commit));
  }
  const fixes = replies.filter(({ action }) => action === "fix").length;
  return byPerson(situation, {
    id,
    basis: replies.map(printOf).join(),
    question: [
      `Post ${count(replies.length, "reply", "replies")} on ${oneLine(url)} as ${oneLine(user)}, and resolve ${
        count(fixes, "fixed thread")
      }?`,
      ...replies.map(({ place, body }) => `${oneLine(place, 200)}: ${body}`),
    ].join("\n"),
    detail: "a person has to agree to the replies",
    before: `The replies are ready. To reword one, ${HOW_TO_SUBMIT}. If the user wants none posted, ` +
      `${callDecide("waive", id)}. Otherwise tell them what the replies say`,
  });
}
