import * as z from "zod";
import { STATES } from "../../trail/facts.ts";
import { type Operation, operation } from "../operation.ts";

const selector = z.string().trim().min(1).max(1000).optional();

const toolInput = z.object({
  action: z.enum(["list", "show", "search", "file", "lineage", "handoff", "takeover", "release", "label", "forget"]),
  session: z.string().optional().describe("Id prefix, branch, PR or title"),
  text: z.string().optional().describe("Query, path, label or reason"),
  repo: z.string().optional().describe("Only this folder's repository"),
  worktree: z.string().optional().describe('takeover: "new" or a folder'),
});

const commandInput = toolInput.extend({
  session: selector,
  to: selector,
  limit: z.int().min(1).default(20),
  days: z.number().positive().optional(),
  state: z.enum(STATES).optional(),
  live: z.boolean().optional(),
  limited: z.boolean().optional(),
  account: z.boolean().optional(),
  dryRun: z.boolean().optional(),
  /** Only say what the person is to be asked. */
  preview: z.boolean().optional(),
});

export type TrailInput = z.infer<typeof commandInput>;

/** A model may fill the fields that it has no use for with empty text. */
const fromTool = (input: z.infer<typeof toolInput>): TrailInput => ({
  ...input,
  session: input.session?.trim() || undefined,
  worktree: input.worktree || undefined,
  limit: 20,
});

const actions = () => import("../trail/actions.ts");

export const TRAIL_OPERATIONS: Operation[] = [
  operation({
    name: "trail",
    description: "Finds, traces and takes over Claude Code sessions on this machine. list: what runs or waits. " +
      "search: prompts and replies. file: who changed it.",
    input: toolInput,
    callers: ["main", "subagent"],
    question: async (input, context) => (await actions()).questionFor(fromTool(input), context),
    run: async (input, context) => (await actions()).act(fromTool(input), context),
  }),
  // The command line has more options than are worth their place in every model request.
  operation({
    name: "trail-command",
    input: commandInput,
    callers: ["person"],
    run: async (input, context) => (await actions()).act(input, context),
  }),
];
