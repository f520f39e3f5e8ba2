import { Refusal } from "../../../../core/errors.ts";
import { bullets, fenced, oneLine } from "../../../../core/text.ts";
import { changedFiles, patchBetween } from "../../../../git/diff.ts";
import type { Chain } from "../../../chain.ts";
import type { Persona, Section } from "../../../crew/persona.ts";
import { countsOf, faultOf, quoted } from "../../../obligations/runs.ts";
import { commandsOf } from "../../../plan.ts";
import type { ChainRecord } from "../../../record.ts";
import { splitDiff } from "../../../review/diff-parts.ts";
import { ROLES } from "../../../review/roles.ts";
import { describeOutcome, type Outcome, passes, refuseReport, runsOf } from "../outcome.ts";
import { JUDGES } from "../posts.ts";
import { type Role, teamPersona } from "./persona.ts";

const DIFF_SHOWN = 24_000;

function runsOn(record: ChainRecord, tree: string): string[] {
  return commandsOf(record.plan).flatMap((command) => {
    const result = record.runsOf(command, "worktree", tree).at(-1)?.result;
    return result ? [`${quoted(command)}: ${faultOf(result) ?? `passed${countsOf(result)}`}`] : [];
  });
}

async function changeSections(chain: Chain, tree: string): Promise<Section[]> {
  const { root } = chain.place, base = chain.opened.base.tree, runs = runsOn(chain, tree);
  const paths = (await changedFiles(root, base, tree)).map(({ path }) => oneLine(path));
  const [diff, ...rest] = splitDiff(await patchBetween(root, base, tree), DIFF_SHOWN).parts;
  return [
    ["What Assay ran", runs.length > 0 && `${bullets(runs)}\n\nCite one as {"claim","run"}, with the exact command.`],
    ["Files changed", `They are in ${root}.\n${bullets(paths, 100)}`],
    [rest.length > 0 ? "The start of the diff (read the other files yourself)" : "Diff", fenced(diff, "diff")],
  ];
}

/** Acceptance hears the verdicts on this tree. The others hear only their own last objection, and no builder's word. */
function reportSections({ crew }: ChainRecord, role: string, tree: string): Section[] {
  const own = crew.workOf<Outcome>(role).at(-1)?.result;
  const others = role === "acceptance" ? JUDGES.flatMap((judge) => crew.workOf<Outcome>(judge)) : [];
  return [
    ["Your seat's objection to an earlier version", own?.status === "failure" && describeOutcome(own)],
    ...others.filter((work) => work.tree === tree && passes(work.result))
      .map(({ seat, result }): Section => [`Report of ${seat.name}`, describeOutcome(result)]),
  ];
}

/** The tree that a judge is seated for. */
type Docket = { tree: string };

type Judging = Pick<Role<unknown, Docket>, "task" | "check">;

/** `intent` is what the change was meant to be: a design, or the cause of a bug. */
export function judge({ task, check }: Judging, intent: (record: ChainRecord) => Section[]): Persona {
  return teamPersona<unknown, Docket>({
    agent: "reviewer",
    needs: ["Text search", "Semantic search", "Validation", "Context economy"],
    task: `${task}\n\n\`failure\` blocks the change, so keep it for a real fault, and quote it. A weakness that can ` +
      "ship is a risk.",
    async material(chain, { role, about }) {
      const { tree } = about!;
      return [...intent(chain), ...reportSections(chain, role, tree), ...await changeSections(chain, tree)];
    },
    check(outcome, at) {
      if (at.tree !== at.seat.about!.tree) {
        throw new Refusal("Nothing was filed: the files have been edited since you were seated. End your turn.");
      }
      if (outcome.status === "failure" && outcome.evidence.length === 0) {
        refuseReport("A failure needs `evidence`. For something missing, quote the place where it belongs.");
      }
      return passes(outcome) && check?.(outcome, at);
    },
  });
}

export const REVIEW: Judging = {
  task: "You review the change against its design; a panel has read it line by line. Does it do what was designed, " +
    "all of it, and nothing that is not wanted? Where several builders worked, do their parts fit together?",
};

export const SECURITY: Judging = { task: `You are the security reviewer. ${ROLES.security}` };

export const QA: Judging = {
  task: `You are QA, and judge evidence that you did not produce. ${ROLES.tests} Cite the tests, and Assay's runs.`,
  check(outcome, { chain, tree }) {
    if (runsOf(outcome).length > 0 || runsOn(chain, tree).length === 0) return;
    refuseReport('Cite a run that Assay made, as {"claim","run"}.');
  },
};

export const ACCEPTANCE: Judging = {
  task: "You accept the work for the user, or refuse it. Does it give them what they asked for? Trace each criterion " +
    'from a real caller to its outcome. Give evidence for every one, marked with its number as "criterion".',
  check({ evidence }, { chain }) {
    const open = chain.plan.criteria.map((_, index) => index + 1)
      .filter((number) => !evidence.some(({ criterion }) => criterion === number));
    if (open.length > 0) refuseReport(`No evidence is marked for criterion ${open.join(", ")}. Add it, or fail.`);
  },
};
