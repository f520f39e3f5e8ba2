import type { Chain } from "../../../chain/chain.ts";
import type { GradedFinding } from "../../../chain/review/facts.ts";
import type { Finding } from "../../../chain/review/findings.ts";
import { readBlobs } from "../../../git/blobs.ts";
import { giveWay } from "../../../core/turns.ts";
import { repositoryOf } from "../projects.ts";
import { type Excerpt, excerptOf } from "./excerpt.ts";

/** A finding of the review, or of another seat: those have no id and no fate. */
export type AnyFinding = GradedFinding & Partial<Finding> & { seats: string[] };

export interface ShownFinding {
  finding: AnyFinding;
  /** Absent if the quote is not from a file, or git no longer has that tree. */
  excerpt?: Excerpt;
}

/** A tree never changes, so each is cut out once. */
const excerpts = new WeakMap<object, Excerpt | undefined>();

export async function findingsOf(chain: Chain): Promise<ShownFinding[]> {
  const { review, crew, place: { root } } = chain;
  const others = crew.spawns.filter(({ sealed }) => sealed).flatMap(({ seat }) =>
    crew.work(seat.key)!.findings.map((filed) => ({ filed, finding: { ...filed, seats: [seat.name] } }))
  );
  const all = [...review.findings.map((finding) => ({ filed: finding as GradedFinding, finding })), ...others];
  const unread = all.flatMap(({ filed }) =>
    typeof filed.foundIn === "object" && !excerpts.has(filed)
      ? [{ filed, name: `${filed.foundIn.tree}:${filed.path}` }]
      : []
  );
  const names = [...new Set(unread.map(({ name }) => name))];
  const texts = await readBlobs(chain.hasWorktree ? root : repositoryOf(root) ?? root, names).catch(() => []);
  for (const { filed, name } of unread) {
    const text = texts[names.indexOf(name)];
    excerpts.set(filed, text === undefined ? undefined : excerptOf(text, filed));
    await giveWay();
  }
  return all.map(({ filed, finding }) => ({ finding, excerpt: excerpts.get(filed) }));
}
