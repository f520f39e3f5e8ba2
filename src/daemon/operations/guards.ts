import * as z from "zod";
import { OFF_HERE } from "../../config/off-here.ts";
import { count, oneLine } from "../../core/text.ts";
import { findWorktree } from "../../git/worktree.ts";
import type { Effects } from "../../guards/effects/effects.ts";
import { type Decision, listDecisions, MAX_DECISIONS } from "../../guards/history/decisions.ts";
import { guardNamed, type Judgement, verdictOf } from "../../guards/pipeline.ts";
import { redact } from "../../secrets/redact.ts";
import { type Operation, operation, type Outcome } from "../operation.ts";

const MAX_EFFECTS_SHOWN = 20;
const ALWAYS_ON = "Its own files, the tracker's files, its agents' limits and saved browser logins stay guarded, " +
  "until `assay uninstall`.";
const ONLY_GUARDS = "An open chain still holds its turns. `assay off` in its repository ends that too.";
const NO_OBJECTION = { verdict: "pass", reason: "No guard objects, so your own permissions decide." };

function describeEffects({ invocations, files }: Effects): string[] {
  const lines = [
    ...invocations.map(({ program, args }) => ["run", program, ...args.map(({ text }) => text)].join(" ")),
    ...files.map(({ action, path, bulk }) => `${action} ${bulk ? "files below " : ""}${path}`),
  ];
  const shown = lines.slice(0, MAX_EFFECTS_SHOWN).map((line) => oneLine(redact(line), 160));
  return lines.length > shown.length ? [...shown, count(lines.length - shown.length, "more thing")] : shown;
}

export function explanation({ effects, objections }: Judgement): Outcome {
  const { verdict, reason } = verdictOf(objections) ?? NO_OBJECTION, would = describeEffects(effects);
  const lines = [`${verdict}: ${reason}`, ...would.length ? ["It would:"] : [], ...would.map((line) => `  ${line}`)];
  return {
    data: { verdict, reason, guards: objections.map(({ guard }) => guard), effects: would },
    text: lines.join("\n"),
    failed: verdict !== "pass",
  };
}

const explain = operation({
  name: "explain",
  input: z.object({ command: z.string() }),
  callers: ["person"],
  run: ({ command }, context) => context.services.guarding.examine(command, context, context.env).then(explanation),
});

function describeDecision({ at, verdict, guard, tool, subject, reason }: Decision): string {
  return `${new Date(at).toLocaleString("sv")}  ${verdict.padEnd(4)}  ${guard}  ${tool} ${subject}\n    ${reason}`;
}

const log = operation({
  name: "log",
  input: z.object({ limit: z.coerce.number().int().min(1).max(MAX_DECISIONS), guard: z.string().optional() }),
  callers: ["person"],
  async run({ limit, guard }, { services }) {
    const decisions = await listDecisions(services.store, limit, guard && (guardNamed(guard)?.name ?? guard));
    const none = guard ? `No guard named "${guard}" has stopped a call.` : "No call has been stopped.";
    return { data: { decisions }, text: decisions.map(describeDecision).join("\n") || none };
  },
});

export function switchedHere(repository: string, on: boolean): Outcome {
  const text = on ? `Switched Assay on in ${repository}.` : [
    `Switched Assay off in ${repository}. \`assay on\` there undoes it, and other projects are as they were.`,
    "It holds no turn there, asks nothing and adds no text. An open chain waits, and the trail still lists sessions.",
    ALWAYS_ON,
  ].join("\n");
  return { data: { on, repository }, text };
}

const switching = (name: "on" | "off") =>
  operation({
    name,
    input: z.object({
      guard: z.string().optional(),
      everywhere: z.boolean().optional(),
      reason: z.string().max(1000).default(""),
    }),
    callers: ["person"],
    async run({ guard, everywhere, reason }, { services, cwd }) {
      const on = name === "on", { switches } = services.guarding, folder = findWorktree(cwd)?.root ?? cwd;
      if (guard === undefined && !everywhere && (!on || services.configs.for(folder).offHere)) {
        return switchedHere(await switches.turnIn(folder, on, reason), on);
      }
      const meant = await switches.turn(on, guard, reason, everywhere);
      const { config, offHere } = services.configs.for(folder);
      const guards = meant.map(({ name }) => name);
      const overridden = meant.filter(({ key }) => config[key] !== on).map(({ name }) => name);
      const text = [
        `Switched ${name}: ${guards.join(", ")}.${on ? "" : ` \`assay on${guard ? ` ${guards[0]}` : ""}\` undoes it.`}`,
        ...on || guard ? [] : [ONLY_GUARDS, ALWAYS_ON],
        ...offHere
          ? [OFF_HERE]
          : overridden.map((name) => `This project's .assay/config.json keeps ${name} ${on ? "off" : "on"} here.`),
      ].join("\n");
      return { data: { on, guards, overridden }, text };
    },
  });

export const GUARD_OPERATIONS: Operation[] = [explain, log, switching("off"), switching("on")];
