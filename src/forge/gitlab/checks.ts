import type { Api } from "../api.ts";
import type { Check } from "../forge.ts";

export interface Pipeline {
  id: number;
  project_id: number;
  sha: string;
  ref: string;
  source: string;
  status: string;
  web_url: string;
}

interface Job {
  id: number;
  name: string;
  status: string;
  allow_failure: boolean;
  web_url: string;
}

/** A job that starts another pipeline. */
interface Bridge extends Job {
  downstream_pipeline: Pipeline | null;
}

/** Any other status is on its way to one of these. */
const STATES: Record<string, Check["state"]> = {
  success: "passed",
  failed: "failed",
  canceled: "failed",
  skipped: "skipped",
  manual: "held",
};

function stateOf({ status, allow_failure }: Pick<Job, "status"> & Partial<Job>): Check["state"] {
  const state = STATES[status] ?? "pending";
  return allow_failure && (state === "failed" || state === "held") ? "skipped" : state;
}

/** A request's pipeline is still an earlier commit's for a while after a push. */
async function isFor(api: Api, { project_id, sha, ref }: Pipeline, commit: string): Promise<boolean> {
  if (sha === commit || !ref.endsWith("/merge")) return sha === commit;
  // A merged results pipeline runs on a merge of the head into the base.
  const merge = await api.get<{ parent_ids: string[] }>(`projects/${project_id}/repository/commits/${sha}`);
  return merge.parent_ids.includes(commit);
}

/** By default a trigger job passes as soon as its child pipeline exists, so children are read too. */
async function jobsOf(api: Api, { id, project_id }: Pipeline): Promise<Check[]> {
  const project = `projects/${project_id}`,
    checkOf = (job: Job) => ({ name: job.name, state: stateOf(job), url: job.web_url });
  const [jobs, bridges] = await Promise.all([
    api.list<Job>(`${project}/pipelines/${id}/jobs`),
    api.list<Bridge>(`${project}/pipelines/${id}/bridges`),
  ]);
  const checks: Check[] = jobs.map((job) => ({
    ...checkOf(job),
    log: () => api.log(`${project}/jobs/${job.id}/trace`),
  }));
  for (const { downstream_pipeline: child, ...bridge } of bridges) {
    // Another project's pipeline counts only as far as its trigger job waits for it.
    if (child?.source !== "parent_pipeline" || bridge.allow_failure) {
      checks.push(checkOf(bridge));
    } else {checks.push(...await jobsOf(api, child), {
        name: bridge.name,
        state: stateOf(child),
        url: child.web_url,
        group: true,
      });}
  }
  return checks;
}

/** The pipeline's own status also covers outside services. */
export async function checksOf(api: Api, pipeline: Pipeline | null | undefined, commit: string): Promise<Check[]> {
  if (!pipeline || !await isFor(api, pipeline, commit)) return [];
  return [...await jobsOf(api, pipeline), {
    name: "pipeline",
    state: stateOf(pipeline),
    url: pipeline.web_url,
    group: true,
  }];
}
