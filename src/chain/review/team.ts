import { basename } from "node:path";
import { messageOf } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import { readFiles } from "../../git/blobs.ts";
import { gitFields } from "../../git/run.ts";

export interface Persona {
  name: string;
  /** It joins a review that touches one of these; with none, every review. */
  paths: string[];
  instructions: string;
}

/** A repository's additions to its reviews. */
export interface Team {
  personas: Persona[];
  /** Text to add to briefs, by role or "all". */
  overlays: Map<string, string>;
  problems: string[];
}

/** Reads `.assay/personas/*.md` and `.assay/review/*.md` from the base, so a change cannot rewrite its own review. */
export async function readTeam(root: string, baseTree: string): Promise<Team> {
  const listed = await gitFields(root, [
    "ls-tree",
    "-z",
    "--name-only",
    baseTree,
    ".assay/personas/",
    ".assay/review/",
  ]);
  const team: Team = { personas: [], overlays: new Map(), problems: [] };
  for (const [path, saved] of await readFiles(root, baseTree, listed.filter((path) => /\.md$/i.test(path)))) {
    const name = oneLine(basename(path).slice(0, -3).toLowerCase()), text = saved.replace(/\r\n?/g, "\n").trim();
    if (path.startsWith(".assay/review/")) {
      team.overlays.set(name, text);
      continue;
    }
    const [, header = "", body] = text.match(/^(?:--- *\n([^]*?)\n--- *(?:\n|$))?([^]*)$/)!;
    const paths = await pathsIn(header).catch((error) => {
      team.problems.push(`${path}: ${oneLine(messageOf(error), 160)} It joins every review until that is corrected.`);
      return [];
    });
    team.personas.push({ name, paths, instructions: body.trim() });
  }
  return team;
}

async function pathsIn(header: string): Promise<string[]> {
  const fields = Object.entries((await import("yaml")).parse(header, { logLevel: "error" }) ?? {});
  const paths = [fields.find(([key]) => key.toLowerCase() === "paths")?.[1] ?? []].flat();
  if (paths.every((path) => typeof path === "string" && path)) return paths as string[];
  throw new Error('"paths" must be a list of quoted globs.');
}
