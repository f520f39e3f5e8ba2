import * as z from "zod";
import { Refusal } from "../../../core/errors.ts";
import { bullets, oneLine } from "../../../core/text.ts";
import { git, gitBytes, gitFields, gitLine } from "../../../git/run.ts";
import { readBlobs, readFiles } from "../../../git/blobs.ts";
import { type ChangedFile, changedFiles } from "../../../git/diff.ts";
import { withScratchIndex } from "../../../git/tree.ts";
import type { Chain } from "../../chain.ts";
import type { Persona } from "../../crew/persona.ts";
import { isProduction, isTest, mayHoldInlineTests } from "../../inspect.ts";
import { blankInlineTests, changesOnlyInlineTests, overlayInlineTests } from "../../integrity/test-paths.ts";
import { squeeze } from "../../review/findings.ts";
import { pathIn } from "../../documents.ts";

const faultSchema = z.object({
  criterion: z.number().int().positive(),
  path: z.string().trim().min(1).max(500),
  find: z.string().min(1).max(2000),
  replace: z.string().max(2000),
  breaks: z.string().trim().min(1).max(500),
});

const sabotageSchema = z.object({ faults: z.array(faultSchema).max(30) });

/** A deliberate fault in the code. `tree` holds it, with the tests as they were at the base. */
export type Mutant = z.infer<typeof faultSchema> & { tree: string };

/** The criteria that need a fault, each with what was wrong with its earlier ones. */
export type Order = { criterion: number; subject: string; rejected: string[] }[];

/** The entries that turn `tree` into one with the `broken` file and the base's tests, those within source files too. */
async function withBaseTests(
  chain: Chain,
  tree: string,
  broken: { path: string; mode: string; text: string },
): Promise<Pick<ChangedFile, "path" | "mode" | "id">[]> {
  const { root } = chain.place, base = chain.opened.base.tree, changed = await changedFiles(root, base, tree);
  const entries = (await changedFiles(root, tree, base)).filter(({ path }) => isTest(chain, path));
  const mixed = changed.filter(({ path, status }) =>
    mayHoldInlineTests(path) && !isTest(chain, path) && status !== "deleted" && path !== broken.path
  );
  const texts = await readBlobs(root, mixed.map(({ id }) => id)), sources = [];
  for (const { path, mode, text } of [...mixed.map((file, at) => ({ ...file, text: texts[at]! })), broken]) {
    const old = mayHoldInlineTests(path) && (await readFiles(root, base, [path])).get(path) || "";
    const input = overlayInlineTests(path, text, old) ?? blankInlineTests(path, text);
    sources.push({ path, mode, id: await gitLine(root, ["hash-object", "-w", "--stdin"], { input }) });
  }
  return [...entries, ...sources];
}

/** `tree` with the fault in it, and without the tests that the chain added. */
async function mutate(
  chain: Chain,
  tree: string,
  { path, find, replace }: z.infer<typeof faultSchema>,
): Promise<string> {
  const { root } = chain.place,
    [entry] = await gitFields(root, ["--literal-pathspecs", "ls-tree", "-z", tree, "--", path || "."]);
  const [, mode, id] = entry?.match(/^(100\d+) blob (\w+)\t/) ?? [];
  if (!id || !path || !isProduction(chain, path)) {
    throw new Refusal(`${oneLine(path)} is not a file of production code.`);
  }
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(await gitBytes(root, ["cat-file", "blob", id]));
  const asSaved = (lines: string) => lines.replace(/\r?\n/g, text.includes("\r\n") ? "\r\n" : "\n");
  const parts = text.split(asSaved(find));
  if (parts.length !== 2) {
    throw new Refusal(`\`find\` occurs ${parts.length - 1} times in ${oneLine(path)}, and must occur once.`);
  }
  if (squeeze(find) === squeeze(replace)) throw new Refusal("`replace` changes nothing.");
  const broken = parts.join(asSaved(replace));
  if (changesOnlyInlineTests(path, text, broken)) throw new Refusal("that changes a test or a comment, not the code.");
  const files = await withBaseTests(chain, tree, { path, mode, text: broken });
  const input = files.map(({ mode, id, path }) => `${mode} ${id}\t${path}\0`).join("");
  return await withScratchIndex(chain.worktree, async (env) => {
    await git(root, ["read-tree", tree], { env });
    await git(root, ["update-index", "-z", "--index-info"], { env, input });
    return await gitLine(root, ["write-tree"], { env });
  });
}

/** Whoever wrote the tests would pick the fault that they catch, so someone else picks. */
export const saboteur: Persona<z.infer<typeof sabotageSchema>, Order> = {
  agent: "reviewer",
  result: sabotageSchema,

  brief({ about }, { plan, place }) {
    const behaviours = about!.map(({ criterion, rejected }) =>
      [`${criterion}. ${oneLine(plan.criteria[criterion - 1].text)}`, ...rejected.map((why) => `   Not again: ${why}`)]
        .join("\n")
    );
    return [
      [
        "Your task",
        `Someone has written tests for the behaviours below, in ${place.root}. Find the production code of each, and ` +
        "devise one small, plausible bug that breaks just that behaviour: a flipped comparison, a wrong constant, a " +
        "dropped branch. The code must still load, and give a wrong result rather than crash. Work from the behaviour, not from the tests. Assay puts " +
        "each bug into a copy of the project, to see whether the tests notice.",
      ],
      [
        "How to report",
        'Call `report` with `result`: {"faults":[{"criterion","path","find","replace","breaks"}]}, one for each ' +
        "behaviour. `find` is text that occurs exactly once in the file at `path`, and `replace` takes its place. " +
        "`breaks` names an input that now gives a wrong result.",
      ],
      ["Behaviours", behaviours.join("\n")],
    ];
  },

  async examine({ tree, result }, { about }, chain) {
    const faults: Mutant[] = [], refusals: string[] = [];
    for (const { criterion } of about!) {
      try {
        const given = result.faults.find((fault) => fault.criterion === criterion);
        if (!given) throw new Refusal("it has no fault.");
        const fault = { ...given, path: pathIn(chain.place.root, given.path) };
        faults.push({ ...fault, tree: await mutate(chain, tree, fault) });
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        refusals.push(`Behaviour ${criterion}: ${error.message}`);
      }
    }
    if (refusals.length > 0) throw new Refusal(`Nothing was filed. Fix these and report again:\n${bullets(refusals)}`);
    return { faults };
  },
};
