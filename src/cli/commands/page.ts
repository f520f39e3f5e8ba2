import type { Command } from "commander";
import { printable } from "../../core/text.ts";
import { tryFetchNotes } from "../../git/notes.ts";
import { findWorktree } from "../../git/worktree.ts";
import { ask, examples, perform, print, reportingCommand } from "../output.ts";

function openInBrowser(url: string): void {
  const browser = Deno.env.get("BROWSER") || (Deno.build.os === "darwin" ? "open" : "xdg-open");
  try {
    new Deno.Command(browser, { args: [url], stdin: "null", stdout: "null", stderr: "null", detached: true }).spawn()
      .unref();
  } catch {
    console.error(`\`${browser}\` could not be started, so open the link yourself. BROWSER names another program.`);
  }
}

export function addPageCommands(program: Command): void {
  const open = reportingCommand(program, "open [page]", "open Assay's page in the browser; --json only prints the link")
    .action(async (page, options) => {
      const outcome = await ask("open", { page });
      print(outcome, options);
      if (!options.json) openInBrowser((outcome.data as { url: string }).url);
    });
  examples(open, "assay open", "assay open gates");

  reportingCommand(program, "export <folder>", "write the feature board and the receipts as a static site")
    .option("--no-fetch", "use only the receipts that are here")
    .action(async (folder, options) => {
      // Git runs in this process, where the person's credentials are.
      const root = findWorktree(Deno.cwd())?.root, warning = root && options.fetch && await tryFetchNotes(root);
      if (warning) console.error("%s", printable(warning));
      await perform("export", { folder }, options);
    });
}
