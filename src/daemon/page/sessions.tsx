import { Hono } from "hono";
import { SessionList } from "../../../web/sessions/list.tsx";
import { SessionPage } from "../../../web/sessions/session.tsx";
import { TrailUnready } from "../../../web/sessions/row.tsx";
import type { Family } from "../../trail/answers.ts";
import { STATES } from "../../trail/facts.ts";
import { briefText } from "../../trail/handover/brief.ts";
import { placeOfWorktree } from "../../trail/place.ts";
import { nameOf } from "../../trail/render.ts";
import { saveHandoff } from "../trail/handoff.ts";
import { knownWorktrees } from "./projects.ts";
import { Recent } from "./recent.ts";
import { respond } from "./respond.tsx";
import { fromTrail } from "./trail.ts";
import { numberIn, type PageEnv } from "./visit.ts";

const AT_FIRST = 25, AT_MOST = 400;
const MAX_QUERY = 500;

/** A handoff reads the worktree, and a lineage weighs every session. */
const surroundings = new Recent<[string, Family]>();

export const sessionRoutes: Hono<PageEnv> = new Hono<PageEnv>()
  .get("/", async (c) => {
    const { visit } = c.var, query = c.req.query("q")?.trim().slice(0, MAX_QUERY) ?? "";
    const filter = {
      repo: c.req.query("repo") || undefined,
      state: STATES.find((state) => state === c.req.query("state")),
      days: numberIn(c, "days"),
      limit: Math.min(numberIn(c, "limit") ?? AT_FIRST, AT_MOST),
    };
    const found = await fromTrail(visit, async (trail, asking) => {
      if (!query) return await trail.ask(asking, "list", filter);
      return { sessions: (await trail.ask(asking, "search", query, filter)).sessions };
    });
    const repositories = new Set([
      ...(await knownWorktrees(visit)).map((worktree) => placeOfWorktree(worktree).repository),
      ..."answer" in found ? found.answer.sessions.flatMap(({ repository }) => repository ?? []) : [],
      ...filter.repo ? [filter.repo] : [],
    ]);
    const more = filter.limit < AT_MOST ? filter.limit * 2 : undefined;
    return respond(
      c,
      "Sessions",
      <SessionList query={query} filter={filter} found={found} repositories={[...repositories].sort()} more={more} />,
    );
  })
  .get("/:id", async (c) => {
    const { visit } = c.var;
    const found = await fromTrail(visit, async (trail, asking) => {
      const session = await trail.ask(asking, "find", c.req.param("id"), false);
      if (!session) return undefined;
      const when = { fresh: !visit.polling, basis: `${session.state} ${session.lastActivity}` };
      const [brief, family] = await surroundings.get(session.id, when, () =>
        Promise.all([
          saveHandoff(visit.services, session).then((handoff) => briefText(session, handoff)),
          trail.ask(asking, "lineage", session.id),
        ]));
      return { session, brief, family };
    });
    if (!("answer" in found)) {
      return respond(
        c,
        "Sessions",
        <>
          <h1>Session</h1>
          <TrailUnready why={found} />
        </>,
      );
    }
    return found.answer ? respond(c, nameOf(found.answer.session), <SessionPage {...found.answer} />) : c.notFound();
  });
