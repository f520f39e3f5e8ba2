// Each yes allows one attempt to publish, and a marker in the review shows whether an attempt got through.
import * as z from "zod";
import { digest } from "../../../core/digest.ts";
import { UsageError } from "../../../core/errors.ts";
import { parseInput } from "../../../core/input.ts";
import { oneLine } from "../../../core/text.ts";
import { connectForge } from "../../../forge/connect.ts";
import type { Forge } from "../../../forge/forge.ts";
import type { Chain } from "../../chain.ts";
import { type Action, met, type Obligation, type Situation } from "../../obligations/obligation.ts";
import { byPerson } from "../../obligations/person.ts";
import { reportOf, standingFindings } from "../../review/standalone.ts";
import { attempt } from "../autopilot/attempt.ts";
import { entryKind } from "../entries.ts";
import { anchorsOf } from "./anchors.ts";
import { draftOf, markerFor, preparations, questionOn, wishes, wishesOf } from "./draft.ts";
import { detailsOf, requests } from "./request.ts";

const id = "publish";

const progress = entryKind<{ state: "sending" | "not there" | "published" | "outdated" }>("publishing");

const wishesSchema = z.strictObject({
  publish: z.boolean(),
  omit: z.array(z.string().trim().toUpperCase()),
  inline: z.boolean(),
}).partial();

/** A wish counts at any step, also after the yes, and leaves the earlier ones standing. */
export const takeWishes: Action<unknown> = async (chain, _, input) => {
  const wished = parseInput(wishesSchema, input, "`submit`"),
    unknown = wished.omit?.find((id) => !chain.review.finding(id));
  if (unknown !== undefined) throw new UsageError(`There is no finding "${oneLine(unknown)}". Give ids such as F1.`);
  await chain.append(wishes.fact({ ...wishesOf(chain), ...wished }));
};

const prepare: Action = async (chain, setting) => {
  const forge = connectForge(detailsOf(chain).repository, setting), { number, commit } = requests.last(chain)!;
  if ((await forge.pullRequest(number)).head.commit !== commit) {
    return await chain.append(progress.fact({ state: "outdated" }));
  }
  const round = chain.review.latest!, findings = standingFindings(chain);
  const places = await anchorsOf(chain.place.root, round, findings);
  const anchors = Object.fromEntries(findings.flatMap(({ id }, at) => places[at] ? [[id, places[at]]] : []));
  const [user, bodies] = await Promise.all([forge.user(), forge.reviewBodies(number)]);
  await chain.append(
    preparations.fact({ user, anchors, reviewedBefore: bodies.some((body) => body.includes(markerFor(commit))) }),
  );
};

async function isPublished(chain: Chain, forge: Forge): Promise<boolean> {
  const { number, commit } = requests.last(chain)!;
  return (await forge.reviewBodies(number)).some((body) => body.includes(markerFor(commit, chain.id)));
}

const lookForIt: Action = async (chain, setting) => {
  const there = await isPublished(chain, connectForge(detailsOf(chain).repository, setting));
  await chain.append(progress.fact({ state: there ? "published" : "not there" }));
};

const send: Action = async (chain, setting) => {
  const forge = connectForge(detailsOf(chain).repository, setting), { number, commit } = requests.last(chain)!;
  // An earlier attempt may have arrived while the person was being asked.
  if (!progress.last(chain) || !await isPublished(chain, forge)) {
    const request = await forge.pullRequest(number), { body, comments } = draftOf(chain);
    if (request.head.commit !== commit) return await chain.append(progress.fact({ state: "outdated" }));
    await chain.append(progress.fact({ state: "sending" }));
    await forge.publishReview(request, { body: `${body}\n\n${markerFor(commit, chain.id)}`, comments });
  }
  await chain.append(progress.fact({ state: "published" }));
};

function withConsent(situation: Situation): Obligation {
  const { record } = situation, draft = draftOf(record);
  const attempts = progress.all(record).filter(({ state }) => state === "sending").length;
  const consent = byPerson(situation, {
    id,
    basis: digest(JSON.stringify([draft, attempts])),
    question: questionOn(record, draft, attempts > 0),
    detail: "a person has to agree to publish it",
    before:
      `The review is ready.\n${
        reportOf(record) || "No findings."
      }\nIf the user wants it otherwise, call \`next\` with ` +
      '"submit": {"omit":[ids]} names all findings to leave out, {"inline":false} puts all in the summary, and {"publish":false} ' +
      "ends without publishing. Tell the user what was found",
  });
  return consent.step ? consent : attempt(situation, id, "not published yet", send);
}

export function publishing(situation: Situation): Obligation {
  const { record } = situation, state = progress.last(record)?.state;
  if (state === "published") return { id, ...met(`published on ${requests.last(record)!.url}`) };
  if (state === "outdated") {
    return { id, status: "unmet", detail: "not published, as the request has new commits; start again to review them" };
  }
  if (state === "sending") return attempt(situation, id, "it may or may not have been published", lookForIt);
  if (!wishesOf(record).publish) return { id, ...met("not published, by choice") };
  return preparations.last(record) ? withConsent(situation) : attempt(situation, id, "not drafted yet", prepare);
}
