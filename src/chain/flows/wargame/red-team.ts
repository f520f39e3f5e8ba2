import * as z from "zod";
import { oneLine } from "../../../core/text.ts";
import type { Persona } from "../../crew/persona.ts";
import { staffing } from "../../crew/staffing.ts";
import { met, type Obligation, type Situation } from "../../obligations/obligation.ts";
import type { ChainRecord } from "../../record.ts";
import { draftSections, sentBack } from "../stepwise/critic.ts";
import type { Drafted } from "../stepwise/facts.ts";
import { listed, paragraphs } from "../stepwise/words.ts";

const point = z.string().trim().min(1).max(1000);
const raidSchema = z.object({
  attacks: z.array(z.object({ attack: point, landed: z.boolean(), why: point })).min(1).max(20),
  questions: z.array(point).max(20),
});

type Raid = z.infer<typeof raidSchema>;

const raidsOn = (record: ChainRecord): Raid[] => record.crew.workOf<Raid>("red team").map(({ result }) => result);

const attacks = (raids: Raid[], landed: boolean): string[] =>
  raids.flatMap((raid) => raid.attacks).filter((one) => one.landed === landed).map(({ attack, why }) =>
    `${attack} ${why}`
  );

const objectionsOf = (raid: Raid): string[] => [
  ...attacks([raid], true),
  ...raid.questions.map((question) => `The executor would have to ask: ${question}`),
];

export function attacksText(record: ChainRecord): string {
  const raids = raidsOn(record);
  return paragraphs(
    listed("Attacks that the last draft withstood", attacks(raids.slice(-1), false)),
    listed("Objections to earlier drafts", raids.slice(0, -1).flatMap(objectionsOf)),
    listed("Objections that stand", raids.slice(-1).flatMap(objectionsOf)),
  );
}

export const redTeam: Persona<Raid> = {
  agent: "reviewer",
  result: raidSchema,

  brief(_, chain) {
    return [
      [
        "Your task",
        `A weaker model will carry out this plan in ${chain.place.root}, with nobody to ask. First attack it: read the ` +
        "code, and look for the input, state or order of events under which the plan is followed to the letter and " +
        "the work is still wrong. Then read it as that model would, and note each place where it would have to " +
        "guess: a change that is not spelled out, a fork without a sign, an unknown without a way to settle it.",
      ],
      [
        "How to report",
        'Call `report` with `result`: {"attacks":[{"attack","landed":true|false,"why"}],"questions":[text]}. Include ' +
        "the attacks that failed. One that landed, or any question, sends the plan back.",
      ],
      [
        "Objections to the last draft: check that each is resolved",
        listed("They were", raidsOn(chain).slice(-1).flatMap(objectionsOf)),
      ],
      ...draftSections(chain),
    ];
  },
};

export function raided(situation: Situation, { key: basis }: Drafted): Obligation {
  const id = "red-team", key = `red team ${basis}`, { record } = situation, raid = record.crew.work<Raid>(key)?.result;
  if (!raid) return { id, basis, ...staffing(situation, id, [{ key, name: "red team", role: "red team" }])! };
  const objections = objectionsOf(raid),
    rejections = raidsOn(record).filter((one) => objectionsOf(one).length > 0).length;
  return objections.length > 0
    ? sentBack(id, basis, rejections, objections)
    : { id, ...met(`it withstood every attack, such as: ${oneLine(raid.attacks[0].attack, 200)}`) };
}
