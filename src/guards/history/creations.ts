import { existsSync, lstatSync } from "node:fs";
import { dirname } from "node:path";
import { isWithin } from "../../core/paths.ts";
import type { FileEffect, GitCall } from "../effects/effects.ts";

/** A path that a session wrote, and whether its content began with that session. */
export type Mark = readonly [path: string, created: boolean];
export type Span = readonly [startedAt: number, endedAt: number];

/** What one call adds to the record, once it has run. */
export interface Addition {
  readonly marks: readonly Mark[];
  readonly span?: Span;
}

/** As much of a call's effects as tells what it may create. */
export interface Footprint {
  readonly files: readonly Pick<FileEffect, "action" | "path" | "bulk" | "source">[];
  readonly git: readonly Pick<GitCall, "subcommand">[];
  readonly invocations: { readonly length: number };
}

/** File times come from a coarser clock than `Date.now()`. */
const CLOCK_LAG_MS = 2;
/** How long the hook of a finished call may take to arrive. */
const HOOK_LAG_MS = 2000;
/** A refused call never ends, so only the latest are kept. */
const MAX_PENDING = 64;
/** A file from a shell command further back counts as not the session's, which only makes the guards more careful. */
export const MAX_SPANS = 1000;
/** These put old content into new files. */
const RESTORES = /^(stash|checkout|switch|restore|reset|rebase|merge|pull|apply|am|cherry-pick|revert)$/;

/** What one session brought into being. */
export class Creations {
  private readonly marks: Map<string, boolean>;
  private readonly pending = new Map<string, { marks: Mark[]; startedAt?: number }>();

  constructor(marks: readonly Mark[] = [], private readonly spans: Span[] = []) {
    this.marks = new Map(marks);
  }

  /** Whether the session created `path` or a folder above it, and moved nothing older there. */
  includes(path: string): boolean {
    for (const [marked, created] of this.marks) if (!created && isWithin(marked, path)) return false;
    for (let at = path; at !== "/"; at = dirname(at)) {
      const created = this.marks.get(at);
      if (created !== undefined) return created;
      if (this.bornInShell(at)) return true;
    }
    return false;
  }

  /** Notes what is there before a call runs. `sed -i` and the like give an old file a new birth time. */
  begin(callId: string, { files, git, invocations }: Footprint, now: number): void {
    const marks = new Map<string, boolean>();
    let hidesOldFiles = git.some(({ subcommand }) => RESTORES.test(subcommand));
    for (const { action, path, bulk, source } of files) {
      if (action === "read" || action === "delete" || action === "mode") continue;
      if (bulk) hidesOldFiles ||= action === "edit";
      else if (source && files.some((file) => file.action === "delete" && file.path === source)) {
        marks.set(path, marks.get(source) ?? this.includes(source));
      } else if (!existsSync(path)) marks.set(path, true);
      else if (!this.marks.has(path)) marks.set(path, this.bornInShell(path));
    }
    const startedAt = invocations.length > 0 && !hidesOldFiles ? now - CLOCK_LAG_MS : undefined;
    if (marks.size === 0 && startedAt === undefined) return;
    this.pending.set(callId, { marks: [...marks], startedAt });
    if (this.pending.size > MAX_PENDING) this.pending.delete(this.pending.keys().next().value!);
  }

  /** The client says that a call made `path`. That holds even if the call's start was not seen. */
  confirm(path: string): Addition {
    this.marks.set(path, true);
    return { marks: [[path, true]] };
  }

  /** The call has run. `durationMs` leaves out the time that it waited for a person, who may have been at work. */
  end(callId: string, now: number, durationMs = Infinity): Addition | undefined {
    const call = this.pending.get(callId);
    if (!call) return undefined;
    this.pending.delete(callId);
    const marks = call.marks.filter(([path]) => existsSync(path));
    for (const [path, created] of marks) this.marks.set(path, created);
    if (call.startedAt === undefined) return { marks };
    const span: Span = [Math.max(call.startedAt, Math.floor(now - durationMs - HOOK_LAG_MS)), now];
    if (this.spans.push(span) > MAX_SPANS) this.spans.shift();
    return { marks, span };
  }

  private bornInShell(path: string): boolean {
    if (this.spans.length === 0 || !existsSync(path)) return false;
    const born = Math.floor(lstatSync(path).birthtimeMs);
    return this.spans.some(([startedAt, endedAt]) => startedAt <= born && born <= endedAt);
  }
}
