import type { Command } from "commander";
import { type OutputOptions, perform, print, reportingCommand } from "../output.ts";

export function addSecretCommands(program: Command): void {
  reportingCommand(program, "scan [paths...]", "look for credentials in files; exits 1 if it finds any")
    .option("--staged", "check only what the staged changes add")
    .action(async (paths: string[], options: OutputOptions & { staged?: boolean }) => {
      const { runScan } = await import("../scan.ts");
      print(await runScan(paths, options.staged), options);
    });

  reportingCommand(program, "allow <fingerprint>", "allow one finding that is not a live credential")
    .option("--reason <text>", "why, for the ledger")
    .action((fingerprint: string, options: OutputOptions & { reason?: string }) =>
      perform("allow", { fingerprint, reason: options.reason }, options)
    );
}
