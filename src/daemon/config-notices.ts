import type { LoadedConfig } from "../config/configs.ts";

export function configMessages({ problems, untrusted }: LoadedConfig): string[] {
  return [
    ...problems,
    ...problems.length > 0 ? ["Until that is corrected, the guards keep their defaults."] : [],
    ...untrusted
      ? [
        `${untrusted.file} would loosen ${
          Object.keys(untrusted.values).join(", ")
        }. That waits for \`assay config trust\`.`,
      ]
      : [],
  ];
}

/** Tells each session's person, once, what is wrong with a config or waits for their yes. */
export class ConfigNotices {
  private readonly told = new WeakMap<LoadedConfig, Set<string>>();

  for(loaded: LoadedConfig, session: string): string | undefined {
    if (loaded.problems.length === 0 && !loaded.untrusted) return undefined;
    const sessions = this.told.get(loaded) ?? new Set();
    if (sessions.has(session)) return undefined;
    this.told.set(loaded, sessions.add(session));
    return `Assay: ${configMessages(loaded).join("\n")}`;
  }
}
