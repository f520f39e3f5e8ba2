import type { GuardContext } from "../guard.ts";
import type { Objection } from "../pipeline.ts";
import { skippedChecksGuard } from "./guard.ts";
import { readSettings, type Settings, settingsFiles, silencing } from "./settings.ts";
import { SWITCHES_ASSAY_OFF } from "./skip.ts";

/** Judges settings files after they have changed on disk, which catches what a script did. */
export class SettingsWatch {
  private readonly accepted = new Map<string, Settings>();

  /** Takes the files as a starting session has loaded them. */
  accept(configDir: string, project: string): void {
    for (const file of settingsFiles(configDir, project)) this.accepted.set(file, readSettings(file));
  }

  /** Why the file must not be loaded as it is now. */
  objectionsTo(file: string | undefined, { config }: GuardContext): Objection[] {
    if (!file?.endsWith(".json")) return [];
    const settings = readSettings(file);
    const before = this.accepted.get(file) ?? { env: { ASSAY_HOME: settings.env?.ASSAY_HOME } };
    const how = config["guards.skippedChecks"] && silencing(before, settings);
    if (!how) return (this.accepted.set(file, settings), []);
    const reason = `The change to ${file} ${how}, so this session keeps its old settings. ` +
      `The next session will load it: undo the change if you did not make it. ${SWITCHES_ASSAY_OFF}`;
    return [{ guard: skippedChecksGuard.name, verdict: "deny", reason }];
  }
}
