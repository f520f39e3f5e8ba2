import { relative, resolve } from "node:path";
import * as z from "zod";
import { Refusal } from "../../../core/errors.ts";
import { bullets, fenced, oneLine } from "../../../core/text.ts";
import type { Chain } from "../../chain.ts";
import { gradeClaims, isSupported } from "../../crew/citations.ts";
import type { Persona, Section } from "../../crew/persona.ts";
import { commandsOf, showCommand } from "../../plan.ts";
import { Quotable } from "../../review/grading.ts";
import { barOf, charterOf, fingerprint } from "./charter.ts";

const critiqueSchema = z.object({
  items: z.array(z.object({
    criterion: z.number().int(),
    met: z.boolean(),
    claim: z.string().trim().min(1).max(1000),
    path: z.string().trim().max(1000).default(""),
    quote: z.string().max(2000).default(""),
  })).max(30),
  gap: z.object({ criterion: z.number().int(), change: z.string().trim().min(1).max(2000) }).nullish(),
  upholds: z.boolean().optional(),
});

export type Critique = z.infer<typeof critiqueSchema>;

/** The tree that a critic judges, and the keys of the critiques that it is shown. */
export interface Sitting {
  tree: string;
  after: string[];
}

const PICTURE = /\.(png|jpe?g|gif|webp|pdf)$/i;

const TASKS = [
  "Judge the artifact against the bar, item by item. Read the artifact itself. When in doubt, an item is not met.",
  "Judge the artifact against the bar yourself, item by item. Only then read the first critique below, and try to " +
  'refute it. Add "upholds" to your result: true only if you would ask for the same next change, or for none.',
  "Two critics disagree. Read the artifact, test each one's claims against it, and rule on every item of the bar. " +
  "Do not split the difference: your result is the only one that counts.",
];

const HOW_TO_REPORT = `Call \`report\` with \`result\`: {"items":[{"criterion","met","claim","path","quote"}],\
"gap":{"criterion","change"}}.

- Give one item for each number of the bar. \`claim\` says what you saw.
- \`quote\` is text copied from the file at \`path\`, or from a log below. For a picture or PDF, \`path\` is enough. An item \
that is not met may quote a reference or the bar instead. Assay refuses a report whose evidence is not there.
- \`gap\` is the unmet item that matters most, and the one change that would close it. Leave it out if all are met.`;

export function describeCritique({ items, gap }: Critique): string {
  const lines = items.map(({ criterion, met, claim, path, quote }) =>
    `${criterion}. ${met ? "Met" : "Not met"}: ${oneLine(claim)} (${oneLine(`${path} ${quote && `"${quote}"`}`, 200)})`
  );
  return [...lines, ...gap ? [`Next change, for item ${gap.criterion}: ${oneLine(gap.change)}`] : []].join("\n");
}

/** What the pinned commands printed on this tree. */
function logsOn(chain: Chain, tree: string): { command: string; tail: string }[] {
  return commandsOf(chain.plan).flatMap((command) => {
    const tail = chain.runsOf(command, "worktree", tree).at(-1)?.result?.tail.slice(-2000);
    return tail?.trim() ? [{ command, tail }] : [];
  }).slice(0, 12);
}

function shapeFaults({ items, gap, upholds }: Critique, numbers: number[], isSecond: boolean): (string | false)[] {
  const failed = items.filter(({ met }) => !met).map(({ criterion }) => criterion);
  const whole = items.length === numbers.length && numbers.every((n) => items.some(({ criterion }) => criterion === n));
  return [
    !whole && `Give exactly one item for each of: ${numbers.join(", ")}.`,
    (gap ? !failed.includes(gap.criterion) : failed.length > 0) &&
    "`gap` names an item that is not met, and is left out only if all are.",
    isSecond && upholds === undefined && "Say in `upholds` whether the first critique holds.",
  ];
}

async function evidenceFaults(chain: Chain, tree: string, { items }: Critique): Promise<(string | false)[]> {
  const { root } = chain.place, references = Object.keys(charterOf(chain).references);
  const logs = logsOn(chain, tree).map(({ tail }) => tail), bar = barOf(chain.plan).map(({ text }) => text);
  const frozen = await Promise.all(references.map((path) => Deno.readTextFile(resolve(root, path)).catch(() => "")));
  return (await gradeClaims(chain, tree, items)).map((item) => {
    const { criterion, met, path, quote } = item;
    const inFile = (isSupported(item) || PICTURE.test(path) && fingerprint(root, path)) &&
      !(met && references.includes(relative(root, resolve(root, path))));
    const texts = met ? logs : [...logs, ...bar, ...frozen];
    if (inFile || texts.some((text) => new Quotable(text).find({ quote }))) return false;
    return `Item ${criterion} has no evidence: "${oneLine(quote, 80)}" is not in the artifact at "${oneLine(path)}".`;
  });
}

/** One persona for all three seats. It is told nothing by the author, and nothing of earlier rounds. */
export const critic: Persona<Critique, Sitting> = {
  agent: "reviewer",
  result: critiqueSchema,

  brief({ about }, chain) {
    const { tree, after } = about!, { artifact, references } = charterOf(chain);
    return [
      ["Your task", TASKS[after.length]],
      ["How to report", HOW_TO_REPORT],
      ["Goal", oneLine(chain.plan.title)],
      ["The bar", barOf(chain.plan).map(({ number, text }) => `${number}. ${oneLine(text)}`).join("\n")],
      ["The artifact", `In ${chain.place.root}:\n${bullets(artifact.map((glob) => oneLine(glob)))}`],
      ["References to compare it with", bullets(Object.keys(references).map((path) => oneLine(path)))],
      ...logsOn(chain, tree).map(({ command, tail }): Section => [`Log of ${showCommand(command)}`, fenced(tail)]),
      ...after.map((key, index): Section => [
        `Critique ${index + 1}`,
        describeCritique(chain.crew.work<Critique>(key)!.result),
      ]),
    ];
  },

  async examine({ tree, result }, { about }, chain) {
    if (tree !== about!.tree) throw new Refusal("The worktree changed while you read it. End your turn.");
    const faults = [
      ...shapeFaults(result, barOf(chain.plan).map(({ number }) => number), about!.after.length === 1),
      ...await evidenceFaults(chain, tree, result),
    ].filter(Boolean);
    if (faults.length > 0) throw new Refusal(`Nothing was filed. Correct this and report again:\n${faults.join("\n")}`);
  },
};
