import { type Invocation, textsOf } from "../effects/effects.ts";
import { parseOptions } from "../effects/options.ts";
import type { ToolCall } from "../guard.ts";
import { nameWords } from "../tool-names.ts";

/** Opening, merging or posting on a pull request. `head` and `repo` are set where the call names them. */
export interface ForgeCall {
  readonly action: "open" | "merge" | "post";
  readonly what: string;
  readonly cwd?: string;
  readonly head?: string;
  readonly repo?: string;
}

const MAX_ENDPOINT = 500;
const FIELDS = ["-f", "-F", "--field", "--raw-field", "--input", "-d", "--data", "--data-raw", "--json", "--form"];
const API = { valued: `${FIELDS.join(" ")} -X --method --request -H --header -q --jq -u -o --hostname` };
const COMMAND = { valued: "-R --repo -H --head -s --source-branch -t --title -b --body -d --description -B --base" };

const POST_ENDPOINT =
  /\/(pulls|issues|merge_requests)\/([^/]+\/)?(reviews|comments|notes|discussions|draft_notes|approve)(\/|$)/;
const POST_MUTATION =
  /\b((add|submit)PullRequestReview\w*|resolveReviewThread|addComment|create(Diff)?Note|discussionToggleResolve) *\(/;
const POST_TOOL =
  /^(?!.*\b(get|list|read|search|reviewers?)\b)(?=.*\b((pull|merge) request|pending review|review thread)\b).*\b(review|comment|note|thread|discussion|approve)\b|^add issue comment$/;

function ofApi({ program, args, stdin = "" }: Invocation): ForgeCall["action"] | undefined {
  const options = parseOptions(args, API), fields = textsOf(options.values(...FIELDS));
  const method = options.value("-X", "--method", "--request")?.text ?? (fields.length > 0 ? "POST" : "GET");
  if (/^get$/i.test(method) || program === "curl" && options.has("-G")) return undefined;
  const paths = textsOf(options.operands).map((text) => text.split("?", 1)[0].slice(-MAX_ENDPOINT));
  const aimedAt = (pattern: RegExp) => paths.some((path) => pattern.test(path));
  const query = aimedAt(/(^|\/)graphql$/) ? [...fields, stdin].join("\n") : "";
  const merges = /\b(mergePullRequest|enablePullRequestAutoMerge|enqueuePullRequest|mergeRequestAccept) *\(/;
  if (aimedAt(/\/(pulls|merge_requests)\/[^/]+\/merge$/) || merges.test(query)) return "merge";
  if (aimedAt(POST_ENDPOINT) || POST_MUTATION.test(query)) return "post";
  const opens = aimedAt(/(repos\/.+\/pulls|projects\/.+\/merge_requests)$/);
  return opens || /\b(createPullRequest|mergeRequestCreate) *\(/.test(query) ? "open" : undefined;
}

export function forgeCallOf(invocation: Invocation): ForgeCall | undefined {
  const { program, args, cwd } = invocation;
  if (program !== "gh" && program !== "glab" && program !== "curl") return undefined;
  if (program === "curl" || args[0]?.text === "api") {
    const action = ofApi(invocation);
    return action && { action, what: `This \`${program}\` request`, cwd };
  }
  // In gh, -d and -s are flags.
  const options = parseOptions(args, program === "gh" ? { valued: COMMAND.valued.replace(/-[ds] /g, "") } : COMMAND);
  const [noun, verb, third] = textsOf(options.operands), what = `\`${program} ${noun} ${verb}\``;
  if (noun !== "pr" && noun !== "mr" || options.has("--help", "-h", "--dry-run", "--disable-auto")) return undefined;
  if (["review", "comment", "note", "approve"].includes(verb) && third !== "list") return { action: "post", what };
  const creates = verb === "create" || verb === "new";
  if (verb === "merge" || verb === "accept" || creates && options.has("--auto-merge")) {
    return { action: "merge", what, cwd };
  }
  const head = options.value(...program === "gh" ? ["-H", "--head"] : ["-s", "--source-branch"])?.text;
  return creates ? { action: "open", what, cwd, head, repo: options.value("-R", "--repo")?.text } : undefined;
}

export function forgeToolCall({ tool, input }: ToolCall): ForgeCall | undefined {
  if (!tool.startsWith("mcp__")) return undefined;
  const { action } = nameWords(tool), verb = action.match(/\b(create|merge|accept) (pull|merge) request$/)?.[1];
  if (!verb) return POST_TOOL.test(action) ? { action: "post", what: tool } : undefined;
  const head = input.head ?? input.source_branch;
  return {
    action: verb === "create" ? "open" : "merge",
    what: tool,
    head: typeof head === "string" ? head : undefined,
  };
}
