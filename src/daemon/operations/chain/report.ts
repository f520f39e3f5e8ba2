import { join } from "node:path";
import * as z from "zod";
import type { Chain } from "../../../chain/chain.ts";
import { fileWork } from "../../../chain/crew/shifts.ts";
import { commandSchema } from "../../../chain/plan.ts";
import type { Ruling } from "../../../chain/review/facts.ts";
import { blocks, placeOf } from "../../../chain/review/findings.ts";
import { type Spawn, verdictsOpenTo } from "../../../chain/review/review.ts";
import { fileReport } from "../../../chain/review/rounds.ts";
import { messageOf, Refusal } from "../../../core/errors.ts";
import { anyObject } from "../../../core/input.ts";
import { count } from "../../../core/text.ts";
import { type Operation, operation } from "../../operation.ts";
import { screenCommand } from "./plan.ts";

const input = z.object({
  findings: z.array(z.object({
    severity: z.enum(["critical", "important", "suggestion"]),
    path: z.string().max(1000).default(""),
    line: z.number().nullish(),
    quote: z.string().max(5000),
    claim: z.string().min(1).max(3000),
    reproduction: commandSchema.optional(),
  })).max(100).default([]),
  verdicts: z.array(z.object({
    id: z.string().max(20),
    verdict: z.enum(["fixed", "stands", "wrong"]),
    reason: z.string().max(3000).optional(),
  })).max(500).optional(),
  result: anyObject.optional().describe("Only as your brief says."),
});

function unruled({ review }: Chain, spawn: Spawn, verdicts: Ruling[]): string[] {
  return spawn.seat.rulesOn.map((id) => review.finding(id)!).filter(blocks).flatMap((finding) => {
    const given = verdicts.findLast(({ id }) => id.toUpperCase() === finding.id)?.verdict;
    const open = verdictsOpenTo(spawn, finding);
    return given && open.includes(given)
      ? []
      : [`${finding.id} stands unless you give it a verdict, one of: ${open.join(", ")}.`];
  });
}

export const report: Operation<z.infer<typeof input>> = operation({
  name: "report",
  description: "For a seated Assay agent only: file your findings.",
  callers: ["seat"],
  input,

  async run({ findings, verdicts = [], result }, { services, caller }) {
    const agent = caller!.agentId!,
      chain = services.chainHooks.seating.chainOf(agent),
      spawn = chain?.spawnOf(agent);
    if (!chain || !spawn || !("round" in spawn ? chain.review.mayReport(spawn) : chain.crew.mayReport(spawn))) {
      throw new Refusal("You hold no open review seat, so nothing was filed. End your turn.");
    }
    const refusals: string[] = [];
    for (const [index, finding] of findings.entries()) {
      if (!finding.reproduction) continue;
      await screenCommand(finding.reproduction, { services, cwd: join(chain.place.root, chain.folder) }).catch(
        (error) => {
          delete finding.reproduction;
          refusals.push(`Finding ${index + 1} is filed without its reproduction: ${messageOf(error)}`);
        },
      );
    }
    const filed = findings.map((one) => ({ ...one, line: one.line ?? undefined }));
    const { graded, remark } = "round" in spawn
      ? { graded: await fileReport(chain, spawn, filed, verdicts) }
      : await fileWork(chain, spawn, filed, result);
    const doubts = graded.flatMap((finding, index) =>
      finding.grade === "unsupported"
        ? [
          `Finding ${index + 1} is unsupported: its quote is not in ${
            placeOf(finding)
          } as reviewed, so it will not block.`,
        ]
        : finding.grade === "moved"
        ? [`Finding ${index + 1} was moved to ${placeOf(finding)}, where its quote is.`]
        : []
    );
    const text = [
      `Filed ${result ? "your result and " : ""}${count(graded.length, "finding")} for the seat ${spawn.seat.name}.`,
      ...doubts,
      ...refusals,
      ...remark ? [remark] : [],
      ..."round" in spawn ? unruled(chain, spawn, verdicts) : [],
      "To change anything, call `report` again with all of it. Otherwise end your turn.",
    ].join("\n");
    return { data: graded, text };
  },
});
