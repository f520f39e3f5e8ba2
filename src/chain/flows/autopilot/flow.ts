import { connectForge } from "../../../forge/connect.ts";
import { withWaiver } from "../../flow.ts";
import type { Obligation, Situation } from "../../obligations/obligation.ts";
import { buildStages } from "../build.ts";
import type { Flow } from "../definition.ts";
import { untilWaived } from "./attempt.ts";
import { ci, handoverOf, ready, suiteInCi } from "./ci.ts";
import { ciBudget, ciResults, ciSetup } from "./ci-gates.ts";
import { forgeReached, onBranch, refuseDefaultBranch, refuseOtherRemote } from "./departure.ts";
import { commitAndPush, type Publication } from "./publishing.ts";
import { findPullRequest, pullRequest } from "./pull-request.ts";
import { prepareRoute, routeOf } from "./route.ts";
import { description } from "./template.ts";

function publicationOf({ record }: Situation): Publication {
  const { remote, branch, target } = routeOf(record.plan), last = ciResults.last(record);
  return {
    remote,
    branch,
    // The title stays the subject, as it has passed the project's rules for one.
    message: last && !last.green ? `${record.plan.title}\n\nIn CI, ${last.summary}.` : undefined,
    async beforePush(chain, setting) {
      await refuseOtherRemote(chain);
      await refuseDefaultBranch(chain, setting);
      await findPullRequest(chain, connectForge(target, setting));
    },
  };
}

function stages(situation: Situation): Obligation[][] {
  const { record, tree } = situation,
    to = publicationOf(situation),
    delegated = routeOf(record.plan).suiteInCi.length > 0;
  const proof = buildStages(situation).map((stage) => stage.filter(({ id }) => !delegated || id !== "suite"));
  const sending = untilWaived(situation, [...commitAndPush(situation, to), pullRequest(situation)]);
  const sent = withWaiver(sending.at(-1)![0], situation).status !== "waived";
  // On the tree that failed, CI is read again first: someone may have run it again. A fix waits for the yes at once.
  const budget = ciBudget(situation), fixing = ciResults.last(record)?.tree !== tree;
  return [
    [forgeReached(situation)],
    [onBranch(situation)],
    fixing ? budget : [],
    ...proof,
    ciSetup(situation),
    description(situation),
    ...sending,
    sent ? [ci(situation, to)] : [],
    fixing ? [] : budget.filter(() => withWaiver(ci(situation, to), situation).status !== "waived"),
    delegated ? [suiteInCi(situation)] : [],
    sent ? [ready(situation, to)] : [],
  ];
}

/** A build that the daemon then delivers as a pull request with green CI. */
export const autopilot: Flow = {
  stages,
  prepare: prepareRoute,
  conclusion({ situation }) {
    const done = handoverOf(situation);
    return done && `${done.url} ${done.standing}. Give the user that link. Do not merge it.`;
  },
};
