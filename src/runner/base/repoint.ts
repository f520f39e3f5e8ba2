import { readFile, readlink, symlink, unlink, writeFile } from "node:fs/promises";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { isWithin } from "../../core/paths.ts";
import { find } from "../files.ts";
import { type Move, movedPath, movedText } from "./redirect.ts";

/** Files in which installers write down where the project is: launchers, editable installs and local settings. */
const POINTERS = ["*/bin/*", "*/.bin/*", "*.pth", "*.egg-link", "*/_*editable*.py", "*/direct_url.json", "*/.env*"];

/** Makes `copy`, a copy of `source`, lead to the checkout wherever the original leads to the worktree. */
export async function repoint(source: string, copy: string, move: Move): Promise<void> {
  for (const link of await find(copy, ["-type", "l"])) {
    const written = await readlink(link), original = resolve(dirname(join(source, relative(copy, link))), written);
    if (!isAbsolute(written) && isWithin(original, source)) continue;
    await unlink(link);
    await symlink(movedPath(original, move), link);
  }
  const named = POINTERS.flatMap((pattern) => ["-o", "-path", pattern]);
  for (const file of await find(copy, ["-type", "f", "-size", "-512", "(", ...named.slice(1), ")"])) {
    const text = await readFile(file, "utf8"), moved = text.includes("\0") ? text : movedText(text, move);
    if (moved !== text) await writeFile(file, moved);
  }
}
