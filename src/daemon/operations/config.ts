import * as z from "zod";
import { Refusal } from "../../core/errors.ts";
import { findWorktree } from "../../git/worktree.ts";
import { redact } from "../../secrets/redact.ts";
import { configMessages } from "../config-notices.ts";
import { type Operation, operation } from "../operation.ts";

const listed = (values: object): string[] =>
  Object.entries(values).map(([key, value]) => redact(`${key} = ${JSON.stringify(value)}`));

const show = operation({
  name: "config",
  callers: ["person"],
  input: z.unknown(),

  run(_, { services, cwd }) {
    const loaded = services.configs.for(findWorktree(cwd)?.root), { config, problems, untrusted } = loaded;
    const text = [...listed(config), ...configMessages(loaded)].join("\n");
    return { data: { config, problems, untrusted: untrusted?.values ?? null }, text, failed: problems.length > 0 };
  },
});

const trust = operation({
  name: "config-trust",
  callers: ["person"],
  input: z.object({ reason: z.string().max(1000).default("no reason given") }),

  async run({ reason }, { services, cwd, channel }) {
    const worktree = findWorktree(cwd)?.root, { untrusted, problems } = services.configs.for(worktree);
    if (!untrusted) {
      throw new Refusal(problems.join("\n") || "This project's config loosens nothing that awaits your yes.");
    }
    const subject = `${untrusted.file}: ${listed(untrusted.values).join(", ")}`;
    await services.ledger.record({ action: "trust", subject, reason: redact(reason), channel, worktree });
    await services.configs.trust(untrusted);
    return { data: { trusted: untrusted.values }, text: `Trusted, until its settings change: ${subject}` };
  },
});

export const CONFIG_OPERATIONS: Operation[] = [show, trust];
