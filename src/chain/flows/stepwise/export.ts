import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { messageOf, Refusal } from "../../../core/errors.ts";
import { isWithin } from "../../../core/paths.ts";
import { printable } from "../../../core/text.ts";
import type { Chain } from "../../chain.ts";
import type { Chains } from "../../chains.ts";
import { markdownOf, type Report } from "./report.ts";

export const EXPORT_FOLDER = ".assay/plans";

/** Writes the JSON and the Markdown into `folder`, under names that only this chain uses. Gives both paths. */
export async function writeExport(chain: Chain, report: Report, folder: string, chains: Chains): Promise<string[]> {
  const stem = join(folder, `${report.flow}-${chain.id}`), { root } = chain.place;
  const texts = {
    [`${stem}.json`]: `${JSON.stringify(report, null, 2)}\n`,
    [`${stem}.md`]: printable(markdownOf(chain, report)),
  };
  try {
    const isNew = !existsSync(folder);
    mkdirSync(folder, { recursive: true });
    // Otherwise a wargame's plan would become part of the change that carries it out.
    if (isNew && folder.endsWith(`/${EXPORT_FOLDER}`)) writeFileSync(join(folder, ".gitignore"), "*\n");
    for (const [path, text] of Object.entries(texts)) {
      // A link in its place is replaced, not followed.
      rmSync(path, { force: true });
      writeFileSync(path, text, { flag: "wx" });
    }
  } catch (error) {
    throw new Refusal(
      `Could not export to ${folder}: ${
        messageOf(error)
      }. Clear that up, or name another folder to \`assay stepwise export\`.`,
    );
  }
  // Assay wrote them, so they are no part of any change that is under way.
  const paths = Object.keys(texts).filter((path) => isWithin(path, root)).map((path) => relative(root, path));
  for (const live of paths.length > 0 ? chains.live(root) : []) await live.append({ type: "outputs", paths });
  return Object.keys(texts);
}
