import * as z from "zod";

const command = z.string().trim().min(1).max(1000);

/** How to run the project's app. Each command sees `$PORT`, which is free, and `$APP_URL`. */
export const recipeSchema = z.strictObject({
  setup: command.optional(),
  /** Stays in the foreground. A library or a command line has none. */
  start: command.optional(),
  /** Passes once the app is up. Without it, the app is up when `$PORT` takes connections. */
  ready: command.optional(),
  readySeconds: z.number().positive().max(3600).optional(),
  stop: command.optional(),
  /** What `drive` runs, for a kind of app that Assay cannot reach itself. */
  driver: command.optional(),
});

export type Recipe = z.infer<typeof recipeSchema>;

export const commandsIn = ({ setup, start, ready, stop, driver }: Recipe = {}): string[] =>
  [setup, start, ready, stop, driver].filter((command) => command !== undefined);

/** A check asks for the app in plain shell, so the guards read it like any other command. */
export const needsApp = (command: string): boolean => /^with_app\s*&&/.test(command);

/** An app that ignores `$PORT` has its own port named in `ready`. */
export function fixedPortOf({ ready }: Recipe): number | undefined {
  return Number(ready?.match(/\bhttp:\/\/(?:localhost|127\.0\.0\.1):(\d+)/)?.[1]) || undefined;
}
