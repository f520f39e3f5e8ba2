import * as z from "zod";
import { Refusal } from "../../../core/errors.ts";
import { bullets, count, oneLine } from "../../../core/text.ts";
import {
  type Claim,
  claimSchema,
  describeClaim,
  doubtsAbout,
  gradeClaims,
  type Graded,
  HOW_TO_CITE,
  isSupported,
} from "../../crew/citations.ts";
import type { Assignment, Persona } from "../../crew/persona.ts";
import { staffing } from "../../crew/staffing.ts";
import { met, type Obligation, type Situation } from "../../obligations/obligation.ts";
import { byPerson } from "../../obligations/person.ts";
import type { ChainRecord } from "../../record.ts";
import { imports, keyOf, tasks } from "./facts.ts";
import { type Area, sentence, sentences } from "./schema.ts";
import { listed, paragraphs, taskText } from "./words.ts";

const PASSES_PER_AREA = 3;

const reportSchema = z.object({
  status: z.enum(["covered", "partial"]),
  resumeAt: sentence.nullish(),
  claims: z.array(claimSchema).max(40),
  gaps: sentences,
  assumptions: z.array(z.object({
    assumption: sentence,
    verdict: z.enum(["confirmed", "refuted", "partial", "unverifiable"]),
    why: sentence,
  })).max(30).default([]),
});

type Report = z.infer<typeof reportSchema>;

/** All that is known about an area: from notes, and from each pass of a researcher. */
export interface Knowledge extends Pick<Report, "gaps" | "assumptions"> {
  area: Area;
  status: "not started" | "partial" | "covered";
  passes: number;
  resumeAt?: string | null;
  imported: string[];
  claims: Graded<Claim>[];
}

function knowledgeOf(record: ChainRecord, area: Area): Knowledge {
  const key = keyOf(area), notes = imports.all(record).filter(({ area }) => area === key);
  const reports = record.crew.workOf<Report, Area>("researcher").filter(({ seat }) => keyOf(seat.about) === key)
    .map(({ result }) => result);
  const claims = [...notes, ...reports].flatMap(({ claims }) => claims as Graded<Claim>[]);
  // Notes that are mostly out of date do not stand in for a researcher.
  const noted = notes.some(({ claims }) => claims.filter(isSupported).length * 2 > claims.length);
  const covered = noted || reports.some(({ status }) => status === "covered");
  return {
    area,
    status: covered ? "covered" : notes.length + reports.length > 0 ? "partial" : "not started",
    passes: reports.length,
    resumeAt: covered ? undefined : reports.at(-1)?.resumeAt,
    imported: notes.map(({ source }) => source),
    claims,
    gaps: reports.flatMap(({ gaps }) => gaps),
    assumptions: reports.flatMap(({ assumptions }) => assumptions),
  };
}

export const researchOf = (record: ChainRecord): Knowledge[] =>
  tasks.last(record)?.task.areas.map((area) => knowledgeOf(record, area)) ?? [];

/** Claims whose quotes were not found are left out. */
export function knowledgeText({ area, status, claims, gaps, assumptions }: Knowledge, limit = Infinity): string {
  return paragraphs(
    `### ${oneLine(area.name)} (${status})`,
    bullets(claims.filter(isSupported).map(describeClaim), limit),
    listed("Gaps", gaps),
    listed("Assumptions", assumptions.map(({ assumption, verdict, why }) => `${verdict}: ${assumption} ${why}`)),
  );
}

/** As much as fits a brief. */
export function researchText(record: ChainRecord): string {
  const areas = researchOf(record);
  return paragraphs(...areas.map((known) => knowledgeText(known, Math.ceil(80 / areas.length))));
}

export const researcher: Persona<Report, Area> = {
  agent: "reviewer",
  result: reportSchema,

  brief({ about }, chain) {
    const area = about!, known = knowledgeOf(chain, area);
    return [
      [
        "Your task",
        `Research one area of ${chain.place.root} for a plan that is yet to be made: ${oneLine(area.name)}, starting ` +
        `from ${
          area.paths.join(", ")
        }.\nAnswer this: ${area.question}\nFind where the change has to connect, what it ` +
        "can reuse, the conventions and tests that it has to follow, and what is missing. Test each of the task's " +
        "assumptions that touches the area. Believe code, not comments or names. Do not plan the change.",
      ],
      [
        "How to report",
        'Call `report` with `result`: {"status":"covered"|"partial","resumeAt","claims":[],"gaps":[text],' +
        '"assumptions":[{"assumption","verdict":"confirmed"|"refuted"|"partial"|"unverifiable","why"}]}.\n' +
        `${HOW_TO_CITE} If the area is new, cite the code that it will sit beside. If it is too large for you, ` +
        "report `partial`, and say in `resumeAt` where the next researcher goes on.",
      ],
      ["The task", taskText(tasks.last(chain)!.task)],
      ["Known already", known.status !== "not started" && knowledgeText(known, 60)],
      ["Go on from here", known.resumeAt ?? undefined],
    ];
  },

  async examine({ tree, result }, _, chain) {
    const claims = await gradeClaims(chain, tree, result.claims);
    if (result.status === "partial" && !result.resumeAt) throw new Refusal("A partial result needs `resumeAt`.");
    if (result.status === "covered" && !claims.some(isSupported)) {
      throw new Refusal(paragraphs(
        "An area is not covered without one claim whose quote is in the code. Copy the quotes exactly, or report `partial`.",
        doubtsAbout(claims),
      ));
    }
    return { ...result, claims };
  },

  remark: ({ result }) => doubtsAbout(result.claims as Graded<Claim>[]),
};

function researched(situation: Situation, known: Knowledge, id: string): Obligation {
  const { area, passes, claims, imported } = known, basis = keyOf(area), name = oneLine(area.name);
  const found = `${claims.filter(isSupported).length} of ${count(claims.length, "quote")} found`;
  if (known.status === "covered") {
    return { id, ...met(`${name}: ${found}${imported.length > 0 ? ", with imported notes" : ""}`) };
  }
  if (passes < PASSES_PER_AREA) {
    const key = `research ${basis} ${passes}`;
    const seat: Assignment = { key, name: `researcher of ${name}`, role: "researcher", about: area };
    return { id, basis, ...staffing(situation, id, [seat])! };
  }
  const detail = `${name} is only partly researched after ${passes} passes (${found})`;
  return byPerson(situation, {
    id,
    basis,
    detail,
    question: `Plan on partial research?\n${detail}. Left: ${oneLine(known.resumeAt ?? "")}`,
    before: `${detail}. Split it by submitting {"task":{"areas":[…]}}, or tell the user what is left`,
  });
}

/** One area after another. */
export const research = (situation: Situation): Obligation[][] =>
  researchOf(situation.record).map((known, index) => [researched(situation, known, `research-${index + 1}`)]);
