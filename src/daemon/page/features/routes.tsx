import { type Context, Hono } from "hono";
import { BoardPage, NoBoard, ProjectChoice } from "../../../../web/features/board.tsx";
import { FeaturePage } from "../../../../web/features/feature.tsx";
import { GoalPage } from "../../../../web/features/versions.tsx";
import { projectName } from "../projects.ts";
import { respond } from "../respond.tsx";
import type { PageEnv } from "../visit.ts";
import { askAcceptance, takeAcceptance } from "./acceptance.tsx";
import { boardOf, chosenWorktree, trackedWorktrees } from "./boards.ts";
import { linksIn } from "./links.ts";

async function subjectPage(c: Context<PageEnv>): Promise<Response> {
  const { visit } = c.var, worktree = await chosenWorktree(visit, c.req.query("project"));
  if (!worktree) return c.notFound();
  const board = await boardOf(visit, worktree),
    links = linksIn(worktree),
    subject = c.req.param("subject")!.toLowerCase();
  const feature = board.features.find(({ key }) => key === subject);
  if (feature) return respond(c, feature.title, <FeaturePage board={board} feature={feature} links={links} />);
  const versions = board.goalVersions.filter((version) => version.subject === subject), latest = versions.at(-1);
  return latest ? respond(c, latest.goal.title, <GoalPage versions={versions} links={links} />) : c.notFound();
}

export const featureRoutes: Hono<PageEnv> = new Hono<PageEnv>()
  .get("/", async (c) => {
    const { visit } = c.var, worktree = await chosenWorktree(visit, c.req.query("project"));
    if (!worktree) return respond(c, "Features", <NoBoard />);
    const roots = [...new Set([...await trackedWorktrees(visit), worktree].map(({ root }) => root))].sort();
    return respond(
      c,
      "Features",
      <BoardPage
        board={await boardOf(visit, worktree)}
        project={projectName(worktree.root)}
        links={linksIn(worktree)}
        whole={c.req.query("all") !== undefined}
      >
        {roots.length > 1 && <ProjectChoice roots={roots} chosen={worktree.root} />}
      </BoardPage>,
    );
  })
  .get("/work/:subject{goal\\.[^/]+}", subjectPage)
  .get("/:subject", subjectPage)
  .get("/:subject/:action{accept|revoke}", (c) => askAcceptance(c))
  .post("/:subject/:action{accept|revoke}", takeAcceptance);
