// The one place that names outside tools. Briefs name capabilities, and this file says what provides each.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { bullets } from "../../../core/text.ts";
import type { AgentKind } from "../../crew/persona.ts";
import { awaiting, type Obligation, type Situation } from "../../obligations/obligation.ts";
import type { ChainRecord } from "../../record.ts";
import { entryKind } from "../entries.ts";

interface Providers {
  /** How to use each program, best first. Only a builder can run one. */
  programs?: Record<string, string>;
  /** What always works. */
  builder: string;
  reviewer: string;
}

const CAPABILITIES = {
  "Repository discovery": {
    programs: { fd: "`fd PATTERN`", fdfind: "`fdfind PATTERN`" },
    builder: "`git ls-files`",
    reviewer: "Glob",
  },
  "Text search": { programs: { rg: "`rg -n PATTERN`" }, builder: "`git grep -n --untracked`", reviewer: "Grep" },
  "Structural search": {
    programs: { "ast-grep": "`ast-grep run --pattern PATTERN`", comby: "`comby PATTERN '' -match-only`" },
    builder: "Text search, then Read",
    reviewer: "Grep with `multiline`, then Read",
  },
  "Semantic search": {
    programs: { gopls: "`gopls references FILE:LINE:COLUMN` for Go, otherwise Text search for the name" },
    builder: "Text search for the name, then Read each use",
    reviewer: "Grep for the name, then Read each use",
  },
  "Knowledge retrieval": {
    builder: "Read the README, AGENTS.md, CLAUDE.md and docs; `git log` for the reasons",
    reviewer: "Read the README, AGENTS.md, CLAUDE.md and docs",
  },
  "Context economy": {
    builder: "Read by line range, and pipe long output through `tail`",
    reviewer: "Read by line range",
  },
  "Execution": { builder: "Bash", reviewer: "none" },
  "Validation": { builder: "the plan's commands, through Bash", reviewer: "the runs under What Assay ran" },
} satisfies Record<string, Providers>;

export type Capability = keyof typeof CAPABILITIES;

const toolsFound = entryKind<{ programs: string[] }>("tools");

/** Looks once for the programs on the session's PATH. It is listed only until that is done. */
export function toolSurvey({ record }: Situation): Obligation[] {
  if (toolsFound.last(record)) return [];
  const verdict = awaiting({
    kind: "act",
    act(chain, { env }) {
      const folders = (env.PATH ?? "").split(delimiter).filter(Boolean);
      const programs = Object.values<Providers>(CAPABILITIES).flatMap(({ programs = {} }) => Object.keys(programs))
        .filter((program) => folders.some((folder) => existsSync(join(folder, program))));
      return chain.append(toolsFound.fact({ programs }));
    },
  }, "Assay has yet to look for the tools that are present");
  return [{ id: "tools", ...verdict }];
}

export function describeCapabilities(record: ChainRecord, agent: AgentKind, needed: readonly Capability[]): string {
  const present = agent === "builder" && toolsFound.last(record)?.programs || [];
  return bullets(needed.map((name) => {
    const providers: Providers = CAPABILITIES[name];
    const best = Object.entries(providers.programs ?? {}).find(([program]) => present.includes(program));
    return `${name}: ${best?.[1] ?? providers[agent]}`;
  }));
}
