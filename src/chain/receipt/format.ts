import * as z from "zod";
import { Refusal } from "../../core/errors.ts";
import { recipeSchema } from "../../runner/app/recipe.ts";

/** Raised when a reader of the old format would misjudge the new one. Adding a field does not raise it. */
export const RECEIPT_VERSION = 1;

const objectId = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/);
const amount = z.int().nonnegative();
const obligation = z.object({ id: z.string(), status: z.enum(["met", "waived", "unmet"]), detail: z.string() });

const command = z.object({
  command: z.string(),
  result: z.enum(["passed", "failed", "not run"]),
  exitCode: z.int().nullable(),
  durationMs: amount,
  /** Absent when the runner gave no complete counts. */
  tests: z.object({ passed: amount, failed: amount, skipped: amount }).optional(),
  failures: z.array(z.string()),
  flaky: z.boolean(),
});

const finding = z.object({
  id: z.string(),
  severity: z.enum(["critical", "important", "suggestion"]),
  seats: z.array(z.string()),
  path: z.string(),
  line: z.int().optional(),
  quote: z.string(),
  claim: z.string(),
  fate: z.enum(["standing", "fixed", "dismissed", "waived", "unsupported"]),
  ruling: z.string().optional(),
  /** Where the quote can be checked: the receipt's tree, a criterion, or the blob `excerpt` of the tree `reviewedTree`. */
  source: z.enum(["tree", "criteria", "excerpt", "none"]),
  reviewedTree: objectId,
  excerpt: objectId.optional(),
});

const receiptSchema = z.object({
  version: z.literal(RECEIPT_VERSION),
  assay: z.string(),
  chain: z.string(),
  state: z.enum(["open", "proven", "waived", "unproven", "abandoned"]),
  concludedAt: z.string().optional(),
  tree: objectId,
  /** That tree without the tracker's definitions, if it has any. A commit may hold other ones. */
  content: objectId.optional(),
  base: z.object({ commit: objectId.optional(), tree: objectId }),
  plan: z.object({
    title: z.string(),
    flow: z.string().optional(),
    feature: z.string().optional(),
    app: recipeSchema.optional(),
    suite: z.string().optional(),
    /** The CI checks that stood for a run of the suite. */
    suiteInCi: z.array(z.string()).min(1).optional(),
    folder: z.string().refine((folder) => !/^\/|(^|\/)\.\.(\/|$)/.test(folder), "must lie inside the repository"),
  }),
  commands: z.array(command),
  criteria: z.array(z.object({
    text: z.string(),
    check: z.string().optional(),
    keepsBehaviour: z.boolean(),
    evidence: z.array(obligation),
  })),
  /** Those that belong to no criterion. */
  obligations: z.array(obligation),
  findings: z.array(finding),
  testChanges: z.array(z.object({ kind: z.string(), path: z.string(), detail: z.string(), accepted: z.boolean() })),
  waivers: z.array(z.object({ target: z.string(), reason: z.string(), channel: z.string().optional() })),
  sensitive: z.array(z.string()),
  bystanders: z.array(z.string()),
});

export type Receipt = z.infer<typeof receiptSchema>;
export type CommandRecord = Receipt["commands"][number];
export type FindingRecord = Receipt["findings"][number];

/** All is shown but the suite, which was left to CI. A job in that CI can finish the proof by running it. */
export function awaitsCi({ state, plan, obligations, criteria }: Receipt): boolean {
  const unmet = [...obligations, ...criteria.flatMap(({ evidence }) => evidence)].filter(({ status }) =>
    status === "unmet"
  );
  return state === "open" && !!plan.suiteInCi && unmet.map(({ id }) => id).join() === "suite";
}

/** Reads a note. Anyone who can push may have written it. */
export function parseReceipt(note: string, tree: string): Receipt {
  const unreadable = (why: string) => new Refusal(`The receipt of tree ${tree} cannot be read: ${why}`);
  let data;
  try {
    data = JSON.parse(note);
  } catch {
    throw unreadable("it is not JSON.");
  }
  if (data?.version > RECEIPT_VERSION) throw unreadable(`it has format ${Number(data.version)}. Upgrade Assay.`);
  const { data: receipt, error } = receiptSchema.safeParse(data);
  if (error) throw unreadable(`${error.issues[0].path.join(".")}: ${error.issues[0].message}`);
  return receipt;
}
