import { type ConfigKey, DEFAULTS } from "../config/config.ts";
import type { Configs } from "../config/configs.ts";
import { setKeys } from "../config/edit.ts";
import { soundConfig, switchRepository } from "../config/off-here.ts";
import { Refusal, UsageError } from "../core/errors.ts";
import { redact } from "../secrets/redact.ts";
import type { Channel, Ledger } from "../store/ledger.ts";
import type { Store } from "../store/store.ts";
import { guardNamed, GUARDS } from "./pipeline.ts";

export interface Switch {
  readonly name: string;
  readonly key: ConfigKey;
}

export const SWITCHES: readonly Switch[] = GUARDS.flatMap(({ name, switch: key }) => key ? [{ name, key }] : []);

function switchNamed(given: string): Switch {
  const guard = guardNamed(given);
  if (guard?.switch) return { name: guard.name, key: guard.switch };
  if (guard) throw new Refusal(`The ${guard.name} guard cannot be switched. \`assay uninstall\` removes all of Assay.`);
  throw new UsageError(`No guard is named "${given}". Choose from ${SWITCHES.map(({ name }) => name).join(", ")}.`);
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
  turn(on: boolean, name: string | undefined, reason: string, everywhere = false): Promise<Switch[]> {
    return this.inTurn(async () => {
      const named = name === undefined ? undefined : switchNamed(name);
      await this.recordEdits();
      const config = soundConfig(this.configs), recorded = await this.recorded();
      const meant = named ? [named] : SWITCHES.filter(({ key }) => !on || DEFAULTS[key] || recorded.has(key));
      const keys = meant.map(({ key }) => key).filter((key) => config[key] !== on);
      const values: Record<string, unknown> = Object.fromEntries(keys.map((key) => [key, on]));
      if (on && everywhere && !named && config["guards.offIn"].length > 0) values["guards.offIn"] = [];
      if (Object.keys(values).length > 0) setKeys(this.configs.personalFile, values, 0o600);
      await this.record("terminal", redact(reason));
      return meant;
    });
  }

  turnIn(folder: string, on: boolean, reason: string): Promise<string> {
    return this.inTurn(async () => {
      await this.recordEdits();
      const repository = switchRepository(this.configs, folder, on);
      await this.record("terminal", redact(reason));
      return repository;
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
    const offIn = config["guards.offIn"], folders = [...offIn, ...recorded.keys()].filter((key) => key[0] === "/");
    const states = [
      ...SWITCHES.map(({ name, key }) => ({ key, subject: `guard ${name}`, on: config[key], usual: DEFAULTS[key] })),
      ...[...new Set(folders)].map((key) => ({
        key,
        subject: `guards in ${key}`,
        on: !offIn.includes(key),
        usual: true,
      })),
    ];
    for (const { key, subject, on, usual } of states) {
      if (on === (recorded.get(key) ?? usual)) continue;
      await this.ledger.record({ action: on ? "on" : "off", subject, reason, channel });
      await this.store.replaceInto("guard_switches").values({ key, is_on: Number(on) }).execute();
    }
  }
}
