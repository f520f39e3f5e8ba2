/** How the client spells a tool of the `assay` server in the `assay` plugin. */
export const TOOL_PREFIX = "mcp__plugin_assay_assay__";

export const REVIEWER_AGENT = "assay:reviewer";

/** The client resolves an agent's name loosely, so any spelling that it would take counts. */
export const namesReviewer = (type: unknown): boolean =>
  String(type).toLowerCase().replace(/[\s_-]/g, "") === REVIEWER_AGENT;

/** All that a reviewer may call. The last is how a background agent hands its answer back. */
export const REVIEWER_TOOLS: ReadonlySet<string> = new Set([
  "Read",
  "Grep",
  "Glob",
  `${TOOL_PREFIX}report`,
  "SubagentHandback",
]);
