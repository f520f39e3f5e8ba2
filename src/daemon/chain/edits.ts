import { existsSync, readFileSync } from "node:fs";
import { relative } from "node:path";
import { realPath } from "../../core/files.ts";
import type { Chain } from "../../chain/chain.ts";
import { isProduction, mayHoldInlineTests } from "../../chain/inspect.ts";
import { changesOnlyInlineTests } from "../../chain/integrity/test-paths.ts";
import { isStrict, WRITE_A_TEST } from "../../chain/obligations/tdd.ts";
import type { Payload } from "../../claude/event.ts";
import type { Reply } from "../../claude/reply.ts";
import { git } from "../../git/run.ts";
import { findWorktree } from "../../git/worktree.ts";
import type { Services } from "../services.ts";

function addsOnlyInlineTests(file: string, input: Record<string, unknown>): boolean {
  const before = existsSync(file) ? readFileSync(file, "utf8") : "";
  const after = input.content ?? before.replace(String(input.old_string), () => String(input.new_string));
  return changesOnlyInlineTests(file, before, String(after));
}

/** A file tool is about to write in the session of a chain: note the path, and apply strict TDD. */
export async function onEdit(
  services: Services,
  chain: Chain,
  { tool_input: input = {} }: Payload,
): Promise<Reply | undefined> {
  const named = input.file_path ?? input.notebook_path;
  if (typeof named !== "string" || !named.startsWith("/")) return undefined;
  const { root } = chain.place, file = realPath(named), path = relative(root, file);
  if (path.startsWith("../")) return undefined;
  if (!chain.written.has(path)) await chain.append({ type: "written", path });

  const waived = chain.decided("waive").some(({ target }) => target === "tdd");
  if (chain.red || waived || chain.paused || !isStrict(chain, services.chains.rules(chain))) return undefined;
  if (!isProduction(chain, path) || mayHoldInlineTests(path) && addsOnlyInlineTests(file, input)) return undefined;
  if (findWorktree(file)?.root !== root || !await services.chains.isCheckedOut(chain)) return undefined;
  if (await git(root, ["check-ignore", "--", path], { accept: [1] })) return undefined;
  return { decision: { verdict: "deny", reason: `Assay: ${path} is production code. ${WRITE_A_TEST}` } };
}
