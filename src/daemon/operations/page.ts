import * as z from "zod";
import { UsageError } from "../../core/errors.ts";
import { tracksAnything } from "../../git/tracker-files.ts";
import { findWorktree } from "../../git/worktree.ts";
import { type Operation, operation } from "../operation.ts";
import { pageLink, sectionOf, SECTIONS } from "../page/link.ts";
import { CODE_MINUTES, issueCode } from "../page/sign-in.ts";

const open = operation({
  name: "open",
  callers: ["person"],
  input: z.object({ page: z.string().trim().max(2000).default("/") }),
  run({ page }, { services, cwd, env }) {
    // Of a link only the path counts, so one from an earlier daemon works, and a code goes to no other host.
    const wanted = URL.parse(page, "http://127.0.0.1/");
    if (wanted?.protocol !== "http:" || !(sectionOf(wanted.pathname) in SECTIONS)) {
      throw new UsageError(`There is no such page. Give a link, or one of: ${Object.keys(SECTIONS).join(", ")}.`);
    }
    // The page keeps none of the person's credentials, so the team's records are fetched now.
    const worktree = findWorktree(cwd);
    if (worktree) services.later(() => services.tracking.catchUp(worktree, env));
    // A large board is slow to read the first time, and the browser takes a while to start.
    if (worktree && tracksAnything(worktree.root)) services.later(() => services.tracking.board(worktree));
    const url = new URL(pageLink(services.home, wanted.pathname + wanted.search));
    const kept = Object.entries(env).filter(([name]) => name === "HOME" || name === "CLAUDE_CONFIG_DIR");
    url.searchParams.set("code", issueCode({ cwd, env: Object.fromEntries(kept) }));
    return {
      data: { url: url.href },
      text: `${url.href}\nThis link signs one browser in, within ${CODE_MINUTES} minutes.`,
    };
  },
});

const exporting = operation({
  name: "export",
  callers: ["person"],
  input: z.object({ folder: z.string().min(1) }),
  run: async ({ folder }, context) => (await import("../page/export.ts")).exportSite(folder, context),
});

export const PAGE_OPERATIONS: Operation[] = [open, exporting];
