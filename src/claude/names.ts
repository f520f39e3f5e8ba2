/** How the client spells a tool of the `assay` server in the `assay` plugin. */
export const TOOL_PREFIX = "mcp__plugin_assay_assay__";

export const REVIEWER_AGENT = "assay:reviewer";

/** Which of Assay's agents a name means. The client resolves names loosely, so any spelling that it takes counts. */
export function agentKindOf(type: unknown): "reviewer" | "builder" | undefined {
  const name = String(type).toLowerCase().replace(/[\s_-]/g, "");
  return name === REVIEWER_AGENT ? "reviewer" : name === "assay:builder" ? "builder" : undefined;
}

/** All that a reviewer may call. The last is how a background agent hands its answer back. */
export const REVIEWER_TOOLS: ReadonlySet<string> = new Set([
  "Read",
  "Grep",
  "Glob",
  `${TOOL_PREFIX}report`,
  "SubagentHandback",
]);
