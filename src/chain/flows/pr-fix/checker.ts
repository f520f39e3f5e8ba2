// Someone other than the author checks each reply before it can be posted.
import * as z from "zod";
import { digest } from "../../../core/digest.ts";
import { Refusal } from "../../../core/errors.ts";
import { bullets, count, oneLine } from "../../../core/text.ts";
import { changedFiles } from "../../../git/diff.ts";
import { treeOf } from "../../../git/history.ts";
import type { Chain } from "../../chain.ts";
import { gradeClaims, isSupported } from "../../crew/citations.ts";
import { diffText } from "../../crew/diff-text.ts";
import type { Assignment, Persona } from "../../crew/persona.ts";
import { staffing } from "../../crew/staffing.ts";
import { callDecide, met, type Obligation, type Situation, unmet } from "../../obligations/obligation.ts";
import { describeThread, handledOf, type Handling, inBatches, requests, type Seen } from "./threads.ts";
import { HOW_TO_SUBMIT } from "./triage.ts";

const resultSchema = z.object({
  threads: z.array(z.object({
    thread: z.number().int(),
    holds: z.boolean(),
    claim: z.string().trim().min(1).max(1000),
    path: z.string().trim().max(1000).default(""),
    quote: z.string().max(2000).default(""),
  })).max(100),
});

type Result = z.infer<typeof resultSchema>;

interface About {
  tree: string;
  threads: (Seen & Handling)[];
}

const DIFF_SHOWN = 24_000;

const TASK = "The author of a pull request wants to post the replies below. Check each against the code. A fix holds " +
  "if the code now does all that the thread asks, and the reply describes it truly. An answer holds if it speaks to " +
  "the point, is true of the code, and claims no change that was not made. You need not share its opinion.";

const HOW_TO_REPORT = 'Call `report` with `result`: {"threads":[{"thread","holds","claim","path","quote"}]}, one for ' +
  "each thread. `claim` says what you saw. For a fix that holds, `path` is a file that the diff changes and `quote` " +
  "is text from it, or a removed line. Assay refuses a report whose quote is not there.";

const treeBeforeFixes = (chain: Chain): Promise<string> => treeOf(chain.place.root, requests.last(chain)!.head.commit);

export const checker: Persona<Result, About> = {
  agent: "reviewer",
  result: resultSchema,

  async brief({ about }, chain) {
    const { root } = chain.place;
    const threads = about!.threads.map((thread) =>
      `${describeThread(thread)}\nThe author's ${thread.action}: ${oneLine(thread.reply)}`
    );
    return [
      ["Your task", `${TASK} The files are in ${root}.`],
      ["How to report", HOW_TO_REPORT],
      ["Threads", threads.join("\n\n")],
      ["Diff", await diffText(root, await treeBeforeFixes(chain), about!.tree, DIFF_SHOWN)],
    ];
  },

  async examine({ tree, result }, { about }, chain) {
    if (tree !== about!.tree) throw new Refusal("The worktree changed while you read it. End your turn.");
    const base = await treeBeforeFixes(chain), changed = await changedFiles(chain.place.root, base, tree);
    const graded = await Promise.all([tree, base].map((one) => gradeClaims(chain, one, result.threads)));
    const shown = graded.flat().filter((claim) =>
      isSupported(claim) && changed.some(({ path }) => path === claim.path)
    );
    const faults = about!.threads.flatMap(({ number, action }) => {
      const given = result.threads.filter(({ thread }) => thread === number);
      if (given.length !== 1) return [`Give exactly one entry for thread ${number}.`];
      const bare = action === "fix" && given[0].holds && !shown.some(({ thread }) => thread === number);
      return bare ? [`Thread ${number}: the quote is not in a file that the diff changes, so no fix is shown.`] : [];
    });
    if (faults.length > 0) throw new Refusal(`Nothing was filed. Correct this and report again:\n${faults.join("\n")}`);
  },
};

/** Each reply that is still to be posted holds on this tree. */
export function checked(situation: Situation): Obligation {
  const { record, tree } = situation, id = "checked", handled = handledOf(record);
  const same = (one: Handling, other: Handling) =>
    one.version === other.version && one.action === other.action && one.reply === other.reply;
  const works = record.crew.workOf<Result, About>("checker").filter(({ seat }) => seat.about!.tree === tree);
  const verdicts = handled.map((thread) =>
    works.find(({ seat }) => seat.about!.threads.some((seen) => same(seen, thread)))?.result.threads
      .find((verdict) => verdict.thread === thread.number)
  );
  const seats = inBatches(handled.filter((_, at) => !verdicts[at])).map((threads): Assignment<About> => ({
    key: `checker ${
      digest(JSON.stringify([tree, threads.map(({ version, action, reply }) => [version, action, reply])]))
    }`,
    name: `checker from thread ${threads[0].number}`,
    role: "checker",
    about: { tree, threads },
  }));
  const due = staffing(situation, id, seats);
  if (due) return { id, ...due };
  const failed = verdicts.flatMap((verdict) =>
    verdict!.holds ? [] : [`Thread ${verdict!.thread}: ${oneLine(verdict!.claim)}`]
  );
  if (failed.length === 0) return { id, ...met("an independent checker upheld each reply") };
  const text = `The checker does not uphold these:\n${bullets(failed)}\nFinish the fix and call \`next\`, or ` +
    `${HOW_TO_SUBMIT}. If the checker is wrong, ${callDecide("waive", id)}.`;
  return { id, ...unmet(`${count(failed.length, "reply does", "replies do")} not hold`, { by: "model", text }) };
}
