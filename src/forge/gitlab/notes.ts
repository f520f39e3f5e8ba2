import type { Api } from "../api.ts";
import { ForgeError, type Review, type Thread } from "../forge.ts";

export interface DiffRefs {
  base_sha: string;
  start_sha: string;
  head_sha: string;
}

interface Note {
  body: string;
  author: { username: string };
  system: boolean;
  resolvable: boolean;
  resolved?: boolean;
  position?: { head_sha: string; new_path: string; new_line: number | null; old_line: number | null } | null;
}

/** GitLab runs a line such as `/merge` or `/approve` as its author. After a space it is only text. */
export const inert = (text: string): string => text.replace(/^\//gm, " /");

/** GitLab's review is a batch of draft notes, which become visible together. */
export async function publishReview(
  api: Api,
  request: string,
  refs: DiffRefs | null | undefined,
  commit: string,
  { body, comments }: Review,
): Promise<void> {
  if (refs?.head_sha !== commit) throw new ForgeError("The merge request has new commits. Review it again.");
  const drafts = `${request}/draft_notes`;
  const notes = [
    { note: inert(body) },
    ...comments.map(({ path, oldPath = path, line, oldLine, body }) => ({
      note: inert(body),
      position: {
        ...refs,
        position_type: "text",
        new_path: path,
        old_path: oldPath,
        new_line: line,
        old_line: oldLine,
      },
    })),
  ];
  const discardOurs = async () => {
    const waiting = await api.list<{ id: number; note: string }>(drafts);
    const ours = waiting.filter((draft) => notes.some(({ note }) => note.trim() === draft.note.trim()));
    for (const { id } of ours) await api.send("DELETE", `${drafts}/${id}`);
    return waiting.length - ours.length;
  };
  if (await discardOurs() > 0) {
    throw new ForgeError("Your own pending comments would be published too. Submit or delete them on GitLab first.");
  }
  try {
    for (const note of notes) await api.send("POST", drafts, note);
  } catch (error) {
    await discardOurs().catch(() => {});
    throw error;
  }
  await api.send("POST", `${drafts}/bulk_publish`);
}

export async function unresolvedThreads(api: Api, request: string, commit: string): Promise<Thread[]> {
  const discussions = await api.list<{ id: string; notes: Note[] }>(`${request}/discussions`);
  return discussions.filter(({ notes }) => notes.some(({ resolvable, resolved }) => resolvable && !resolved))
    .map(({ id, notes, notes: [{ position }] }) => ({
      id,
      path: position?.new_path,
      line: position?.new_line ?? position?.old_line ?? undefined,
      // GitLab moves a position on to each new head, for as long as its line is there.
      outdated: !!position && position.head_sha !== commit,
      comments: notes.filter(({ system }) => !system).map(({ author, body }) => ({ author: author.username, body })),
    }));
}
