import { join, resolve } from "node:path";
import * as z from "zod";
import type { Chain } from "../../chain/chain.ts";
import { EXPORT_FOLDER, writeExport } from "../../chain/flows/stepwise/export.ts";
import { paceOf, paces } from "../../chain/flows/stepwise/facts.ts";
import { pathIn } from "../../chain/documents.ts";
import { reportOf, statusText, summaryText } from "../../chain/flows/stepwise/report.ts";
import { paceSchema } from "../../chain/flows/stepwise/schema.ts";
import { Refusal, UsageError } from "../../core/errors.ts";
import { realPath } from "../../core/files.ts";
import { oneLine } from "../../core/text.ts";
import { type CallContext, type Operation, operation } from "../operation.ts";
import { chainOf, folderOf, worktreeOf } from "./chain/find.ts";

const input = z.object({
  action: z.enum(["status", "summary", "export", "pace"]).default("status"),
  chain: z.string().trim().toLowerCase().max(40).optional(),
  folder: z.string().min(1).max(1000).optional(),
  pace: paceSchema.optional(),
});

type Input = z.infer<typeof input>;

const hasSteps = (chain: Chain | undefined): chain is Chain => ["stepwise", "wargame"].includes(chain?.plan.flow ?? "");

async function find({ chain: id }: Input, context: CallContext): Promise<Chain> {
  const { chains } = context.services;
  const named = id ? await chains.byId(id) : await chainOf(context).catch(() => undefined);
  // An audit or a review may have run since.
  const chain = id || hasSteps(named) ? named : await chains.current(worktreeOf(context), { asides: false });
  if (hasSteps(chain)) return chain;
  throw new Refusal(
    id
      ? `There is no stepwise chain or wargame "${oneLine(id)}". \`assay status\` shows this worktree's chain.`
      : "There is no stepwise chain or wargame here. In Claude Code, /assay:stepwise opens one.",
  );
}

/** A person may export anywhere; the model, only into the worktree. */
function exportFolder({ folder }: Input, context: CallContext): string {
  if (folder && !context.caller) return realPath(resolve(context.cwd, folder));
  const worktree = worktreeOf(context), { root } = worktree;
  return join(root, folder ? pathIn(root, folder, folderOf(worktree, context)) : pathIn(root, EXPORT_FOLDER));
}

export const stepwise: Operation<Input> = operation({
  name: "stepwise",
  callers: ["person", "main"],
  input,

  async question(input, context) {
    if (input.action !== "pace" || input.pace !== "through") return undefined;
    const chain = await find(input, context), title = oneLine(chain.plan.title, 100);
    return paceOf(chain) === "through" ? undefined : `Assay: Run the remaining steps of "${title}" without stopping?`;
  },

  async run(input, context) {
    const { chains } = context.services, chain = await find(input, context), { action, pace } = input;
    if (action === "pace") {
      if (!pace) throw new UsageError("Name the pace: step or through.");
      if (chain.ended) throw new Refusal(`Chain ${chain.id} has ended, so it has no pace.`);
      await chain.append(paces.fact({ pace }));
    }
    const report = reportOf(
      chain,
      await chains.isCheckedOut(chain) ? await chains.assess(chain) : chains.lastSeen(chain),
    );
    if (action === "summary") return { data: report, text: summaryText(report) };
    if (action !== "export") return { data: report, text: statusText(report) };
    const files = await writeExport(chain, report, exportFolder(input, context), chains);
    return { data: { chain: chain.id, files }, text: `Wrote ${files.join(" and ")}.` };
  },
});
