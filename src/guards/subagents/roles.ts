import { isWithin } from "../../core/paths.ts";
import type { Guard, GuardContext } from "../guard.ts";

/** The client saves a long tool result to a file, and tells the agent to read it there. */
function isSavedResult(path: string, { claudeConfigDir, sessionId }: GuardContext): boolean {
  return isWithin(path, `${claudeConfigDir}/projects`) && path.includes(`/${sessionId}/tool-results/`);
}

/** Assay's own agents get exactly their role's tools. A review's worth rests on it, so it has no switch. */
export const rolesGuard: Guard = {
  name: "reviewer",
  check({ tool }, { files }, context) {
    const { agent, worktree, cwd } = context;
    if (!agent?.tools) return undefined;
    if (!agent.tools.has(tool)) {
      const reason = `${agent.type} cannot use ${tool}. It has only ${[...agent.tools].join(", ")}. ` +
        "Report what should be changed or run.";
      return { verdict: "deny", reason };
    }
    const root = agent.root ?? worktree?.root ?? cwd;
    const outside = files.find(({ path }) => !isWithin(path, root) && !isSavedResult(path, context));
    return outside && {
      verdict: "deny",
      reason: `${outside.path} is outside the worktree under review. Read and search within ${root}.`,
    };
  },
};
