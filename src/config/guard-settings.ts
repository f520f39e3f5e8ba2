import * as z from "zod";
import { setting, switchesOff, switchesOn } from "./setting.ts";

const guard = (initial: boolean, what: string) =>
  setting(z.boolean().describe(`The [guard](guards.md) against ${what}.`), initial, { loosens: switchesOff });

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
  "guards.secrets": guard(true, "leaked credentials"),
  "guards.lostWork": guard(true, "lost work"),
  "guards.skippedChecks": guard(true, "ways round hooks"),
  "guards.subagents": guard(true, "subagents' commands outside Bash"),
  "guards.siblingCheckout": guard(false, "writes into another checkout"),
  "guards.delivery": guard(true, "publishing unproven work"),
  "guards.teamRules": guard(true, "what `rules` name"),
  "guards.offIn": setting(
    z.array(z.string().startsWith("/", "Write a folder that starts with /")).describe(
      "The repositories that `assay off` has switched off.",
    ),
    [],
    { personal: true, loosens: (value) => value.length > 0 },
  ),
  "rules": setting(z.array(rule).max(500).describe("[Team rules](guards.md#team-rules) on commands and paths."), [], {
    combine: (own, value) => [...own, ...value],
  }),
  "subagentShell": setting(z.boolean().describe("Whether subagents may use Bash."), true, { loosens: switchesOn }),
  "undo.keepDays": setting(z.int().min(1).max(3650).describe("How long a [snapshot](lost-work.md) is kept."), 14, {
    loosens: (value, own) => value < own,
  }),
};
