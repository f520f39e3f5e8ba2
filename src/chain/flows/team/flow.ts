import * as z from "zod";
import { Refusal } from "../../../core/errors.ts";
import { parseInput } from "../../../core/input.ts";
import { count, oneLine } from "../../../core/text.ts";
import type { Obligation, Situation } from "../../obligations/obligation.ts";
import { debriefing, debriefPersona, describeProposals } from "../debrief/debriefing.ts";
import type { Flow } from "../definition.ts";
import { toolSurvey } from "./capabilities.ts";
import { guidanceSchema, requestOf, requireTarget } from "./charter.ts";
import { custody } from "./custody.ts";
import { delegated, delegatedTasks, HOW_TO_DELEGATE, takeTask } from "./delegation.ts";
import { inherit } from "./inheritance.ts";
import { BUILDERS, refuseKeeper } from "./personas/builders.ts";
import { ACCEPTANCE, judge, QA, REVIEW, SECURITY } from "./personas/judges.ts";
import { planned, plannedSections, PLANNERS } from "./personas/planners.ts";
import { approval, planner, takeRevision } from "./planning.ts";
import { builderAtWork, post, questions } from "./posts.ts";
import { implementation, tracksOf } from "./tracks/obligations.ts";
import { faultIn, tracksSchema } from "./tracks/track.ts";
import { closeWorktree, openWorktrees } from "./tracks/worktrees.ts";
import { describeRisks, verdicts } from "./verdicts.ts";
import { buildPhases } from "./phases.ts";

const startSchema = z.object({ from: z.string().trim().toLowerCase().max(40).optional(), guidance: guidanceSchema });

function stages(situation: Situation): Obligation[][] {
  const planning = [
    toolSurvey(situation),
    builderAtWork(situation),
    custody(situation, "authorship", "the lead edited nothing"),
    questions(situation),
    [planner(situation, "requirements")],
    [planner(situation, "design")],
    approval(situation),
  ];
  if (!situation.record.approved) return planning;
  const { first, proof, review, last } = buildPhases(situation);
  const byBuilders = (stages: Obligation[][]) => stages.map((stage) => stage.map((one) => delegated(situation, one)));
  return [
    ...planning,
    delegatedTasks(situation),
    ...byBuilders(first),
    ...implementation(situation),
    ...byBuilders(proof),
    // Documents are part of the tree. Written any later, they would void the verdicts.
    [post(situation, "knowledge", "chain")],
    ...byBuilders([...review, verdicts(situation, ["review", "security", "qa"]), verdicts(situation, ["acceptance"])]),
    ...last,
    debriefing(situation),
  ];
}

/** The main thread leads and cannot edit. Personas do the work, and judge each other's. */
export const team: Flow = {
  stages,
  personas: {
    ...PLANNERS,
    ...BUILDERS,
    review: judge(REVIEW, plannedSections),
    security: judge(SECURITY, plannedSections),
    qa: judge(QA, plannedSections),
    acceptance: judge(ACCEPTANCE, plannedSections),
    debrief: debriefPersona,
  },

  async start({ request, details }, opening) {
    const { from, guidance } = parseInput(startSchema, details, "`details`");
    if (!from) requireTarget(request, "what to build");
    return { details: { guidance, inherited: from ? await inherit(from, opening) : undefined } };
  },

  prepare(plan, { live }) {
    if (live?.plan.flow !== "team") {
      throw new Refusal('A team begins with its analyst. Call `do` with the operation `start` and "flow":"team".');
    }
    const isDue = (role: "requirements" | "design") =>
      !planned(live, role) && !live.decided("waive").some(({ target }) => target === role);
    if (isDue("requirements") || isDue("design")) {
      throw new Refusal("The requirements and the design come before the plan. Call `next`.");
    }
    const given = parseInput(z.object({ tracks: tracksSchema.optional() }), plan.details ?? {}, "`details`").tracks;
    const tracks = given ?? (live.approved ? tracksOf(live) : planned(live, "design")?.tracks) ??
      [{ name: "all", task: requestOf(live), paths: [] }];
    const fault = faultIn(tracks);
    if (fault) throw new Refusal(fault);
    const dropped = planned(live, "requirements")?.criteria
      .filter((wanted) => !plan.criteria.some(({ text }) => text === wanted)) ?? [];
    const notes = [
      tracks.length > 1 && `${count(tracks.length, "track")} in parallel worktrees.`,
      given && "The lead chose the tracks.",
      dropped.length > 0 &&
      `Drops or rewords ${dropped.length} of the analyst's criteria: "${oneLine(dropped[0], 60)}".`,
    ];
    return { details: { tracks }, notes: notes.filter((note) => typeof note === "string") };
  },

  takes: (chain, _, input) => chain.approved ? takeTask(chain, input) : takeRevision(chain, input),

  refuseEdit(record, edit) {
    if (edit.seat) return refuseKeeper(edit);
    return record.approved
      ? `only a seated builder edits while a team is at work. To have ${edit.path} changed, ${HOW_TO_DELEGATE}.`
      : "nobody edits before the team's plan is approved. Call `next`.";
  },

  conclusion: ({ situation: { record } }) =>
    [describeRisks(record), describeProposals(record)].filter(Boolean).join("\n\n"),

  async cleanUp(chain, config) {
    for (const place of openWorktrees(chain).values()) await closeWorktree(chain, place, config);
  },
};
