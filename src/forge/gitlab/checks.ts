import type { Api } from "../api.ts";
import type { Check } from "../forge.ts";

export interface Pipeline {
  id: number;
  project_id: number;
  sha: string;
  ref: string;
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

/** The pipeline's own status also covers child pipelines and outside services. */
export async function checksOf(api: Api, pipeline: Pipeline | null | undefined, commit: string): Promise<Check[]> {
  if (!pipeline || !await isFor(api, pipeline, commit)) return [];
  const project = `projects/${pipeline.project_id}`,
    jobs = await api.list<Job>(`${project}/pipelines/${pipeline.id}/jobs`);
  return [
    ...jobs.map((job) => ({
      name: job.name,
      state: stateOf(job),
      url: job.web_url,
      log: () => api.log(`${project}/jobs/${job.id}/trace`),
    })),
    { name: "pipeline", state: stateOf(pipeline), url: pipeline.web_url, group: true },
  ];
}
