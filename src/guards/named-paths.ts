import { resolve } from "node:path";
import type { Invocation } from "./effects/effects.ts";

const MAX_PATH = 4096;

/** Programs whose arguments are text, or whose files the effects already tell from their patterns. */
const TAKES_TEXT =
  /^(echo|printf|[ef]?grep|rg|ag|sed|g?awk|jq|yq|basename|dirname|export|local|declare|gh|glab|claude)$/;

/**
 * Every argument read as a path, for a program whose effects are not known.
 * That over-reads, so it suits only places that nothing ordinary would name.
 */
export function namedPaths({ program, args, cwd }: Invocation): string[] {
  if (TAKES_TEXT.test(program)) return [];
  return args.flatMap(({ text }, index) => {
    const isMessage = program === "git" && /^(-[a-z]*[meSG]|--message|--grep)$/.test(args[index - 1]?.text);
    if (isMessage || text.length > MAX_PATH) return [];
    const name = text.replace(/^(--?[\w-]+=|file:(\/\/)?)/, "");
    return name[0] === "/" || cwd ? [resolve(cwd ?? "/", name)] : [];
  });
}
