// The options by which `add` and `edit` describe a change to a feature, a journey or the product.
import { isAbsolute, relative, resolve } from "node:path";
import type { Command } from "commander";
import { UsageError } from "../../core/errors.ts";
import { findWorktree } from "../../git/worktree.ts";
import { CLASSES, DATA_KINDS, JOURNEY_TYPES, PRIORITIES } from "../../tracker/vocabulary.ts";
import { ask, type OutputOptions, print } from "../output.ts";

/** An option, the dotted field that it stands for, and its help. A switch has no <value>, and "..." marks a list. */
type Field = [usage: string, field: string, help: string, parse?: (value: string) => unknown];

export type FieldOptions = OutputOptions & Record<string, unknown>;

/** Paths are typed from the current folder, and stored from the top of the repository. */
function fromTop(path: string): string {
  const cwd = Deno.realPathSync(Deno.cwd()), root = findWorktree(cwd)?.root ?? cwd;
  return relative(root, isAbsolute(path) ? path : resolve(cwd, path)) || ".";
}

/** "a: b: c" as named parts. The last part keeps any further colon. */
const parts = (...names: string[]) => (value: string) => {
  const given = value.split(/:\s+/), last = names.length - 1;
  const values = [...given.slice(0, last), given.slice(last).join(": ")];
  return Object.fromEntries(names.flatMap((name, at) => values[at] ? [[name, values[at]]] : []));
};

export const FIELDS = {
  feature: [
    ["description <text>", "description", "what it is for"],
    ["priority <level>", "priority", PRIORITIES.join(", ")],
    ["component <name>", "component", "the part of the product"],
    ["tier <name>", "tier", "the lowest tier that has it"],
    ["parent <key>", "parent", "the feature that it is a part of"],
    ["criterion <text>...", "criteria", "something that must hold"],
    ["source <path>...", "sources", "a file, folder or glob of its code", fromTop],
    ["test <path>...", "tests", "a file, folder or glob of its tests", fromTop],
    ["doc <path>...", "docs", "a file, folder or glob of its docs", fromTop],
    ["unlink <path>...", "unlinked", "a file that a chain changed, and that is no part of it", fromTop],
    ["classification <class>", "security.classification", CLASSES.join(", ")],
    ["data <kind>...", "security.data", DATA_KINDS.join(", ")],
    [
      "threat <text>...",
      "security.threats",
      '"STRIDE kind: threat: mitigation"',
      parts("stride", "threat", "mitigation"),
    ],
    ["backlog", "backlog", "leave it out of the next release"],
    ["deprecated", "deprecated", "leave it out of every release"],
  ],
  journey: [
    ["description <text>", "description", "what the user is after"],
    ["type <type>", "type", JOURNEY_TYPES.join(", ")],
    ["persona <text>", "persona", "who takes it"],
    ["tier <name>", "tier", "the lowest tier that has it"],
    ["step <step>...", "steps", '"KEY", or "KEY: action: expected result"', parts("feature", "action", "expect")],
  ],
  product: [
    ["name <name>", "name", "what it is called"],
    ["description <text>", "description", "what it is"],
    ["vision <path>", "vision", "its vision document", fromTop],
    ["component <name>...", "components", '"name", or "name: description"', parts("name", "description")],
    ["tier <name>...", "tiers", "likewise, lowest first", parts("name", "description")],
    ["release-tags <glob>", "release.tags", "which tags are releases"],
    ["release-docs <rule>", "release.docs", "optional or required"],
  ],
} satisfies Record<string, Field[]>;

type Kind = keyof typeof FIELDS;

const nameOf = (usage: string): string => usage.split(" ")[0];
const camel = (name: string): string => name.replace(/-(.)/g, (_, letter) => letter.toUpperCase());

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function withFields(command: Command, kind: Kind, { removing = false } = {}): Command {
  for (const [usage, , help] of FIELDS[kind]) {
    const name = nameOf(usage);
    if (usage.endsWith("...")) {
      command.option(`--${usage.slice(0, -3)}`, `${help} (repeatable)`, collect);
      if (removing) command.option(`--remove-${name} <item>`, "by its text or number (repeatable)", collect);
    } else {
      command.option(`--${usage}`, help);
      if (removing && usage === name) command.option(`--no-${name}`, `take back --${name}`);
    }
  }
  return command;
}

function changeOf(kind: Kind, options: FieldOptions): Record<string, unknown> {
  const change: Record<string, unknown> = {};
  const set = (outer: string, inner: string | undefined, value: unknown) =>
    change[outer] = inner ? { ...change[outer] as object, [inner]: value } : value;
  for (const [usage, field, , parse = (value: string) => value] of FIELDS[kind] as Field[]) {
    const given = options[camel(nameOf(usage))],
      removed = options[camel(`remove-${nameOf(usage)}`)] as string[] | undefined;
    const [outer, inner] = field.split(".");
    if (removed) {
      set(
        "remove",
        field,
        removed.map((item) => parse === fromTop && !/^\d+$/.test(item) ? fromTop(item) : item),
      );
    }
    if (Array.isArray(given)) set("add", field, given.map(parse));
    else if (given !== undefined) set(outer, inner, typeof given === "string" && given ? parse(given) : given);
  }
  return change;
}

/** Writes one definition, and prints it. `own` is what the command's arguments say. */
export async function define(kind: Kind, own: Record<string, unknown>, options: FieldOptions): Promise<void> {
  const change = { ...own, ...changeOf(kind, options) };
  if (Object.entries(change).every(([name, value]) => name === "edit" || value === undefined)) {
    throw new UsageError(`Say what to change. \`assay ${kind} edit --help\` lists the options.`);
  }
  const { data, text } = await ask("track", kind === "product" ? { product: change } : { [`${kind}s`]: [change] });
  print({ data: (data as { written: object[] }).written[0] ?? { changed: false }, text }, options);
}
