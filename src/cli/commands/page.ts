import type { Command } from "commander";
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
    .action((folder, options) => perform("export", { folder }, options));
}
