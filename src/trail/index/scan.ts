import type { ClientFiles, TranscriptFile } from "../client.ts";
import { entriesOf, realFolder } from "../files.ts";

export interface FoundFile extends TranscriptFile {
  size: number;
  mtime: number;
}

function look(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.lstatSync(path);
  } catch {
    return undefined;
  }
}

/** A config directory, and its transcript folder with symlinks resolved. */
export interface Root {
  configDir: string;
  folder: string;
}

/** Accounts may share one transcript folder through a link. It then counts as the first one's. */
export function rootsOf(client: ClientFiles, configDirs: readonly string[]): Root[] {
  const roots = new Map<string, Root>();
  for (const configDir of configDirs) {
    const folder = realFolder(client.transcriptFolder(configDir));
    if (folder && !roots.has(folder)) roots.set(folder, { configDir, folder });
  }
  return [...roots.values()];
}

/** The transcripts at or below `path`. A link to a file is not followed: it could lead to credentials. */
export function* transcriptsAt(client: ClientFiles, root: Root, path: string): Generator<FoundFile> {
  const name = path.slice(root.folder.length + 1), ids = client.identify(name);
  if (ids) {
    const stat = look(path);
    if (stat?.isFile) yield { ...ids, path, configDir: root.configDir, size: stat.size, mtime: Number(stat.mtime) };
  } else if (client.mayHold(name)) {
    for (const entry of entriesOf(path)) yield* transcriptsAt(client, root, `${path}/${entry.name}`);
  }
}
