import { join } from "node:path";
import * as z from "zod";
import { digest } from "../../../core/digest.ts";
import { entryAt } from "../../../core/files.ts";
import { parseInput } from "../../../core/input.ts";
import { someOf } from "../../../core/text.ts";
import { treeOf } from "../../../git/history.ts";
import { headCommit } from "../../../git/worktree.ts";
import type { Chain } from "../../chain.ts";
import type { Section } from "../../crew/persona.ts";
import type { Action } from "../../obligations/obligation.ts";
import type { ChainRecord } from "../../record.ts";
import { nameOfRole, personaRoles, sensitiveAmong } from "../../review/panel.ts";
import {
  missingSeats,
  panel,
  relayedRequest,
  reportOf,
  seatPanel,
  standingFindings,
  summary,
} from "../../review/standalone.ts";
import { readTeam } from "../../review/team.ts";
import type { Flow } from "../definition.ts";
import { aspectsFor, SPECIALIST_NAMES } from "./aspects.ts";
import { findPlan, pathsNamedIn, readPlan } from "./source.ts";

const detailsSchema = z.strictObject({
  path: z.string().trim().max(1000).optional(),
  text: z.string().optional(),
  aspects: z.array(z.enum(SPECIALIST_NAMES)).default([]),
});

interface Details extends Pick<z.infer<typeof detailsSchema>, "aspects"> {
  text: string;
  file?: string;
  /** Of the text as it was read: the stored one has its credentials masked. */
  digest: string;
}

const detailsOf = ({ plan }: ChainRecord): Details => plan.details as Details;

const open: Action = async (chain, { config }) => {
  const { text, aspects } = detailsOf(chain), { root } = chain.place, trusted = chain.opened.base.tree;
  const [{ tree }, team] = await Promise.all([chain.snapshot(), readTeam(root, trusted)]), named = pathsNamedIn(text);
  const absent = named.filter((path) =>
    path.includes("/") && !entryAt(join(root, path)) && !entryAt(join(root, chain.folder, path))
  );
  const context: Section[] = [
    ["What is under review", `A plan, before any of it is built. The code that it is about is in ${root}.`],
    ["Named in the plan and not there, so it has to create them", someOf(absent, 40)],
    relayedRequest(chain),
  ];
  const sensitive = sensitiveAmong(named, config["review.sensitivePaths"]).length > 0;
  const roles = [
    ...aspectsFor(text, sensitive ? [...aspects, "security"] : aspects),
    ...personaRoles(team.personas, named).map((role) => [role]),
  ];
  const seats = roles.map(([role, task]) => ({ name: nameOfRole(role), role, task, part: 0, rulesOn: [] }));
  await seatPanel(chain, { from: tree, tree, subject: { plan: text, trusted, context } }, seats);
  return team.problems.join("\n");
};

function isStale(chain: Chain): boolean {
  const details = detailsOf(chain);
  return details.file !== undefined && digest(readPlan(details.file) ?? "") !== details.digest;
}

function verdictOn(record: ChainRecord): string {
  const worst = standingFindings(record)[0]?.severity;
  if (worst === "critical") return "revise the plan before building";
  if (missingSeats(record)) return "none";
  return worst === "important" ? "go, with changes" : "go";
}

/** A panel on a plan, chosen by what the plan touches. */
export const planReview: Flow = {
  aside: true,

  async start({ details }, opening) {
    const { aspects, ...source } = parseInput(detailsSchema, details, "`details`"), plan = findPlan(source, opening);
    const commit = await headCommit(opening.worktree), tree = await treeOf(opening.worktree.root, commit);
    return { base: { commit, tree }, details: { ...plan, aspects, digest: digest(plan.text) } satisfies Details };
  },

  stages: (situation) => [[panel(situation, open)], [summary(situation, isStale)]],

  conclusion: ({ situation: { record } }) =>
    [
      `Verdict: ${verdictOn(record)}.`,
      reportOf(record),
      "Tell the user the verdict and each amendment. Change the plan only if they ask, and build nothing yet.",
    ].filter(Boolean).join("\n"),
};
