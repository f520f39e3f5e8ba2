import { messageOf } from "../core/errors.ts";
import { connectForge } from "../forge/connect.ts";
import { repositoryOf } from "../forge/remotes.ts";
import { defaultRemote } from "../git/notes.ts";
import { type Check, ok, warn } from "./check.ts";

const PATIENCE_MS = 15_000;

/** Asks the forge of this repository's remote who is logged in, the way that autopilot would. */
export async function checkLogin(root: string, env: Record<string, string>): Promise<Check> {
  const remote = await defaultRemote(root, "push");
  const repository = remote ? await repositoryOf(root, remote, "push").catch(() => undefined) : undefined;
  if (!repository) return ok("forge", "This repository has no remote on GitHub or GitLab, so no login is needed.");
  const { host, kind } = repository, program = kind === "github" ? "gh" : "glab";
  try {
    const user = await connectForge(repository, { env, signal: AbortSignal.timeout(PATIENCE_MS) }).user();
    return ok("forge", `${program} is logged in to ${host} as ${user}.`);
  } catch (error) {
    const remedy = `Only pull requests need it. \`${program} auth status --hostname ${host}\` says more.`;
    return warn("forge", messageOf(error), remedy);
  }
}
