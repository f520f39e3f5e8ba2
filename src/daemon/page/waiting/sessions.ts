import { nameOf, stateText } from "../../../trail/render.ts";
import { projectName } from "../projects.ts";
import type { Source, Waiting } from "./source.ts";

/** Sessions that show a question, Assay's own or the client's, and those that a usage limit has stopped. */
export const waitingSessions: Source = async (scene) => {
  const sessions = await scene.sessions, tickets = await scene.services.tickets.unanswered();
  return sessions.flatMap((session): Waiting[] => {
    const { id, state, waitingFor = "", worktree, cwd } = session, since = Date.parse(session.lastActivity);
    // No hook reports a "no", but a session that has done anything since has had its answer.
    const asked = tickets.findLast(({ caller, at }) => caller.sessionId === id && at >= since && state !== "idle");
    if (!asked && state !== "waiting" && state !== "stalled") return [];
    const about = { label: nameOf(session), href: `/sessions/${encodeURIComponent(id)}` };
    const common = { about, since, project: projectName(worktree ?? cwd ?? "/"), text: `It is ${stateText(session)}.` };
    if (state === "stalled") return [{ ...common, kind: "Blocked", hint: "Wait, or take it over in another session" }];
    const kind = !asked && waitingFor?.includes("question") ? "Question" : "Approval";
    return [{ ...common, kind, text: asked?.shown ?? common.text, hint: "Answer in Claude Code" }];
  });
};
