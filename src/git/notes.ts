import { messageOf } from "../core/errors.ts";
import { oneLine } from "../core/text.ts";
import { readBlobs } from "./blobs.ts";
import { git, GitError, gitFields, gitLine } from "./run.ts";
import { withTrackerOf } from "./tracker-files.ts";

export const NOTES_REF = "refs/notes/assay";

const PUSH_ATTEMPTS = 3, NETWORK_TIMEOUT_MS = 60_000;
const NOBODY = { NAME: "Assay", EMAIL: "assay@localhost" };

let latestWrite: Promise<unknown> = Promise.resolve();

/** Runs a `git notes` command that commits. Those take no lock from read to write, so they go one at a time. */
function changeNotes(root: string, args: string[], ref = NOTES_REF): Promise<unknown> {
  const write = async () => {
    const known = await gitLine(root, ["-c", "user.useConfigOnly=true", "var", "GIT_COMMITTER_IDENT"], {
      accept: [128],
    });
    const identity = ["AUTHOR", "COMMITTER"].flatMap((role) =>
      Object.entries(NOBODY).map(([field, value]) => [`GIT_${role}_${field}`, value])
    );
    await git(root, ["notes", `--ref=${ref}`, ...args], { env: known ? {} : Object.fromEntries(identity) });
  };
  return latestWrite = latestWrite.then(write, write);
}

export function writeBlob(root: string, text: string): Promise<string> {
  return gitLine(root, ["hash-object", "-w", "--stdin"], { input: text });
}

/** A tree's note is filed under its content without the tracker's definitions, so that editing those keeps it. */
export async function noteKey(root: string, object: string): Promise<string> {
  const type = await gitLine(root, ["cat-file", "-t", object], { accept: [128] });
  return type === "tree" ? await withTrackerOf(root, object) : object;
}

/** Makes `blob` the note of `object`, byte for byte. */
export async function attachNote(root: string, object: string, blob: string): Promise<void> {
  await changeNotes(root, ["add", "--force", "-C", blob, await noteKey(root, object)]);
}

export async function removeNote(root: string, object: string): Promise<void> {
  await changeNotes(root, ["remove", "--ignore-missing", await noteKey(root, object)]);
}

export async function readNote(root: string, object: string): Promise<string | undefined> {
  const blob = await gitLine(root, ["notes", `--ref=${NOTES_REF}`, "list", await noteKey(root, object)], {
    accept: [1],
  });
  return blob ? (await readBlobs(root, [blob]))[0] : undefined;
}

/** The blob of each note in one commit of the notes, by the object that it is about. */
export async function listNotes(root: string, commit: string): Promise<Map<string, string>> {
  const entries = (await gitFields(root, ["ls-tree", "-r", "-z", commit])).map((entry) => entry.split(/[ \t]/));
  return new Map(entries.map(([, , blob, path]) => [path.replaceAll("/", ""), blob]));
}

/** The remote of the current branch, else `origin`, else the first there is. */
export async function defaultRemote(root: string, purpose: "fetch" | "push"): Promise<string | undefined> {
  const [remotes, branch] = await Promise.all([gitLine(root, ["remote"]), gitLine(root, ["branch", "--show-current"])]);
  const keys = [
    ...purpose === "push" ? [`branch.${branch}.pushRemote`, "remote.pushDefault"] : [],
    `branch.${branch}.remote`,
  ];
  const chosen = await Promise.all(keys.map((key) => gitLine(root, ["config", "--get", key], { accept: [1] })));
  const names = remotes.split("\n").filter(Boolean);
  return [...chosen, "origin", ...names].find((name) => names.includes(name));
}

/** Copies a remote's notes to the ref `into`. False if it has none. */
async function fetchInto(root: string, remote: string, into: string, env?: Record<string, string>): Promise<boolean> {
  const options = [
    "--quiet",
    "--no-tags",
    "--no-recurse-submodules",
    "--no-write-fetch-head",
    "--no-auto-gc",
    "--refmap=",
  ];
  try {
    await git(root, ["fetch", ...options, "--", remote, `${NOTES_REF}:${into}`], {
      env,
      timeoutMs: NETWORK_TIMEOUT_MS,
    });
    return true;
  } catch (error) {
    if (error instanceof GitError && error.message.includes("couldn't find remote ref")) return false;
    throw error;
  }
}

/** Merges a remote's notes into ours. Where both changed the note of one object, ours stays. */
async function fetchNotes(root: string, remote: string, env?: Record<string, string>): Promise<void> {
  const incoming = `refs/assay/incoming/${crypto.randomUUID()}`;
  if (!await fetchInto(root, remote, incoming, env)) return;
  await changeNotes(root, ["merge", "--quiet", "--strategy=ours", incoming])
    .finally(() => git(root, ["update-ref", "-d", incoming]));
}

/** Fetches notes, and says why if it could not: those that are here already can still be read. */
export async function tryFetchNotes(
  root: string,
  remote?: string,
  env?: Record<string, string>,
): Promise<string | undefined> {
  remote ??= await defaultRemote(root, "fetch");
  return remote && await fetchNotes(root, remote, env).then(() => undefined, async (error) => {
    const { redact } = await import("../secrets/redact.ts");
    return `Receipts could not be fetched: ${oneLine(redact(messageOf(error)), 400)}`;
  });
}

/** Never by force. False if the remote has notes that `ref` lacks, and an attempt is left. */
async function pushed(root: string, remote: string, ref: string, attempt: number, env?: Record<string, string>) {
  const options = ["--quiet", "--no-follow-tags", "--no-recurse-submodules"];
  try {
    await git(root, ["push", ...options, "--", remote, `${ref}:${NOTES_REF}`], { env, timeoutMs: NETWORK_TIMEOUT_MS });
    return true;
  } catch (error) {
    const isBehind = error instanceof GitError && /fetch first|non-fast-forward|cannot lock ref/.test(error.message);
    if (isBehind && attempt < PUSH_ATTEMPTS) return false;
    throw error;
  }
}

/** Pushes all our notes. When the remote has some that we lack, they are merged first. */
export async function pushNotes(root: string, remote: string, env?: Record<string, string>): Promise<void> {
  for (let attempt = 1; !await pushed(root, remote, NOTES_REF, attempt, env); attempt++) {
    await fetchNotes(root, remote, env);
  }
}

/**
 * Adds our notes of some objects to the remote's own, so that neither the others nor their history go along.
 * `choose` is given the objects that have a note there. Returns whether it chose any.
 */
export async function pushNotesOf(
  root: string,
  remote: string,
  choose: (theirs: ReadonlySet<string>) => string[],
  env?: Record<string, string>,
): Promise<boolean> {
  const ours = await listNotes(root, NOTES_REF);
  for (let attempt = 1;; attempt++) {
    const outgoing = `${NOTES_REF}-outgoing/${crypto.randomUUID()}`;
    try {
      const theirs = new Set(
        await fetchInto(root, remote, outgoing, env) ? (await listNotes(root, outgoing)).keys() : [],
      );
      const chosen = new Set(choose(theirs)).intersection(ours), lacking = chosen.difference(theirs);
      for (const object of lacking) await changeNotes(root, ["add", "-C", ours.get(object)!, object], outgoing);
      if (lacking.size === 0 || await pushed(root, remote, outgoing, attempt, env)) return chosen.size > 0;
    } finally {
      await git(root, ["update-ref", "-d", outgoing]);
    }
  }
}

export async function hasNotes(root: string): Promise<boolean> {
  return await gitLine(root, ["for-each-ref", NOTES_REF]) !== "";
}
