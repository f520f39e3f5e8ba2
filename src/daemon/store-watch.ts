import type { Payload } from "../claude/event.ts";
import type { Reply } from "../claude/reply.ts";
import { entryAt } from "../core/files.ts";
import { despiteStoreFault, type StoreFault } from "../store/fault.ts";
import type { Ledger } from "../store/ledger.ts";
import type { Salvage } from "../store/salvage.ts";
import { isMarkedDamaged, markDamaged, storePath, type Watch } from "../store/store.ts";
import { log } from "./log.ts";

/** A fault that has not come again for this long is over. */
const FAULT_LASTS_MS = 60_000;
const SHOWS_NOTICES = new Set(["SessionStart", "UserPromptSubmit", "PreToolUse", "Stop"]);

/** Follows the state of the database, and tells each session's person once when it is in trouble. */
export class StoreWatch implements Watch {
  /** What became of a damaged database at this start. */
  salvaged?: string;
  private news?: { text: string; until: number; told: Set<string> };
  private inode?: number;

  constructor(private readonly home: string) {}

  /** Notes which file is open, and enters a salvage in its ledger. */
  async begin(ledger: Ledger): Promise<void> {
    const { salvaged: reason } = this;
    this.inode = entryAt(storePath(this.home))?.ino;
    if (!reason) return;
    await ledger.record({ action: "salvage", subject: "database", reason, channel: "daemon" }).catch(despiteStoreFault);
  }

  onFault(fault: StoreFault): void {
    this.announce(`${fault.message} The guards still work; chains wait.`, FAULT_LASTS_MS);
    if (fault.kind === "damaged") Promise.try(markDamaged, this.home).catch((error) => log(this.home, error));
  }

  onSalvage({ kept, incomplete }: Salvage): void {
    const outcome = !incomplete
      ? "Nothing in it could be read, so open chains need a new plan."
      : incomplete.length > 0
      ? `What could be read was carried over. Not complete: ${incomplete.join(", ")}.`
      : "All of its records were carried over.";
    this.salvaged = `The database was damaged, and is kept as ${kept}. ${outcome}`;
    this.announce(this.salvaged, Infinity);
  }

  noticeFor({ session_id: session, hook_event_name: name }: Payload): Reply | undefined {
    const { news } = this;
    if (!news || news.told.has(session) || !SHOWS_NOTICES.has(name) || Date.now() > news.until) return undefined;
    news.told.add(session);
    return { notice: `Assay: ${news.text}` };
  }

  /** Whether only a new start helps. Writes to a file that was deleted or replaced would succeed, and be lost. */
  needsReopening(): boolean {
    return entryAt(storePath(this.home))?.ino !== this.inode || isMarkedDamaged(this.home);
  }

  private announce(text: string, forMs: number): void {
    const same = this.news?.text === text && Date.now() <= this.news.until ? this.news : undefined;
    if (!same) log(this.home, text);
    this.news = { text, until: Date.now() + forMs, told: same?.told ?? new Set() };
  }
}
