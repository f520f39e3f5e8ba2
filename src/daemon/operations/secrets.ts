import * as z from "zod";
import { findWorktree } from "../../git/worktree.ts";
import { ALLOWED_SECRET, FINGERPRINT } from "../../secrets/leak.ts";
import { redact } from "../../secrets/redact.ts";
import { type Operation, operation } from "../operation.ts";

const allow = operation({
  name: "allow",
  callers: ["person"],
  input: z.object({
    fingerprint: z.string().trim().toLowerCase()
      .regex(FINGERPRINT, "Give the 12 hex digits that follow the word `fingerprint` in the refusal or the scan."),
    reason: z.string().max(2000).default(""),
  }),
  async run({ fingerprint, reason }, { services, cwd, channel }) {
    await services.grants.add(ALLOWED_SECRET, fingerprint);
    await services.ledger.record({
      action: "allow",
      subject: `secret ${fingerprint}`,
      reason: redact(reason),
      channel,
      worktree: findWorktree(cwd)?.root,
    });
    return { data: { fingerprint }, text: `Allowed ${fingerprint}: that value may now be in that file.` };
  },
});

export const SECRET_OPERATIONS: Operation[] = [allow];
