import * as z from "zod";
import { setting, switchesOff, switchesOn } from "./setting.ts";

const guard = (initial: boolean) => setting(z.boolean(), initial, { loosens: switchesOff });

const text = (what: string) => z.string({ error: `It must be ${what}` }).trim().min(1, `It must be ${what}`).max(1000);

const rule = z.strictObject({
  command: text('a command pattern, such as "terraform apply"').optional(),
  path: text('a glob, such as "db/migrations/**"').optional(),
  /** A path rule covers reading too. */
  reads: z.boolean().optional(),
  verdict: z.enum(["ask", "deny"], { error: 'It must be "ask" or "deny"' }),
  message: text("a sentence that says why, and what to do instead"),
}).refine(({ command, path }) => !command !== !path, 'A rule needs either "command" or "path", not both')
  .refine(
    ({ command = "" }) => !/^(\^|\/.*\/$|Bash\()|\\[sbwd]|\s(&&|\|\|?|;)\s/.test(command),
    'Its "command" must be one program and its words, with * as the only wildcard: no regular expression, pipe or list',
  );

export type Rule = z.infer<typeof rule>;

export const GUARD_SETTINGS = {
  "guards.secrets": guard(true),
  "guards.lostWork": guard(true),
  "guards.skippedChecks": guard(true),
  "guards.subagents": guard(true),
  "guards.siblingCheckout": guard(false),
  "guards.delivery": guard(true),
  "guards.teamRules": guard(true),
  "rules": setting(z.array(rule).max(500), [], { combine: (own, value) => [...own, ...value] }),
  "subagentShell": setting(z.boolean(), true, { loosens: switchesOn }),
  "undo.keepDays": setting(z.int().min(1).max(3650), 14, { loosens: (value, own) => value < own }),
};
