// The repository's pull request template, whose sections the model fills in.
import * as z from "zod";
import { UsageError } from "../../../core/errors.ts";
import { parseInput } from "../../../core/input.ts";
import { fenced, oneLine } from "../../../core/text.ts";
import type { ForgeKind } from "../../../forge/forge.ts";
import { readBlobs } from "../../../git/blobs.ts";
import { gitFields } from "../../../git/run.ts";
import { type Action, met, type Obligation, type Situation, unmet } from "../../obligations/obligation.ts";
import { paragraph } from "../../receipt/markdown.ts";
import { scrubberFor } from "../../receipt/scrub.ts";
import type { ChainRecord } from "../../record.ts";
import { entryKind } from "../entries.ts";

/** In the order in which each forge looks. */
const PLACES = {
  github: [".github/", "", "docs/"].map((folder) =>
    new RegExp(`^${RegExp.escape(folder)}pull_request_template(\\.md|\\.txt)?$`, "i")
  ),
  gitlab: [/^\.gitlab\/merge_request_templates\/default\.md$/i],
};
const LONGEST_TEMPLATE = 10_000, LONGEST_ANSWERS = 10_000;
/** A heading, unless it is inside one of the comments and code blocks that are matched first. */
const PARTS = /<!--[^]*?-->|^(```|~~~)[^]*?^\1|^#{1,6} +(.*\S).*/gm;

/** Empty if there is none to fill in. */
export const templates = entryKind<{ text: string }>("template");
const answers = entryKind<{ sections: Record<string, string> }>("described");

export async function readTemplate(root: string, tree: string, kind: ForgeKind): Promise<string | undefined> {
  const folders = [".", ".github/", "docs/", ".gitlab/merge_request_templates/"];
  const paths = await gitFields(root, ["ls-tree", "-z", "--name-only", tree, "--", ...folders]);
  const path = PLACES[kind].map((place) => paths.find((path) => place.test(path))).find(Boolean);
  const [text] = path ? await readBlobs(root, [`${tree}:${path}`]) : [];
  return text && text.length <= LONGEST_TEMPLATE ? text.replaceAll("\r\n", "\n").trim() : undefined;
}

const headingsOf = (template: string): string[] => [...template.matchAll(PARTS)].flatMap((part) => part[2] ?? []);

/** Each answer goes under its heading, as plain text. The rest stays: ticking a box is a person's statement. */
export function fillTemplate(template: string, sections: Record<string, string>): string {
  const open = new Map(Object.entries(sections));
  return template.replace(PARTS, (part, _, heading) => {
    const lines = open.get(heading)?.split("\n").filter((line) => line.trim()) ?? [];
    open.delete(heading);
    return lines.length > 0 ? `${[part, ...lines.map(paragraph)].join("\n\n")}\n` : part;
  });
}

/** What a new pull request says above its receipt. */
export const introductionOf = (record: ChainRecord): string =>
  fillTemplate(templates.last(record)?.text ?? "", answers.last(record)?.sections ?? {});

export function description({ record }: Situation): Obligation[] {
  const template = templates.last(record)?.text ?? "", headings = headingsOf(template), id = "description";
  if (headings.length === 0) return [];
  if (answers.last(record)) return [{ id, ...met("the repository's template is filled in") }];
  const takes: Action<unknown> = async (chain, _, submit) => {
    const { sections } = parseInput(z.object({ sections: z.record(z.string(), z.string()) }), submit, "the template");
    const unknown = Object.keys(sections).find((heading) => !headings.includes(heading));
    if (unknown !== undefined) {
      throw new UsageError(`"${oneLine(unknown, 80)}" is not one of the headings ${JSON.stringify(headings)}.`);
    }
    if (Object.values(sections).join("").length > LONGEST_ANSWERS) {
      throw new UsageError(`The sections have over ${LONGEST_ANSWERS} characters. Shorten them.`);
    }
    const { text } = scrubberFor(chain.place.root, chain.folder);
    const scrubbed = Object.entries(sections).map(([heading, answer]) => [heading, text(answer)]);
    await chain.append(answers.fact({ sections: Object.fromEntries(scrubbed) }));
  };
  const text =
    `Fill in the repository's pull request template. Call \`next\` with "submit":{"sections":{HEADING:"plain ` +
    `text"}} for those of ${JSON.stringify(headings)} that you can answer truthfully. Assay adds the receipt, so ` +
    `repeat no test results.\n${fenced(template, "markdown")}`;
  return [{ id, ...unmet("the repository's template is not filled in", { by: "model", text, takes }) }];
}
