import * as z from "zod";
import { UsageError } from "../../core/errors.ts";
import { pluginTexts, VERSION } from "../../core/self.ts";
import { oneLine } from "../../core/text.ts";
import { type Operation, operation } from "../operation.ts";

function named(texts: Record<string, string>, path: RegExp): Map<string, string> {
  return new Map(
    Object.entries(texts).filter(([name]) => path.test(name)).map(([name, text]) => [path.exec(name)![1], text]),
  );
}

function contents(pages: Map<string, string>, skills: Map<string, string>): string {
  const headings = (text: string) => text.replace(/^```[^]*?^```/gm, "").match(/(?<=^#{1,3} ).+/gm) ?? [];
  return [
    `The manual of Assay ${VERSION}. Each page, with its headings:`,
    ...[...pages].map(([name, text]) => `- ${name}: ${headings(text).join(" · ")}`),
    "\nSkills:",
    ...[...skills].map(([name, text]) => `- /assay:${name}: ${text.match(/^description: (.*)/m)?.[1]}`),
  ].join("\n");
}

/** The plugin's folder is closed to the model, so the manual reaches it this way. */
export const help: Operation<{ pages: string[] }> = operation({
  name: "help",
  callers: ["main"],
  input: z.strictObject({ pages: z.array(z.string().max(100)).max(3).default([]) }),

  run({ pages: wanted }) {
    const texts = pluginTexts(), pages = named(texts, /^docs\/(.+)\.md$/);
    if (wanted.length === 0) return { data: null, text: contents(pages, named(texts, /^skills\/(.+)\/SKILL\.md$/)) };
    const found = wanted.map((name) => {
      const text = pages.get(name.toLowerCase().replace(/^docs\/|\.md(#.*)?$/g, ""));
      // The padding of tables would be a third of the tokens.
      if (text) return text.replace(/ {2,}\|/g, " |").replace(/-{4,}/g, "---");
      throw new UsageError(`The manual has no page "${oneLine(name)}". It has: ${[...pages.keys()].join(", ")}.`);
    });
    return { data: null, text: found.join("\n") };
  },
});
