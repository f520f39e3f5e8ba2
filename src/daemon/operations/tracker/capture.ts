import * as z from "zod";
import { Refusal } from "../../../core/errors.ts";
import { count, oneLine, someOf } from "../../../core/text.ts";
import { tracksAnything } from "../../../git/tracker-files.ts";
import { headCommit, type Worktree } from "../../../git/worktree.ts";
import { redactAll } from "../../../secrets/redact.ts";
import { findDefined } from "../../../tracker/changes.ts";
import { columns, versionLine } from "../../../tracker/render.ts";
import { type CallContext, type Operation, operation } from "../../operation.ts";
import { subjectOf } from "../../tracker/goals.ts";
import { beats, pulseSwitch } from "../../tracker/pulse.ts";
import { boardOf, featureOn, nameSchema, trackedWorktree } from "./place.ts";

const goalInput = z.object({
  title: z.string().trim().min(1).max(200),
  criteria: z.array(z.string().trim().min(1).max(500)).max(30).default([]),
  feature: nameSchema.nullish(),
});

function capturing(context: CallContext): Worktree {
  const worktree = trackedWorktree(context);
  if (tracksAnything(worktree.root)) return worktree;
  throw new Refusal("This repository tracks nothing, so no work is recorded. `assay feature add` starts that.");
}

async function agreed(input: z.infer<typeof goalInput>, context: CallContext) {
  const definitions = await context.services.tracking.inTurn(capturing(context), (survey) => survey.definitions.load());
  const feature = input.feature
    ? findDefined(definitions.features, input.feature, "feature", definitions).key
    : undefined;
  return { ...redactAll(input), feature };
}

const goal = operation({
  name: "goal",
  callers: ["person", "main"],
  input: goalInput,
  async question(input, context) {
    const { title, criteria, feature } = await agreed(input, context);
    const head = `Assay: Is this the agreed goal${feature ? ` for ${feature}` : ""}? ${oneLine(title)}`;
    return [head, ...criteria.map((text, at) => `${at + 1}. ${oneLine(text)}`)].join("\n");
  },
  async run(input, context) {
    const { services: { tracking }, caller } = context, worktree = capturing(context);
    const terms = { ...await agreed(input, context), session: caller?.sessionId, base: await headCommit(worktree) };
    const data = await tracking.inTurn(worktree, (survey) => tracking.goals.set(survey, terms));
    const what = data.feature ? `the goal for ${data.feature}` : `the goal as ${data.id}`;
    const text = `Recorded ${what}. Each clean commit becomes a version, which only a person accepts.`;
    return { data, text };
  },
});

const goals = operation({
  name: "goals",
  callers: ["person", "main"],
  input: z.object({}),
  async run(_, context) {
    const { features, goalVersions, waiting } = await boardOf(context);
    const current = await context.services.tracking.goals.current(trackedWorktree(context)) ?? null;
    const versions = [...features.flatMap(({ versions }) => versions), ...goalVersions];
    const latest = versions.toSorted((one, other) => one.at.localeCompare(other.at)).slice(-50);
    const head = current ? `Goal here: ${oneLine(current.title)} (${subjectOf(current)})` : "No goal is set here.";
    const text = `${head}\n${columns(latest.map((version) => [version.subject, versionLine(version)]))}`.trimEnd();
    return { data: { current, versions, waiting }, text };
  },
});

const closeGoal = operation({
  name: "goal-close",
  callers: ["person"],
  input: z.object({}),
  run(_, context) {
    const { tracking } = context.services, worktree = trackedWorktree(context);
    return tracking.inTurn(worktree, async (survey) => {
      await tracking.goals.capture(survey);
      const data = await tracking.goals.current(worktree);
      if (!data) throw new Refusal("No goal is set here.");
      await tracking.goals.close(worktree);
      return { data, text: `Closed "${oneLine(data.title)}". Its versions stay, and later commits add none.` };
    });
  },
});

const pulse = operation({
  name: "pulse",
  callers: ["person", "main"],
  input: z.object({ switch: z.enum(["on", "off"]).optional(), feature: nameSchema.optional() }),
  question: ({ switch: to }) =>
    to &&
    (to === "on"
      ? "Assay: Keep a journal of this repository's sessions on this machine? It holds times and file names."
      : "Assay: Stop the journal of this repository's sessions, and delete it?"),
  async run({ switch: to, feature: name }, context) {
    const { services } = context, worktree = capturing(context), journal = beats(services, worktree);
    if (to) await pulseSwitch(services, worktree).put(["", to === "on"]);
    if (to === "off") await journal.remove((await journal.all()).keys());
    const on = await pulseSwitch(services, worktree).get() ?? false;
    if (!on) return { data: { on, sessions: [] }, text: "The journal is off. `assay pulse on` starts it." };
    const board = await boardOf(context), only = name && featureOn(board, name).key;
    const links = board.features.flatMap(({ key, files }) =>
      Object.values(files).flat().map((path) => ({ key, path }))
    );
    const owners = Map.groupBy(links, ({ path }) => path);
    const sessions = [...(await journal.all()).values()].map(({ feature, ...beat }) => {
      const touched = beat.paths.flatMap((path) => owners.get(path) ?? []).map(({ key }) => key);
      return { ...beat, features: [...new Set([...feature ? [feature] : [], ...touched])] };
    }).filter(({ features }) => !only || features.includes(only)).sort((one, other) => one.startedAt - other.startedAt);
    const rows = sessions.slice(-50).map(({ session, branch, startedAt, endedAt, paths, features }) => [
      new Date(startedAt).toISOString().slice(0, 16).replace("T", " "),
      `${Math.ceil((endedAt - startedAt) / 60_000)} min`,
      oneLine(session).slice(0, 8),
      oneLine(branch, 30),
      count(paths.length, "file"),
      someOf(features) || "no feature",
    ]);
    return { data: { on, sessions }, text: columns(rows) || "The journal is on. No session has an entry yet." };
  },
});

export const CAPTURE: Operation[] = [goal, goals, closeGoal, pulse];
