import { digest } from "../../core/digest.ts";
import type { ClientFiles, Reading, TranscriptFile } from "../client.ts";
import type { Card } from "../facts.ts";
import { Places } from "../place.ts";
import type { IndexDatabase } from "./database.ts";
import { readLines } from "./lines.ts";
import { removeContent, Writer } from "./writer.ts";

const BYTES_PER_COMMIT = 128 << 20;
const MARK_BYTES = 1024;

/** Tells a file that grew from one that was rewritten, without reading it all. */
function markAt(file: Deno.FsFile, inode: number | null, offset: number): string {
  const tail = new Uint8Array(Math.min(offset, MARK_BYTES));
  file.seekSync(offset - tail.length, Deno.SeekMode.Start);
  file.readSync(tail);
  return digest(`${inode} ${tail.toBase64()}`);
}

function open(path: string): Deno.FsFile | undefined {
  try {
    return Deno.openSync(path);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound || error instanceof Deno.errors.PermissionDenied) return undefined;
    throw error;
  }
}

function placed({ card, lastCwd }: Reading, places: Places): Card {
  if (!card.cwd) return card;
  const first = places.of(card.cwd), last = places.of(lastCwd ?? card.cwd);
  // A session may move on to another worktree. A mere `cd` out of the repository does not move it.
  const { repository, worktree } = last.repository === first.repository || !first.repository ? last : first;
  return repository ? Object.assign(card, { repository, worktree }) : card;
}

/** Reads what is new in each file. A file is indexed wholly or not at all, whenever this process ends. */
export function indexTranscripts(
  database: IndexDatabase,
  client: ClientFiles,
  files: readonly TranscriptFile[],
  onBytes: (count: number) => void = () => {},
): void {
  const places = new Places();
  let next = 0, uncommitted = 0;

  function indexOne(source: TranscriptFile): void {
    using file = open(source.path);
    if (!file) return;
    const { size, mtime, birthtime, ino } = file.statSync();
    const { path, configDir, session, agent = null } = source;
    const id = database.get<{ id: number }>("SELECT id FROM transcripts WHERE path = ?", path)?.id ?? database.run(
      "INSERT INTO transcripts (path, configDir, session, agent, born) VALUES (?, ?, ?, ?, ?)",
      ...[path, configDir, session, agent, Number(birthtime ?? mtime)],
    );
    let earlier = database.get<{ offset: number; mark: string; body: string }>(
      "SELECT offset, mark, body FROM readings WHERE transcript = ?",
      id,
    );
    if (earlier && earlier.mark !== markAt(file, ino, earlier.offset)) removeContent(database, id), earlier = undefined;

    const writer = new Writer(database, id, places);
    const reader = client.reader(source, writer, earlier && JSON.parse(earlier.body));
    const count = (bytes: number) => (uncommitted += bytes, onBytes(bytes));
    const offset = readLines(file, earlier?.offset ?? 0, (line) => reader.line(line), count);
    writer.flush();
    const card = JSON.stringify(placed(reader.reading, places));
    const reading = JSON.stringify(reader.reading);
    database.run("REPLACE INTO readings VALUES (?, ?, ?, ?)", id, offset, markAt(file, ino, offset), reading);
    database.run("UPDATE transcripts SET size = ?, mtime = ?, card = ? WHERE id = ?", size, Number(mtime), card, id);
  }

  while (next < files.length) {
    database.transaction(() => {
      for (uncommitted = 0; next < files.length && uncommitted < BYTES_PER_COMMIT;) indexOne(files[next++]);
    });
  }
}
