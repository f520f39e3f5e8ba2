import { existsSync, readFileSync } from "node:fs";
import { relative } from "node:path";
import { realPath } from "../../core/files.ts";
import { isWithin } from "../../core/paths.ts";
import type { Chain } from "../../chain/chain.ts";
import { flowOf } from "../../chain/flows/index.ts";
import { isProduction, mayHoldInlineTests } from "../../chain/inspect.ts";
import { changesOnlyInlineTests } from "../../chain/integrity/test-paths.ts";
import { callDecide } from "../../chain/obligations/obligation.ts";
import { isStrict, WRITE_A_TEST } from "../../chain/obligations/tdd.ts";
import type { Payload } from "../../claude/event.ts";
import type { Reply } from "../../claude/reply.ts";
import { git } from "../../git/run.ts";
import { findWorktree } from "../../git/worktree.ts";
import { despiteStoreFault } from "../../store/fault.ts";
import type { Services } from "../services.ts";

type Input = Record<string, unknown>;

function addsOnlyInlineTests(file: string, input: Input): boolean {
  const before = existsSync(file) ? readFileSync(file, "utf8") : "";
  const after = input.content ?? before.replace(String(input.old_string), () => String(input.new_string));
  return changesOnlyInlineTests(file, before, String(after));
}

function refusedByTdd(services: Services, chain: Chain, file: string, path: string, input: Input): string | undefined {
  const waived = chain.decided("waive").some(({ target }) => target === "tdd");
  if (chain.red || waived || !chain.approved || !isStrict(chain, services.chains.rules(chain))) return undefined;
  if (!isProduction(chain, path) || mayHoldInlineTests(path) && addsOnlyInlineTests(file, input)) return undefined;
  return `${path} is production code. ${WRITE_A_TEST}`;
}

const deny = (reason: string): Reply => ({ decision: { verdict: "deny", reason: `Assay: ${reason}` } });

/** A file tool is about to write in the session of a chain: note the path, and apply the flow's rules and strict TDD. */
export async function onEdit(
  services: Services,
  chain: Chain,
  { tool_input: input = {}, agent_id: agent }: Payload,
): Promise<Reply | undefined> {
  const named = input.file_path ?? input.notebook_path;
  if (typeof named !== "string" || !named.startsWith("/")) return undefined;
  const shift = agent ? chain.crew.spawnOf(agent) : undefined, seat = shift?.finished ? undefined : shift?.seat;
  const root = seat?.root ?? chain.place.root, file = realPath(named), path = relative(root, file);
  const theirs = [...chain.crew.offered, ...chain.crew.spawns.map(({ seat }) => seat)]
    .find((other) => other.root && other.root !== root && isWithin(file, other.root));
  if (theirs && !chain.paused) {
    return deny(`that worktree belongs to the seat ${theirs.name}. Edit nothing there.`);
  }
  if (path.startsWith("../")) {
    return seat?.root && isWithin(file, chain.place.root)
      ? deny(`your worktree is ${root}. Edit only there.`)
      : undefined;
  }
  // An aside that was left unfinished has no say in the person's later work.
  const idle = !seat && services.chainHooks.turns.isIdle(chain);
  const lifted = chain.paused || !seat && services.configs.for(chain.place.root).offHere;
  const reason = !lifted && !(idle && chain.opened.aside) &&
    (flowOf(chain.plan).refuseEdit?.(chain, { path, seat }) ?? refusedByTdd(services, chain, file, path, input));
  const applies = reason && findWorktree(file)?.root === root && await services.chains.isCheckedOut(chain);
  if (applies && !await git(root, ["check-ignore", "--", path], { accept: [1] })) {
    return deny(idle ? `${reason} If the user has turned to other work, ${callDecide("pause")}.` : reason);
  }
  if (!chain.written.has(path)) await chain.append({ type: "written", path }).catch(despiteStoreFault);
}
