import { setPriority } from "node:os";
import { CLAUDE_FILES } from "../../claude/files.ts";
import { jsonLines } from "../../core/json-lines.ts";
import { assayHome } from "../../core/paths.ts";
import { selfCommand } from "../../core/self.ts";
import type { TranscriptFile } from "../../trail/client.ts";
import { IndexDatabase } from "../../trail/index/database.ts";
import { indexTranscripts } from "../../trail/index/indexer.ts";
import { sendLine } from "./protocol.ts";

const LOWEST_PRIORITY = 19;
const REPORT_EVERY_MS = 100;

/** `assay trail index-files`: indexes the files named on standard input, and prints how many bytes are done. */
export async function runBulkIndexer(): Promise<void> {
  const files: TranscriptFile[] = await new Response(Deno.stdin.readable).json();
  setPriority(LOWEST_PRIORITY);
  const database = IndexDatabase.open(assayHome()), parent = Deno.ppid;
  let done = 0, reportedAt = 0;
  indexTranscripts(database, CLAUDE_FILES, files, (bytes) => {
    done += bytes;
    if (performance.now() - reportedAt < REPORT_EVERY_MS) return;
    // Nobody waits for the result any more. What was committed is kept.
    if (Deno.ppid !== parent) Deno.exit(1);
    reportedAt = performance.now();
    sendLine(done);
  });
  database.close();
}

export async function indexInBulk(files: TranscriptFile[], onBytes: (done: number) => void): Promise<void> {
  const options = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
  const child = selfCommand(["trail", "index-files"], options, ["--max-semi-space-size=8"]).spawn();
  const complaint = new Response(child.stderr).text();
  // If it dies before it has read this, its exit code tells the story.
  await new Blob([JSON.stringify(files)]).stream().pipeTo(child.stdin).catch(() => {});
  for await (const done of jsonLines<number>(child.stdout)) onBytes(done);
  if (!(await child.status).success) throw new Error((await complaint).trim() || "the indexer was ended");
}
