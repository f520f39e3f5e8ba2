import type { Effects, FileEffect } from "./effects/effects.ts";
import { locate } from "./effects/paths.ts";
import type { Surroundings, ToolCall } from "./guard.ts";
import { nameWords } from "./tool-names.ts";

const MAX_PATHS = 200;
const NAMES_A_PATH = /(paths?|files?|filename|dir|directory|folder|source|destination|database|db|ur[il])$/i;
const WORKS_ON_FILES = /\b(file\w*|fs|desktop|serena)\b/;

const ACTIONS: [RegExp, FileEffect["action"]][] = [
  [/\b(delete|remove|move|rename) (file|directory|folder|path)/, "delete"],
  [/\b(write|create|save) (\w+ )?file/, "write"],
  [/\b(edit|patch|replace|insert|append|modify|update) (\w+ )?(file|block|content|text|lines?)/, "edit"],
];

/** What an MCP tool would do to local files, as far as its name and arguments tell. */
export function mcpEffects({ tool, input }: ToolCall, { cwd, home }: Surroundings): Effects {
  const { server, action: words } = nameWords(tool);
  const action = ACTIONS.find(([pattern]) => pattern.test(words))?.[1] ?? "read";
  const textOf = (value: unknown) => typeof value === "string" ? value : undefined;
  const edits = [input.edits ?? input].flat().map((edit) => Object(edit));
  const added = edits.map((edit) => textOf(edit.content ?? edit.newText ?? edit.new_string) ?? "").join("\n");
  const named = Object.entries(input).filter(([key]) => NAMES_A_PATH.test(key)).flatMap(([key, value]) =>
    [value].flat().slice(0, MAX_PATHS).flatMap((operand) => {
      const name = textOf(operand)?.replace(/^file:\/\//, "").replace(/^~(?=\/|$)/, () => home) ?? "";
      // To a server that is not about local files, a relative name means something else.
      const path = locate(name, WORKS_ON_FILES.test(server) ? cwd : undefined);
      return path ? [{ key, path, operand: name }] : [];
    })
  );
  const target = named.find(({ key }) => /^(dest|new|target)/i.test(key));
  const files = named.map(({ path, operand }): FileEffect => {
    if (target?.path === path) return { action: "write", path, operand, source: named[0].path };
    if (action === "delete") return { action, path, operand, recursive: true, movedTo: target?.path };
    return { action, path, operand, added: action === "read" ? undefined : added || undefined };
  });
  return { invocations: [], git: [], files };
}
