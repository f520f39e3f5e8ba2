import type * as z from "zod";
import { fenced, oneLine } from "../../../../core/text.ts";
import type { Chain } from "../../../chain.ts";
import type { AgentKind, Assignment, Persona, Section } from "../../../crew/persona.ts";
import { showCommand } from "../../../plan.ts";
import { type Capability, describeCapabilities } from "../capabilities.ts";
import { answersOf, charterOf, requestOf } from "../charter.ts";
import { type Filed, type Outcome, outcomeSchema, refuseReport, withEvidenceFound } from "../outcome.ts";

const HOW_TO_REPORT = `Call \`report\` with a \`result\` of {"status","summary","evidence"}, and no \`findings\`.

- \`pass\`: done, or sound. \`pass_with_risks\`: the same, with "risks", a list of what could still go wrong.
- \`blocked\`: only the user can decide something that changes scope, security or the outcome. Give it as "question", \
complete in itself: they get it word for word. Do not guess, and do not ask what the code can tell you.
- \`failure\`: it is wrong, or you could not do it. Say why in the summary.
- Each piece of evidence is {"claim","path","line","quote"}, with \`quote\` copied from that file. Assay looks up \
every piece, and refuses a report with one that it cannot find. A pass needs at least one.`;

export interface Role<Extra, About> {
  agent: AgentKind;
  task: string;
  needs: Capability[];
  /** A result with further fields, and how the brief describes those. */
  adds?: { schema: z.ZodType<Filed>; text: string };
  material?(chain: Chain, seat: Assignment<About>): Section[] | Promise<Section[]>;
  /** Its own conditions, once the evidence is known to exist. */
  check?(outcome: Outcome & Extra, at: { chain: Chain; tree: string; seat: Assignment<About> }): unknown;
}

function planSection({ approved, plan, folder }: Chain): Section {
  const criteria = plan.criteria.map(({ text, check }, index) =>
    `${index + 1}. ${oneLine(text)} (${check ? `check: ${showCommand(check)}` : "a person will check it"})`
  );
  const rest = [plan.suite && `Suite: ${showCommand(plan.suite)}`, folder && `Commands run in ${folder}/.`];
  return [`Approved plan: ${oneLine(plan.title)}`, approved && [...criteria, ...rest].filter(Boolean).join("\n")];
}

function guidanceFor(chain: Chain, role: string): string {
  return charterOf(chain).guidance.filter((given) => given.for.some((named) => named === role))
    .map(({ skill, text }) => `From ${oneLine(skill)}:\n${fenced(text)}`).join("\n\n");
}

/** A persona that reports in the team's one format. */
export function teamPersona<Extra = unknown, About = unknown>(role: Role<Extra, About>): Persona<Filed, About> {
  return {
    agent: role.agent,
    result: role.adds?.schema ?? outcomeSchema,
    brief: async (seat, chain) => [
      ["Your task", role.task],
      ["How to report", [HOW_TO_REPORT, role.adds?.text].filter(Boolean).join("\n\n")],
      ["Your capabilities, and what provides each", describeCapabilities(chain, role.agent, role.needs)],
      ["Advice on how to work, which changes nothing about what passes", guidanceFor(chain, seat.role)],
      ["The request", fenced(requestOf(chain))],
      ["What the user has answered", answersOf(chain).join("\n\n")],
      planSection(chain),
      ...await role.material?.(chain, seat) ?? [],
    ],
    async examine({ tree, findings, result }, seat, chain) {
      if (findings.length > 0) refuseReport("This seat files no `findings`. Give them as the result's `evidence`.");
      const outcome = await withEvidenceFound(chain, tree, result);
      await role.check?.(outcome as Outcome & Extra, { chain, tree, seat });
      return outcome;
    },
  };
}
