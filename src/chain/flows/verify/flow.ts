import { UsageError } from "../../../core/errors.ts";
import { oneLine } from "../../../core/text.ts";
import { needsApp } from "../../../runner/app/recipe.ts";
import { confirmedCriteria, criterionId } from "../../obligations/criteria.ts";
import type { Obligation, Situation } from "../../obligations/obligation.ts";
import { latestRun, passesNow } from "../../obligations/runs.ts";
import type { Flow } from "../definition.ts";

const CALLS_A_DRIVER = /(^|[;&|(!])\s*(with_app\b|api [A-Z]+ |(page|logged|drive) )/;

/** A failed check is the answer, not work to be done. Only one that an edit disturbed is run again. */
function checks(situation: Situation): Obligation[] {
  return situation.record.plan.criteria.flatMap(({ check }, index) => {
    if (!check) return [];
    const { step, ...verdict } = passesNow(situation, check);
    const pending = step?.by === "daemon" || latestRun(situation, check)?.disturbed;
    return [{ id: criterionId(index), ...verdict, step: pending ? step : undefined }];
  });
}

/** Exercises the app as it is now, and reports what happened. */
export const verify: Flow = {
  aside: true,
  prepare({ criteria, suite }) {
    if (suite) throw new UsageError("Verifying runs no suite. Leave it out, or make it a criterion's check.");
    // Without the app, `! api GET /admin` would hold for want of a command.
    const stray = criteria.findIndex(({ check }) => check && !needsApp(check) && CALLS_A_DRIVER.test(check));
    if (stray < 0) return {};
    throw new UsageError(`Check ${stray + 1} needs the app, so it has to begin with \`with_app &&\`.`);
  },
  stages: (situation) => [checks(situation), confirmedCriteria(situation)],
  refuseEdit: ({ ended }, { path }) =>
    ended ? undefined : `verifying changes nothing, so ${path} stays. Call \`next\`.`,

  conclusion({ situation, obligations }) {
    const lines = situation.record.plan.criteria.flatMap(({ text, check }, index) => {
      const run = check ? latestRun(situation, check) : undefined;
      const holds = obligations.find(({ id }) => id === criterionId(index))!.status === "met";
      return [
        `${index + 1}. ${holds ? "Holds" : "Not shown"}: ${oneLine(text)}`,
        ...run?.evidence ? [`   Evidence: ${run.evidence}`] : [],
        ...!holds && run?.result?.tail ? [run.result.tail.replace(/^/gm, "   ")] : [],
      ];
    });
    return [...lines, "Tell the user exactly this. Fix nothing unless they ask."].join("\n");
  },
};
