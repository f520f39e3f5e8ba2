import { mkdirSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

const BARRIER_TIMEOUT_MS = 500;
const MAX_CHANGES = 5000;
/** NFS, SMB, CIFS, SMB2, FUSE, 9p and vboxsf do not report what another machine or a container's host writes. */
const SILENT_FILE_SYSTEMS = [0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x65735546, 0x1021997, 0x786f4256];

/** Says which paths below some folders changed, so that a command need not look at every transcript. */
export class Watcher {
  private changed: Set<string> | undefined = new Set();
  private watcher?: Deno.FsWatcher;
  private barrier?: { name: string; reached(): void };

  /** `scratch` is a folder of the watcher's own. */
  constructor(folders: readonly string[], private readonly scratch: string) {
    try {
      if (folders.some((folder) => SILENT_FILE_SYSTEMS.includes(statfsSync(folder).type))) return;
      mkdirSync(scratch, { recursive: true });
      this.watcher = Deno.watchFs([...folders, scratch]);
      this.listen(this.watcher).catch(() => this.close());
    } catch {
      // Out of watches, most likely. Every command then looks at every file.
    }
  }

  get works(): boolean {
    return this.watcher !== undefined;
  }

  private async listen(watcher: Deno.FsWatcher): Promise<void> {
    for await (const { kind, paths, flag } of watcher) {
      if (flag === "rescan" || (this.changed?.size ?? 0) > MAX_CHANGES) this.changed = undefined;
      if (!this.changed) this.barrier?.reached();
      for (const path of paths) {
        if (basename(path) === this.barrier?.name) this.barrier.reached();
        else if (kind !== "access" && dirname(path) !== this.scratch) this.changed?.add(path);
      }
    }
  }

  /** The paths changed since the last call, up to this very moment. Undefined when any may have. */
  async changes(): Promise<Set<string> | undefined> {
    if (!this.watcher) return undefined;
    // Events arrive in order, so once that of a new file is here, all earlier ones are too.
    const name = crypto.randomUUID(), { promise, resolve } = Promise.withResolvers<boolean>();
    const timer = setTimeout(resolve, BARRIER_TIMEOUT_MS, false);
    this.barrier = { name, reached: () => resolve(true) };
    writeFileSync(join(this.scratch, name), "");
    const complete = await promise, changed = this.changed;
    clearTimeout(timer);
    rmSync(join(this.scratch, name));
    this.changed = new Set();
    return complete && this.watcher ? changed : undefined;
  }

  close(): void {
    try {
      this.watcher?.close();
    } catch {
      // A watcher that failed is closed already.
    }
    this.watcher = undefined;
  }
}
