// `assay scan` runs in its own process: a git hook needs no daemon, and a large tree holds up no session.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../core/errors.ts";
import { assayHome } from "../core/paths.ts";
import { count, printable } from "../core/text.ts";
import type { Outcome } from "../daemon/operation.ts";
import { scanPaths, scanStaged } from "../guards/secrets/scan.ts";
import { ALLOWED_SECRET, describeLeak } from "../secrets/leak.ts";
import { Grants } from "../store/grants.ts";

async function readGrants(): Promise<Grants> {
  try {
    if (!existsSync(join(assayHome(), "assay.db"))) return new Grants();
    await using store = (await import("../store/store.ts")).readStore(assayHome());
    return await new Grants(store).load();
  } catch (error) {
    console.error(printable(`Findings that were allowed are listed too. ${messageOf(error)}`));
    return new Grants();
  }
}

export async function runScan(paths: string[], staged = false): Promise<Outcome> {
  const cwd = Deno.cwd();
  const { leaks, read, skipped } =
    await (staged ? scanStaged(cwd, paths) : scanPaths(cwd, paths.length ? paths : ["."]));
  const grants = leaks.length > 0 ? await readGrants() : new Grants();
  const findings = leaks.filter(({ fingerprint }) => !grants.has(ALLOWED_SECRET, fingerprint));
  const allowed = leaks.length - findings.length;
  const lines = [
    ...findings.map(describeLeak),
    ...skipped.map(({ path, reason }) => `${path}: not read: ${reason}`),
    `Found ${findings.length ? count(findings.length, "credential") : "no credentials"} ` +
    `in ${read ? count(read.files, "text file") : "the staged changes"}${
      allowed ? `, besides ${allowed} allowed` : ""
    }.`,
  ];
  if (findings.length > 0) {
    lines.push("Move each to the environment or an ignored file. If one is harmless: assay allow <fingerprint>");
  }
  return {
    data: { findings, allowed, skipped, ...read },
    text: lines.join("\n"),
    failed: findings.length + skipped.length > 0,
  };
}
