import { matchesAny } from "../../../core/globs.ts";
import { someOf } from "../../../core/text.ts";
import { changedFiles } from "../../../git/diff.ts";
import { gitFields } from "../../../git/run.ts";
import type { Chain } from "../../chain.ts";
import {
  type Action,
  awaiting,
  callDecide,
  met,
  type Obligation,
  type Situation,
  unmet,
} from "../../obligations/obligation.ts";
import type { ChainRecord } from "../../record.ts";
import type { Edit } from "../definition.ts";
import { entryKind } from "../entries.ts";
import { charterOf, fingerprint } from "./charter.ts";

const looks = entryKind<{ tree: string; code: boolean; fault?: string; remedy?: string }>("scope");

const PROSE_OR_PICTURE =
  /(?<!(CMakeLists|requirements[^/]*|constraints))\.txt$|\.(md|rst|adoc|tex|png|jpe?g|gif|webp|pdf)$/i;

const OR_AMEND = "If the charter is wrong, amend the `plan`, which the user has to approve.";

export function refuseEdit(record: ChainRecord, { path }: Edit): string | undefined {
  const { artifact, references } = charterOf(record);
  // A finished gauntlet does not lock the project. Its next look sees the edit.
  if (record.concluded || record.decided("waive").some(({ target }) => target === "scope")) return undefined;
  if (Object.hasOwn(references, path)) return `${path} is part of the frozen bar. ${OR_AMEND}`;
  if (!matchesAny(artifact)(path)) return `${path} is not part of the artifact (${someOf(artifact)}). ${OR_AMEND}`;
  if (record.crew.working.length > 0) {
    return `a critic is reading the artifact. Call \`next\` once it has finished, or ${callDecide("abandon")}.`;
  }
}

async function faultIn(chain: Chain, tree: string, bystanders: string[]): Promise<[string, string] | undefined> {
  const { artifact, references } = charterOf(chain), { root } = chain.place, inArtifact = matchesAny(artifact);
  const moved = Object.keys(references).filter((path) => fingerprint(root, path) !== references[path]);
  if (moved.length > 0) return [`the frozen bar was changed: ${someOf(moved)}`, "Restore it"];
  const changed = await changedFiles(root, (chain.found ?? chain.opened.base).tree, tree);
  const strays = changed.map(({ path }) => path).filter((path) =>
    !inArtifact(path) && !Object.hasOwn(references, path)
  );
  if (strays.length > 0) return [`changed outside the artifact: ${someOf(strays, 10)}`, "Undo that"];
  if ((await gitFields(root, ["ls-tree", "-r", "-z", "--name-only", tree])).some(inArtifact)) return undefined;
  const unseen = bystanders.filter(inArtifact);
  return unseen.length > 0
    ? [`git does not track ${someOf(unseen)}`, "`git add` it"]
    : [`no file matches ${someOf(artifact)}`, "Write a first version, where git does not ignore it"];
}

const look: Action = async (chain) => {
  const { tree, bystanders } = await chain.snapshot(), [fault, remedy] = await faultIn(chain, tree, bystanders) ?? [];
  const changed = await changedFiles(chain.place.root, chain.opened.base.tree, tree);
  await chain.append(
    looks.fact({ tree, code: changed.some(({ path }) => !PROSE_OR_PICTURE.test(path)), fault, remedy }),
  );
};

/** Whether the tree differs from the base in code, which includes what was edited before the gauntlet began. */
export const changesCode = ({ record, tree }: Situation): boolean =>
  looks.all(record).some((look) => look.tree === tree && look.code);

/** Only the artifact has changed. A reference may be outside the tree, so each `next` looks again. */
export function scope({ record, tree, retryBefore }: Situation): Obligation {
  const seen = looks.all(record).findLast((look) => look.tree === tree), id = "scope";
  if (!seen || seen.at < Math.max(retryBefore, record.approved!.at)) {
    return { id, ...awaiting({ kind: "act", act: look }) };
  }
  if (!seen.fault) return { id, ...met("only the artifact changed, and the bar is as approved") };
  const text = `${
    seen.fault.replace(/^./, (letter) => letter.toUpperCase())
  }. ${seen.remedy}, then call \`next\`. ${OR_AMEND}`;
  return { id, ...unmet(seen.fault, { by: "model", text }) };
}
