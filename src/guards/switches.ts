import { existsSync, realpathSync, renameSync, writeFileSync } from "node:fs";
import { applyEdits, modify, parse } from "jsonc-parser";
import { type ConfigKey, DEFAULTS } from "../config/config.ts";
import type { Configs } from "../config/configs.ts";
import { Refusal, UsageError } from "../core/errors.ts";
import { redact } from "../secrets/redact.ts";
import type { Channel, Ledger } from "../store/ledger.ts";
import type { Store } from "../store/store.ts";
import { guardNamed, GUARDS } from "./pipeline.ts";
import { readSmallFile } from "./small-file.ts";

export interface Switch {
  readonly name: string;
  readonly key: ConfigKey;
}

const SWITCHES: readonly Switch[] = GUARDS.flatMap(({ name, switch: key }) => key ? [{ name, key }] : []);

function switchNamed(given: string): Switch {
  const guard = guardNamed(given);
  if (guard?.switch) return { name: guard.name, key: guard.switch };
  if (guard) throw new Refusal(`The ${guard.name} guard cannot be switched. \`assay uninstall\` removes all of Assay.`);
  throw new UsageError(`No guard is named "${given}". Choose from ${SWITCHES.map(({ name }) => name).join(", ")}.`);
}

/** Sets keys in a config file, and keeps its comments and layout. */
function setKeys(link: string, keys: readonly string[], value: boolean): void {
  const file = existsSync(link) ? realpathSync(link) : link;
  const text = keys.reduce((text, key) => {
    const path = key in Object(parse(text)) ? [key] : key.split(".");
    return applyEdits(text, modify(text, path, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
  }, readSmallFile(file) ?? "{}\n");
  writeFileSync(`${file}.new`, text, { mode: 0o600 });
  renameSync(`${file}.new`, file);
}

/** The guards' switches in the person's config file. The ledger hears of each change once, however it was made. */
export class Switches {
  /** Changes are taken in turn, so that a command's own edit is not mistaken for one by hand. */
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly store: Store, private readonly configs: Configs, private readonly ledger: Ledger) {}

  /** Records what was changed in the file itself. */
  noticeEdits(): Promise<void> {
    return this.inTurn(() => this.recordEdits());
  }

  /** Returns the switches that were meant. With no name, an opt-in guard comes on only if it was on before. */
  turn(on: boolean, name: string | undefined, reason: string): Promise<Switch[]> {
    return this.inTurn(async () => {
      const named = name === undefined ? undefined : switchNamed(name);
      const { config, problems } = this.configs.for(undefined);
      if (problems.length > 0) throw new Refusal(`Nothing was switched, since the config has a fault. ${problems[0]}`);
      await this.recordEdits();
      const recorded = await this.recorded();
      const meant = named ? [named] : SWITCHES.filter(({ key }) => !on || DEFAULTS[key] || recorded.has(key));
      const keys = meant.map(({ key }) => key).filter((key) => config[key] !== on);
      if (keys.length > 0) setKeys(this.configs.personalFile, keys, on);
      await this.record("terminal", redact(reason));
      return meant;
    });
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    return this.queue = this.queue.then(work, work);
  }

  private recordEdits(): Promise<void> {
    return this.record("config", `edited ${this.configs.personalFile}`);
  }

  private async recorded(): Promise<Map<string, boolean>> {
    const rows = await this.store.selectFrom("guard_switches").selectAll().execute();
    return new Map(rows.map(({ key, is_on }) => [key, is_on === 1]));
  }

  private async record(channel: Channel, reason: string): Promise<void> {
    const { config, problems } = this.configs.for(undefined);
    // A file that is half edited says nothing about what the person wants.
    if (problems.length > 0) return;
    const recorded = await this.recorded();
    for (const { name, key } of SWITCHES) {
      const on = config[key];
      if (on === (recorded.get(key) ?? DEFAULTS[key])) continue;
      await this.ledger.record({ action: on ? "on" : "off", subject: `guard ${name}`, reason, channel });
      await this.store.replaceInto("guard_switches").values({ key, is_on: Number(on) }).execute();
    }
  }
}
