import { homedir } from "node:os";
import { realPath } from "../../core/files.ts";
import { isWithin } from "../../core/paths.ts";
import { effectsOf } from "../../guards/effects/effects-of.ts";
import type { FileEffect } from "../../guards/effects/effects.ts";
import { textOf } from "../../trail/files.ts";
import { type Block, blocksOf, textsOf } from "./rows.ts";

/** Most commands only read, and parsing them all would slow the first index down. */
const MAY_WRITE =
  />(?!&|\s*\/dev\/null)|\b(cp|mv|rm|ln|tee|touch|dd|truncate|unlink|patch|rsync|curl|wget)\s|\b(g?sed|perl|ruby|g?awk)\s[^|]*?-\w*i/;
const SCRATCH = /^(\/private)?\/(tmp|var\/(tmp|folders))\//;

/** A glob names no file for certain, and a new folder is no change. */
const isChange = ({ action, bulk, invocation }: FileEffect): boolean =>
  !bulk && action !== "read" && action !== "mode" && invocation?.program !== "mkdir";

/** The files that a shell call changes by name. Scratch files outside its folder are left out. */
export function shellEdits({ name, input = {} }: Block, cwd: string | undefined): string[] {
  if (name !== "Bash" || !cwd || !MAY_WRITE.test(textOf(input.command) ?? "")) return [];
  try {
    const paths = effectsOf({ tool: name, input }, { cwd, home: homedir() }).files.filter(isChange).map((it) =>
      it.path
    );
    return [...new Set(paths)].filter((path) => !SCRATCH.test(path) || isWithin(path, realPath(cwd)));
  } catch {
    // One command that cannot be followed must not cost the whole index.
    return [];
  }
}

/** A command that ends in an error has still run, as `sed -i … && npm test` has. One that was denied has not. */
export function tookEffect({ is_error: failed, content }: Block): boolean {
  return !failed || /^Exit code \d/.test(textsOf(blocksOf(content))[0] ?? "");
}
