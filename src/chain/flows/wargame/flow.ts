import { join, relative } from "node:path";
import { UsageError } from "../../../core/errors.ts";
import { confined, foundTree, straysAmong } from "../../crew/confinement.ts";
import {
  type Action,
  awaiting,
  callDecide,
  met,
  type Obligation,
  type Situation,
} from "../../obligations/obligation.ts";
import type { Flow } from "../definition.ts";
import { entryKind } from "../entries.ts";
import { EXPORT_FOLDER, writeExport } from "../stepwise/export.ts";
import type { Drafted } from "../stepwise/facts.ts";
import { pathIn } from "../../documents.ts";
import { currentDraft, drafting, intake } from "../stepwise/planning.ts";
import { reportOf } from "../stepwise/report.ts";
import { research, researcher } from "../stepwise/research.ts";
import type { Draft } from "../stepwise/schema.ts";
import { takeSubmission } from "../stepwise/submissions.ts";
import { raided, redTeam } from "./red-team.ts";

const MOVES =
  `- A weaker model will follow this with nobody to ask, so spell out each \`change\`. Give each step "expect" (what \
is seen if it worked), "failure":{"sign","cause","counter"} (its likeliest one) and any "forks":[{"when","take"}].
- Give the plan "abortIf":[when to stop instead of improvising] and "unknowns":[{"assumption","check"}] for what \
research could not settle. Every criterion needs a \`check\`.`;

const exports = entryKind<{ draft: string; paths: string[] }>("the export");

function blindSpots({ steps, criteria, abortIf }: Draft): string[] {
  return [
    ...steps.flatMap((step, index) =>
      (["expect", "failure"] as const).filter((field) => !step[field]).map((field) =>
        `Step ${index + 1} has no "${field}".`
      )
    ),
    ...criteria.flatMap(({ check }, index) => check ? [] : [`Criterion ${index + 1} has no check.`]),
    ...abortIf.length > 0 ? [] : ['The plan has no "abortIf".'],
  ];
}

function exported({ record }: Situation, { key }: Drafted): Obligation {
  const id = "export", made = exports.last(record);
  if (made?.draft === key) return { id, ...met(made.paths.join(", ")) };
  const act: Action = async (chain, { chains }) => {
    const { root } = chain.place, standing = await chains.assess(chain, { conclude: false });
    const report = { ...reportOf(chain, standing), state: "finished" as const, next: null };
    const paths = await writeExport(chain, report, join(root, pathIn(root, EXPORT_FOLDER)), chains);
    await chain.append(
      exports.fact({ draft: key, paths: paths.map((path) => relative(join(root, chain.folder), path)) }),
    );
  };
  return { id, basis: key, ...awaiting({ kind: "act", act }, "not written yet") };
}

function stages(situation: Situation): Obligation[][] {
  const drafted = currentDraft(situation.record);
  return [
    [confined(situation, {
      id: "untouched",
      from: foundTree(situation.record),
      holds: "no file changed",
      strays: (files) => straysAmong(files, "during a wargame, which only plans"),
    })],
    [intake(situation) ?? { id: "task", ...met("written down; a person confirms it when the plan is run") }],
    ...research(situation),
    [drafting(situation, MOVES)],
    ...drafted ? [[raided(situation, drafted)], [exported(situation, drafted)]] : [],
  ];
}

export const wargame: Flow = {
  aside: true,
  stages,
  personas: { researcher, "red team": redTeam },
  takes: (chain, setting, input) => takeSubmission(chain, setting, input, blindSpots),
  refuseEdit: () => `a wargame only plans. Call \`next\` to finish it, or ${callDecide("abandon")}.`,

  start({ request }) {
    if (!request) throw new UsageError("Give the user's words as `request`. Ask them what to plan, if need be.");
    return {};
  },

  conclusion({ situation: { record } }) {
    const [json, markdown] = exports.last(record)?.paths ?? [];
    return json && `Tell the user that the plan is in ${markdown}, and do not carry it out. To run it, they choose a ` +
        `cheaper model with /model and type: /assay:stepwise from ${json}`;
  },
};
