// Whole files are compared, not patches: a patch hides files marked `-diff`, and splits a key from its header.
import { Refusal } from "../../core/errors.ts";
import { gitFields } from "../../git/run.ts";
import { detectSecrets, type Secret } from "../../secrets/detect.ts";
import { type Leak, leaksOf, newSince } from "../../secrets/leak.ts";
import { blobTexts, type Repository } from "./blobs.ts";

const RAW = ["--raw", "-z", "--no-abbrev", "--find-renames", "--no-relative", "--no-color"];
const MAX_COMMITS = 20_000;

interface Change {
  readonly path: string;
  readonly blob: string;
  /** Names of the versions that it replaces. */
  readonly earlier: readonly string[];
  readonly commit?: string;
}

/** Reads `--raw -z` output. Any other field is a commit's id and message. */
function parseRaw(fields: readonly string[]): { changes: Change[]; messages: Map<string, string> } {
  const changes: Change[] = [], messages = new Map<string, string>();
  let commit: string | undefined;
  for (let at = 0; at < fields.length; at++) {
    const field = fields[at].trimStart(), parents = field.match(/^:*/)![0].length;
    if (parents > 0) {
      const parts = field.split(" "), status = parts.pop()!, blob = parts.pop()!;
      at += parents === 1 && /^[RC]/.test(status) ? 2 : 1;
      changes.push({ path: fields[at], blob, earlier: parts.slice(-parents), commit });
    } else if (field) messages.set(commit = field.slice(0, 10), field.slice(field.indexOf(" ") + 1));
  }
  return { changes, messages };
}

async function leaksIn(repository: Repository, changes: readonly Change[]): Promise<Leak[]> {
  const secretsOf = new Map<string, Secret[]>();
  for await (const [blob, text] of blobTexts(repository, changes.map(({ blob }) => blob))) {
    const secrets = await detectSecrets(text);
    if (secrets.length > 0) secretsOf.set(blob, secrets);
  }
  const suspect = changes.filter(({ blob }) => secretsOf.has(blob));
  const versions = new Map(await Array.fromAsync(blobTexts(repository, suspect.flatMap(({ earlier }) => earlier))));
  const leaks: Leak[][] = [];
  for (const { path, blob, earlier, commit } of suspect) {
    const added = await newSince(earlier.map((name) => versions.get(name) ?? ""), secretsOf.get(blob)!);
    leaks.push(await leaksOf(path, added, { commit }));
  }
  return leaks.flat();
}

export async function messageLeaks(message: string, commit?: string): Promise<Leak[]> {
  return await leaksOf("commit message", await detectSecrets(message), { commit });
}

/** The credentials that the index adds to `base`, which is HEAD unless given. */
export async function stagedLeaks(
  repository: Repository,
  pathspecs: readonly string[],
  base?: string,
): Promise<Leak[]> {
  const args = ["diff", "--cached", ...RAW, ...base ? [base] : [], "--", ...pathspecs];
  const { changes } = parseRaw(await gitFields(repository.cwd, args, { env: repository.env }));
  // What a merge brings in has been committed before.
  const otherParent = base ? "HEAD^2" : "MERGE_HEAD";
  const merged = changes.map((change) => ({
    ...change,
    earlier: [...change.earlier, `${otherParent}:${change.path}`],
  }));
  return await leaksIn(repository, merged);
}

/** The credentials that the commits selected by `revisions` add, even where a later one takes them out again. */
export async function historyLeaks(repository: Repository, revisions: readonly string[]): Promise<Leak[]> {
  const args = [
    "log",
    ...RAW,
    "-c",
    "--root",
    "--no-show-signature",
    "--format=%H %B",
    `--max-count=${MAX_COMMITS + 1}`,
  ];
  const { changes, messages } = parseRaw(await gitFields(repository.cwd, [...args, ...revisions, "--"]));
  if (messages.size > MAX_COMMITS) {
    throw new Refusal(`More than ${MAX_COMMITS} commits are new, which is too many to check for credentials.`);
  }
  const inMessages: Leak[][] = [];
  for (const [commit, message] of messages) inMessages.push(await messageLeaks(message, commit));
  return [await leaksIn(repository, changes), ...inMessages].flat();
}
