import * as z from "zod";
import { journalOf, journalText, journalWithin } from "../../../chain/journal.ts";
import { Refusal } from "../../../core/errors.ts";
import { oneLine } from "../../../core/text.ts";
import { type Operation, operation } from "../../operation.ts";
import { chainOf } from "./find.ts";

const SHOWN_TO_MODEL = 40_000;

export const journal: Operation<{ chain?: string }> = operation({
  name: "journal",
  callers: ["person", "main"],
  input: z.object({ chain: z.string().trim().toLowerCase().optional() }),

  async run({ chain: id }, context) {
    const chain = id ? await context.services.chains.byId(id) : await chainOf(context);
    if (!chain) throw new Refusal(`There is no chain "${oneLine(id!)}". \`assay status\` shows this worktree's.`);
    const entries = journalOf(chain);
    const text = context.caller ? journalWithin(entries, SHOWN_TO_MODEL) : journalText(entries);
    return { data: { chain: chain.id, entries }, text: `Chain ${chain.id}, times in UTC\n${text}` };
  },
});
