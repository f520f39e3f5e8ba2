// Which of the model's changes a person has to agree to.
import { isDeepStrictEqual } from "node:util";
import { lacking } from "../core/lists.ts";
import { count, oneLine, someOf } from "../core/text.ts";
import type { Rewrite } from "./changes.ts";
import { type Fields, isFields } from "./schema.ts";

/** No release check reads these. */
const FREE = /^(description|priority|component|tier|persona|security\.threats)$/;
/** More of these only asks more of a release. */
const FREE_TO_EXTEND = /^(sources|tests)$/;

function flat(fields: Fields, prefix = ""): [string, unknown][] {
  return Object.entries(fields).flatMap(([name, value]) =>
    isFields(value) ? flat(value, `${prefix}${name}.`) : [[prefix + name, value]]
  );
}

const shown = (value: unknown): string =>
  oneLine(String(isFields(value) ? Object.values(value)[0] : value ?? "none"), 60);

function differences({ before = {}, after }: Rewrite): string[] {
  const old = new Map(flat(before)), now = new Map(flat(after));
  return [...new Set([...old.keys(), ...now.keys()])].flatMap((name) => {
    const was = old.get(name), is = now.get(name);
    if (FREE.test(name) || isDeepStrictEqual(was, is)) return [];
    if (!Array.isArray(was) || !Array.isArray(is)) return [`${name}: ${shown(was)} → ${shown(is)}`];
    const lost = lacking(was, is, JSON.stringify), gained = lacking(is, was, JSON.stringify);
    return [
      ...lost.length > 0 ? [`${name} without ${someOf(lost.map(shown), 10)}`] : [],
      ...gained.length > 0 && !FREE_TO_EXTEND.test(name) ? [`${name} with ${someOf(gained.map(shown), 10)}`] : [],
    ];
  });
}

function newcomer({ after }: Rewrite): string {
  const marks = [
    (after.security as Fields | undefined)?.classification,
    after.type,
    ...["discovered", "backlog", "deprecated"].filter((flag) => after[flag]),
  ].filter(Boolean);
  return oneLine(String(after.title), 60) + (marks.length > 0 ? ` (${marks.join(", ")})` : "");
}

/** Undefined where the changes add nothing to the product, and make no release easier. */
export function consentFor(rewrites: readonly Rewrite[]): string | undefined {
  const changed = rewrites.filter(({ before }) => before).flatMap((rewrite) => {
    const found = differences(rewrite);
    return found.length > 0 ? [`Change ${rewrite.key}: ${found.join("; ")}`] : [];
  });
  const added = Map.groupBy(rewrites.filter(({ before }) => !before), ({ kind }) => kind);
  const lines = [
    ...changed,
    ...[...added].map(([kind, all]) => `Add ${count(all.length, kind)}: ${all.map(newcomer).join("; ")}`),
  ];
  return lines.length > 0 ? ["Assay: Write this to the tracker, in .assay/?", ...lines].join("\n") : undefined;
}
