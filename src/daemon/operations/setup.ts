import * as z from "zod";
import { DEFAULTS } from "../../config/config.ts";
import { setKeys } from "../../config/edit.ts";
import { Refusal } from "../../core/errors.ts";
import { anyObject } from "../../core/input.ts";
import { bullets } from "../../core/text.ts";
import { findWorktree, type Worktree } from "../../git/worktree.ts";
import { redact } from "../../secrets/redact.ts";
import { type Draft, draft } from "../../setup/draft.ts";
import { propose, type Suggestion } from "../../setup/propose.ts";
import { survey } from "../../setup/survey.ts";
import { configMessages } from "../config-notices.ts";
import { type CallContext, type Operation, operation } from "../operation.ts";

const NOTHING = "The settings in force suit this repository, so there is nothing to add.";

function worktreeOf({ cwd }: CallContext): Worktree {
  const worktree = findWorktree(cwd);
  if (worktree) return worktree;
  throw new Refusal("This folder is in no git repository, and a project's config lives at the top of one.");
}

async function suggestionsFor(context: CallContext): Promise<Suggestion[]> {
  const worktree = worktreeOf(context), { config } = context.services.configs.for(worktree.root);
  const holdsNoSecret = (suggestion: Suggestion) => redact(JSON.stringify(suggestion)) === JSON.stringify(suggestion);
  return propose(await survey(worktree), config).filter(holdsNoSecret);
}

function settingsOf(suggestions: Suggestion[]): Record<string, unknown> {
  const groups = [...Map.groupBy(suggestions, ({ key }) => key)];
  return Object.fromEntries(
    groups.map(([key, all]) => [key, Array.isArray(DEFAULTS[key]) ? all.map(({ value }) => value) : all[0].value]),
  );
}

const look = operation({
  name: "setup",
  callers: ["person", "main"],
  input: z.unknown(),

  async run(_, context) {
    const suggestions = await suggestionsFor(context), settings = settingsOf(suggestions);
    const lines = suggestions.map(({ key, value, because }) => `${key}: ${JSON.stringify(value)}, since ${because}`);
    const next = context.caller ? "Nothing is written yet." : "`assay config propose --write` adds these.";
    const text = lines.length > 0 ? `For .assay/config.json:\n${bullets(lines, 100)}\n${next}` : NOTHING;
    return { data: { suggestions, settings }, text };
  },
});

async function drafted(settings: Record<string, unknown> | undefined, context: CallContext): Promise<Draft> {
  return draft(worktreeOf(context).root, settings ?? settingsOf(await suggestionsFor(context)));
}

const write = operation({
  name: "setup-write",
  callers: ["person", "main"],
  input: z.strictObject({ settings: anyObject.optional() }),

  async question({ settings }, context) {
    const { file, lines } = await drafted(settings, context);
    return lines.length > 0 ? [`Write these settings to ${file}?`, ...lines.map(redact)].join("\n") : undefined;
  },

  async run({ settings }, context) {
    const { file, values, lines } = await drafted(settings, context);
    if (lines.length === 0) return { data: { written: {} }, text: NOTHING };
    setKeys(file, values, 0o644);
    const notes = configMessages(context.services.configs.for(worktreeOf(context).root));
    const text = [`Wrote ${file}. Commit it to share it.`, redact(bullets(lines, 100)), ...notes].join("\n");
    return { data: { written: values }, text };
  },
});

export const SETUP_OPERATIONS: Operation[] = [look, write];
