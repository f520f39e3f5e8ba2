import * as z from "zod";
import { chainData, describeChain } from "../../../chain/describe.ts";
import { OFF_HERE } from "../../../config/off-here.ts";
import { VERSION } from "../../../core/self.ts";
import { oneLine } from "../../../core/text.ts";
import { findWorktree } from "../../../git/worktree.ts";
import type { LedgerEntry } from "../../../store/ledger.ts";
import { configMessages } from "../../config-notices.ts";
import { type Operation, operation } from "../../operation.ts";

function ledgerLine({ at, action, subject, reason, channel, chain }: LedgerEntry): string {
  const when = new Date(at).toISOString().slice(0, 16).replace("T", " ");
  const what = reason ? `${action} ${subject}: ${reason}` : `${action} ${subject}`;
  return oneLine(`${when} UTC ${chain ? `[${chain}] ` : ""}${what} (${channel})`);
}

export const status: Operation = operation({
  name: "status",
  callers: ["person"],
  input: z.unknown(),

  async run(_, { services, cwd }) {
    const { chains } = services, worktree = findWorktree(cwd), chain = worktree && await chains.current(worktree);
    const standing = chain && await chains.assess(chain),
      ledger = chain ? await services.ledger.list({ chain: chain.id }) : [];
    const parked = chains.live(worktree?.root ?? "").filter((other) => other !== chain);
    const loaded = services.configs.for(worktree?.root);
    const config = [...configMessages(loaded), ...loaded.offHere ? [OFF_HERE] : []];
    const daemon = {
      pid: Deno.pid,
      version: VERSION,
      startedAt: services.startedAt,
      memoryBytes: Deno.memoryUsage().rss,
    };
    const none = worktree
      ? "No chain here. In Claude Code, /assay:build opens one."
      : "Not in a git repository: guards work here, chains do not.";
    const text = [
      standing ? describeChain(chain, standing) : none,
      ...ledger.length > 0 ? ["Ledger:", ...ledger.map(ledgerLine)] : [],
      ...parked.map(({ id, place }) => `Chain ${id} waits on branch ${place.branch}.`),
      ...config,
      `The daemon is running (pid ${daemon.pid}, version ${VERSION}).`,
    ].join("\n");
    return { data: { daemon, chain: standing ? { ...chainData(chain, standing), ledger } : null, config }, text };
  },
});

export const ledger: Operation<{ limit: number }> = operation({
  name: "ledger",
  callers: ["person"],
  input: z.object({ limit: z.coerce.number().int().positive() }),

  async run({ limit }, { services }) {
    await services.guarding.switches.noticeEdits();
    const entries = await services.ledger.list({ limit });
    return {
      data: entries,
      text: entries.map(ledgerLine).join("\n") || "Nothing has been waived, paused or released.",
    };
  },
});
