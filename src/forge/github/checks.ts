import type { Api } from "../api.ts";
import { type Check, ForgeError, NotFound } from "../forge.ts";

interface Run {
  id: number;
  name: string;
  status: string;
  conclusion: string | null;
  html_url: string | null;
}

interface CheckRun extends Run {
  app: { slug: string } | null;
  check_suite: { id: number } | null;
  output: { title: string | null; summary: string | null; text: string | null };
}

interface WorkflowRun extends Run {
  workflow_id: number;
  check_suite_id: number;
  event: string;
}

interface Status {
  context: string;
  state: string;
  description: string | null;
  target_url: string | null;
}

interface Branch {
  protection?: { required_status_checks?: { enforcement_level?: string; contexts: string[] } };
}

interface Rule {
  parameters?: { required_status_checks?: { context: string }[] };
}

/** Any other conclusion is a failure. */
const STATES: Record<string, Check["state"]> = {
  success: "passed",
  neutral: "skipped",
  skipped: "skipped",
  action_required: "held",
  waiting: "held",
  pending: "pending",
};

const stateOf = ({ status, conclusion }: Run): Check["state"] =>
  conclusion ? STATES[conclusion] ?? "failed" : STATES[status] ?? "pending";

/** What a merge into `branch` needs, by branch protection or by a ruleset. Read access is enough to ask. */
export async function requiredOn(api: Api, repo: string, branch: string): Promise<string[]> {
  // An older server has no rulesets, and a plan without them answers 403.
  const none = (error: unknown) => error instanceof ForgeError && !error.retryInMs ? undefined : Promise.reject(error);
  const [protecting, rules = []] = await Promise.all([
    api.get<Branch>(`${repo}/branches/${encodeURIComponent(branch)}`).catch(none),
    api.list<Rule>(`${repo}/rules/branches/${encodeURIComponent(branch)}`).catch(none),
  ]);
  const { enforcement_level, contexts = [] } = protecting?.protection?.required_status_checks ?? {};
  const ruled = rules.flatMap(({ parameters }) => parameters?.required_status_checks ?? []);
  return [...new Set([...enforcement_level === "off" ? [] : contexts, ...ruled.map(({ context }) => context)])];
}

/** Check runs, the older commit statuses, and the workflows whose later jobs have no check run yet. */
export async function checksOn(api: Api, repo: string, commit: string, required: string[]): Promise<Check[]> {
  // Workflows first: one that has finished by now has all its jobs in the next list.
  const workflows = await api.list<WorkflowRun>(`${repo}/actions/runs?head_sha=${commit}`, "workflow_runs")
    // A company's server may have no Actions.
    .catch((error) => error instanceof NotFound ? [] : Promise.reject(error));
  const runs = await api.list<CheckRun>(`${repo}/commits/${commit}/check-runs`, "check_runs");
  const statuses = await api.list<Status>(`${repo}/commits/${commit}/status`, "statuses");
  // A workflow that is started again on one commit cancels its earlier run, which stays listed.
  const replaced = workflows.filter(({ id, workflow_id, event }) =>
    workflows.some((other) => other.id > id && other.workflow_id === workflow_id && other.event === event)
  );
  const current = runs.filter((run) => !replaced.some(({ check_suite_id }) => check_suite_id === run.check_suite?.id));
  // One failure cancels the rest of a matrix, whose logs say nothing.
  current.sort((one, other) => Number(one.conclusion === "cancelled") - Number(other.conclusion === "cancelled"));
  // Only `continue-on-error` lets a workflow pass with a job that failed.
  const mayFail = ({ name, conclusion, check_suite }: CheckRun) =>
    conclusion === "failure" && !required.includes(name) &&
    workflows.some((workflow) => workflow.check_suite_id === check_suite?.id && workflow.conclusion === "success");
  const seen = [...current.map(({ name }) => name), ...statuses.map(({ context }) => context)];
  const checkOf = (run: Run): Check => ({ name: run.name, state: stateOf(run), url: run.html_url ?? undefined });
  const logOf = ({ id, app, output: { title, summary, text } }: CheckRun) =>
    app?.slug === "github-actions"
      ? api.log(`${repo}/actions/jobs/${id}/logs`)
      : Promise.resolve([title, summary, text].filter(Boolean).join("\n"));
  return [
    ...current.map((run) => ({
      ...checkOf(run),
      ...mayFail(run) && { state: "skipped" as const },
      log: () => logOf(run),
    })),
    ...statuses.map(({ context, state, description, target_url }) => ({
      name: context,
      state: STATES[state] ?? "failed",
      url: target_url ?? undefined,
      log: () => Promise.resolve(description ?? ""),
    })),
    ...workflows.filter((run) => !replaced.includes(run)).map((run) => ({ ...checkOf(run), group: true })),
    ...required.filter((name) => !seen.includes(name)).map((name) => ({ name, state: "missing" as const })),
  ];
}
