import { matchesAny } from "../../core/globs.ts";
import type { Seat } from "./facts.ts";
import { blocks, type Finding } from "./findings.ts";
import type { Persona } from "./team.ts";

const SMALL = { files: 5, lines: 80 };

const SENSITIVE_WORD = new RegExp(
  "^(o?auth[nz]?\\d?|authenticat\\w*|authori[sz]\\w*|log[io]n|signin|sso|saml|jwt|passw(or)?ds?|credentials?|secrets?|" +
    "permissions?|rbac|acl|security|(en|de)?crypt\\w*|ciphers?|tls|payments?|billing|checkout|stripe|migrat\\w+)$",
);
const SENSITIVE_FOLDER = /(^|\/)(config|\.assay|\.github\/workflows)\/|(^|\/)\.gitlab-ci\.yml$/;

/** Paths that always get the security seat, and are flagged for a person. */
export function sensitiveAmong(paths: readonly string[], globs: readonly string[]): string[] {
  const configured = matchesAny(globs);
  const words = (path: string) => path.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase().split(/[^a-z\d]+/);
  return paths.filter((path) =>
    configured(path) || SENSITIVE_FOLDER.test(path) || words(path).some((word) => SENSITIVE_WORD.test(word))
  );
}

export interface PanelFacts {
  /** It reviews the whole change, not only what came after the last review. */
  first: boolean;
  tree: string;
  paths: readonly string[];
  changedLines: number;
  parts: readonly string[];
  sensitive: boolean;
  depth: "lean" | "full";
  personas: readonly Persona[];
  findings: readonly Finding[];
}

/** The roles of the team's personas that care about one of `paths`. */
export function personaRoles(personas: readonly Persona[], paths: readonly string[]): string[] {
  return personas.filter((persona) => persona.paths.length === 0 || paths.some(matchesAny(persona.paths)))
    .map(({ name }) => `persona:${name}`);
}

export const nameOfRole = (role: string): string => role.replace("persona:", "persona ");

function rolesFor({ first, paths, changedLines, parts, sensitive, depth, personas }: PanelFacts): string[] {
  if (paths.length === 0) return [];
  const small = paths.length <= SMALL.files && changedLines <= SMALL.lines && parts.length === 1;
  const panel = ["correctness", "design", "security", ...depth === "full" ? ["tests", "conventions"] : []];
  const builtIn = first
    ? small && !sensitive && depth === "lean" ? ["general"] : panel
    : ["fixes", ...small ? sensitive ? ["security"] : [] : panel.slice(1)];
  return [...builtIn, ...personaRoles(personas, paths), ...first ? ["judge"] : []];
}

/** The seats of a round: each role once for each part of the diff, and whoever has to rule on standing findings. */
export function chooseSeats(facts: PanelFacts): Seat[] {
  const { parts, tree } = facts;
  const seats = rolesFor(facts).flatMap((role) =>
    parts.map((_, part): Seat => {
      const name = nameOfRole(role) + (parts.length > 1 ? ` ${part + 1}/${parts.length}` : "");
      return { name, role, part, rulesOn: [] };
    })
  );
  for (const finding of facts.findings) {
    const disputed = blocks(finding) && finding.dispute?.heard === false;
    const mayBeFixed = finding.fate === "standing" && finding.severity !== "suggestion" && finding.tree !== tree;
    if (!disputed && !mayBeFixed) continue;
    const role = disputed ? "judge" : "fixes", able = seats.filter((seat) => seat.role === role);
    const seat = able.find(({ part }) => parts[part].includes(finding.path)) ?? able[0];
    if (seat) seat.rulesOn.push(finding.id);
    else if (blocks(finding)) seats.push({ name: role, role, part: 0, rulesOn: [finding.id] });
  }
  return seats;
}
