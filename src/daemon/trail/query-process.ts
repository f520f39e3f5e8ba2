import { CLAUDE_FILES as client } from "../../claude/files.ts";
import { messageOf, UsageError } from "../../core/errors.ts";
import { jsonLines } from "../../core/json-lines.ts";
import { assayHome } from "../../core/paths.ts";
import { count } from "../../core/text.ts";
import { Answers } from "../../trail/answers.ts";
import { IndexDatabase, isDamage } from "../../trail/index/database.ts";
import { cutoffOf } from "../../trail/index/limits.ts";
import { type BulkIndexer, TranscriptIndex } from "../../trail/index/transcripts.ts";
import { Notes } from "../../trail/notes.ts";
import { Sessions } from "../../trail/sessions.ts";
import { log } from "../log.ts";
import { indexInBulk } from "./bulk.ts";
import { type Query, type QueryMessage, sendLine } from "./protocol.ts";

const send: (message: QueryMessage) => void = sendLine;

const inBulk: BulkIndexer = (files, total) => {
  const report = (done: number) =>
    send({ progress: { message: `Indexing ${count(files.length, "transcript")}`, done, total } });
  report(0);
  return indexInBulk(files, report);
};

/** `assay trail serve-queries`: answers the daemon from the index, so that no query holds up a hook call. */
export async function serveQueries(): Promise<void> {
  const home = assayHome();
  let open: ConstructorParameters<typeof Answers>[0] | undefined;

  async function answer({ method, args, asker, refresh, chains }: Query): Promise<unknown> {
    if (!open) {
      const notes = await Notes.open(home), index = new TranscriptIndex(IndexDatabase.open(home), client, home);
      open = { notes, index, client, sessions: new Sessions(index.catalog, notes, client) };
    }
    const forgotten = new Set((await open.notes.all("forgotten")).map(({ session }) => session));
    await open.index.refresh(refresh, forgotten, inBulk);
    const { configDirs, keepDays } = refresh;
    await open.sessions.update({ home: asker.home, configDirs, chains, forgotten, cutoff: cutoffOf(keepDays) });
    return await Reflect.apply(Answers.prototype[method], new Answers(open, asker), args);
  }

  for await (const query of jsonLines<Query>(Deno.stdin.readable)) {
    try {
      send({ result: await answer(query) });
    } catch (error) {
      if (error instanceof UsageError) {
        send({ error: error.message, usage: true });
        continue;
      }
      log(home, error);
      if (isDamage(error)) IndexDatabase.remove(home);
      // What is in memory may be out of step now. The daemon starts another process for the next query.
      send({ error: `The session index failed: ${messageOf(error)}. Try again.`, usage: false });
      break;
    }
  }
  Deno.exit(0);
}
