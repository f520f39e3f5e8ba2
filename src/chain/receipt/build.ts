import { VERSION } from "../../core/self.ts";
import { mapTexts } from "../../core/text.ts";
import { withTrackerOf } from "../../git/tracker-files.ts";
import type { RunResult } from "../../runner/run.ts";
import type { Chain } from "../chain.ts";
import type { Standing } from "../chains.ts";
import { routeOf } from "../flows/autopilot/route.ts";
import { criterionId } from "../obligations/criteria.ts";
import type { Obligation } from "../obligations/obligation.ts";
import { faultOf, passed } from "../obligations/runs.ts";
import { testChangesOf, unacceptedTestChanges } from "../obligations/test-changes.ts";
import { commandsOf } from "../plan.ts";
import { type CommandRecord, type Receipt, RECEIPT_VERSION } from "./format.ts";
import { sourcesOf } from "./quotes.ts";
import { type Scrubber, scrubberFor } from "./scrub.ts";

const LISTED_BYSTANDERS = 100;

/** What a run shows, in the form in which `verify` compares it. */
export function outcomeOf(result: RunResult | undefined, scrub: Scrubber): Omit<CommandRecord, "command" | "flaky"> {
  if (!result) return { result: "not run", exitCode: null, durationMs: 0, failures: [] };
  const { exitCode, durationMs, tests } = result;
  return {
    result: faultOf(result) ? "failed" : "passed",
    exitCode,
    durationMs,
    tests: tests && !tests.partial ? { passed: tests.passed, failed: tests.failed, skipped: tests.skipped } : undefined,
    failures: (tests?.failures ?? []).map(scrub.text).sort(),
  };
}

function commandRecords(chain: Chain, tree: string, scrub: Scrubber): CommandRecord[] {
  const reproductions = chain.decided("approve").map(({ command }) => command);
  return [...new Set([...commandsOf({ ...chain.plan, app: undefined }), ...reproductions])].map((command) => {
    const runs = chain.runsOf(command, "worktree", tree).filter(({ disturbed }) => !disturbed), last = runs.at(-1);
    const flaky = !!last && passed(last) && !runs.every(passed);
    return { command: scrub.command(command), ...outcomeOf(last?.result, scrub), flaky };
  });
}

/** The waivers on which the verdict rests. One that lapsed with an edit is left out. */
function waiversOf(chain: Chain, { obligations }: Standing, scrub: Scrubber): Receipt["waivers"] {
  const targets = [
    ...obligations.filter(({ id, status }) => status === "waived" && id !== "findings"),
    ...chain.review.findings.filter(({ fate }) => fate === "waived"),
  ];
  return targets.map(({ id: target }) => {
    const given = chain.decisions.findLast(({ decision }) => decision.action === "waive" && decision.target === target);
    const reason = given ? scrub.text(given.reason) : "a person waived, for this repository, whatever needs the base";
    return { target, reason, channel: given?.channel };
  });
}

export async function buildReceipt(chain: Chain, standing: Standing): Promise<Receipt> {
  const { state, situation, obligations, bystanders } = standing, { tree } = situation;
  const { plan, folder, review: { findings }, place: { root } } = chain, scrub = scrubberFor(root, folder);
  const sources = await sourcesOf(root, tree, findings, scrub);
  const content = await withTrackerOf(root, tree);
  const pending = new Set(unacceptedTestChanges(situation).map(({ id }) => id));
  const shown = ({ id, status, detail }: Obligation) => ({ id, status, detail: scrub.text(detail) });
  const groups = Map.groupBy(obligations, ({ id }) => id.match(/^criterion-\d+/)?.[0]);
  const inCi = plan.flow === "autopilot" ? routeOf(plan).suiteInCi : undefined;
  return {
    version: RECEIPT_VERSION,
    assay: VERSION,
    chain: chain.id,
    state,
    concludedAt: chain.concluded?.tree === tree ? new Date(chain.concluded.at).toISOString() : undefined,
    tree,
    content: content === tree ? undefined : content,
    base: chain.opened.base,
    plan: {
      title: scrub.text(plan.title),
      flow: plan.flow,
      feature: plan.feature,
      app: plan.app &&
        mapTexts(plan.app, scrub.command),
      suite: plan.suite ? scrub.command(plan.suite) : undefined,
      suiteInCi: inCi?.length ? inCi.map(scrub.text) : undefined,
      folder,
    },
    commands: commandRecords(chain, tree, scrub),
    criteria: plan.criteria.map(({ text, check, keepsBehaviour = false }, index) => ({
      text: scrub.text(text),
      check: check ? scrub.command(check) : undefined,
      keepsBehaviour,
      evidence: groups.get(criterionId(index))?.map(shown) ?? [],
    })),
    obligations: groups.get(undefined)?.map(shown) ?? [],
    findings: findings.map((
      { id, severity, seats, path, quote, claim, otherClaims, fate, ruling, foundIn, tree },
      index,
    ) => ({
      id,
      severity,
      seats,
      path: scrub.text(path),
      quote: scrub.text(quote),
      claim: scrub.text([claim, ...otherClaims].join(" Also: ")),
      fate,
      ruling: ruling && scrub.text(ruling),
      reviewedTree: typeof foundIn === "object" ? foundIn.tree : tree,
      ...sources[index],
    })),
    testChanges: testChangesOf(situation)
      .map(({ id, kind, path, detail }) => ({ kind, path, detail: scrub.text(detail), accepted: !pending.has(id) })),
    waivers: waiversOf(chain, standing, scrub),
    sensitive: situation.inspection?.sensitive ?? [],
    bystanders: bystanders.slice(0, LISTED_BYSTANDERS).map(scrub.text),
  };
}
