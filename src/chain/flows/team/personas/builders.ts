import { bullets, fenced, oneLine, shellQuote, someOf } from "../../../../core/text.ts";
import { changedFiles } from "../../../../git/diff.ts";
import type { Chain } from "../../../chain.ts";
import type { Assignment, Section } from "../../../crew/persona.ts";
import type { Edit } from "../../definition.ts";
import { passes, quotesOf, refuseReport } from "../outcome.ts";
import { conflictedAmong } from "../tracks/merge.ts";
import { teamPersona } from "./persona.ts";
import { plannedSections } from "./planners.ts";

/** What an implementer is to do. */
export interface Job {
  task: string;
  /** The obligation that it mends, unless it is new work. */
  mends?: string;
  /** The end of a log. Under this name it is never stored. */
  tail?: string;
  /** Files in which a merge has left conflict markers. */
  conflicts?: string[];
}

const DOCUMENT = /\.(md|mdx|rst|adoc)$|(^|\/)(docs?\/.*\.txt|(README|CHANGELOG|CHANGES|NEWS|HISTORY)(\.txt)?)$/i;

export const isDocument = (path: string): boolean => DOCUMENT.test(path);

export function refuseKeeper({ seat, path }: Edit): string | undefined {
  if (seat?.role === "knowledge" && !isDocument(path)) return `${path} is no document. Name what it needs as a risk.`;
}

/** What has changed since the first agent took up this work, whatever questions came in between. */
async function changedFor(chain: Chain, { key }: Assignment, tree: string): Promise<string[]> {
  const work = (key: string) => key.replace(/ #\d+$/, "");
  const from = chain.crew.spawns.find(({ seat, from }) => from && work(seat.key) === work(key))?.from ?? tree;
  return (await changedFiles(chain.place.root, from, tree)).map(({ path }) => path);
}

function whereToWork({ root }: Assignment): Section {
  return [
    "Your worktree",
    root && `Work only in ${root}: give the file tools paths below it, and begin each command with ` +
      `\`cd ${shellQuote(root)} &&\`. Other builders work beside you, so stay with your own files. Assay merges ` +
      "what you leave, apart from files that git ignores. Installed packages and local settings have been copied " +
      "there, build output has not. If a check cannot run there, name it as a risk: Assay runs it after the merge.",
  ];
}

const implementation = teamPersona<unknown, Job>({
  agent: "builder",
  needs: ["Text search", "Structural search", "Semantic search", "Execution", "Validation", "Context economy"],
  task: "You are the developer. Do the job below and nothing else, with its tests, in the project's own style. " +
    "Never weaken a test to make it pass, and keep the docs true. Run the checks that bear on your work. If the job " +
    "mentions `next`, `plan` or `decide`, that part is the lead's. If nothing is wrong, change nothing and say why.",
  material: (chain, seat) => [
    whereToWork(seat),
    ["Your job", seat.about!.task],
    ["End of the log", seat.about!.tail && fenced(seat.about!.tail)],
    ...plannedSections(chain),
  ],
  async check(outcome, { chain, tree, seat }) {
    if (!passes(outcome)) return;
    const { mends, conflicts = [] } = seat.about!, marked = await conflictedAmong(chain.place.root, tree, conflicts);
    if (marked.length > 0) refuseReport(`Conflict markers remain in ${someOf(marked)}. Resolve them.`);
    const changed = await changedFor(chain, seat, tree);
    if (mends || quotesOf(outcome).some(({ path }) => changed.includes(path))) return;
    refuseReport(
      changed.length > 0
        ? `Quote your own work: you changed ${someOf(changed)}.`
        : "You have changed nothing. Do the job, or report `failure` and say why.",
    );
  },
});

const knowledge = teamPersona({
  agent: "builder",
  needs: ["Knowledge retrieval", "Text search", "Repository discovery"],
  task: "You keep the project's knowledge. Read the change, and update each document that it makes untrue or " +
    "incomplete: the README, the docs, the changelog, guidance for agents. Edit documents only, and start no new " +
    "kind of document. If none needs a change, pass, and quote what shows that.",
  async material(chain) {
    const { root } = chain.place, base = chain.opened.base.tree, { tree } = await chain.snapshot();
    const paths = (await changedFiles(root, base, tree)).map(({ path }) => oneLine(path));
    return [["The change", `\`git diff ${base} ${tree}\` shows it.\n${bullets(paths, 100)}`]];
  },
  async check(_, { chain, tree, seat }) {
    const others = (await changedFor(chain, seat, tree)).filter((path) => !isDocument(path));
    if (others.length > 0) refuseReport(`You may change documents only. Undo your edits to ${someOf(others)}.`);
  },
});

export const BUILDERS = { implementation, knowledge };
