import type { Guard } from "../guard.ts";

/** A tree cannot tell who changed it while a builder was at work, so nobody else's shell writes there meanwhile. */
export const seatFilesGuard: Guard = {
  name: "seat-files",
  check({ tool }, { files }, { agent, isOthersWork }) {
    const written = tool === "Bash" && files.find(({ action, path }) => action !== "read" && isOthersWork?.(path));
    if (!written) return undefined;
    const reason = agent?.root
      ? `${written.path} is outside your worktree. Begin the command with \`cd\` to ${agent.root}.`
      : `${written.path} is in a worktree where a builder is at work. Wait until it has finished, and call \`next\`.`;
    return { verdict: "deny", reason };
  },
};
