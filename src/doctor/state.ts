import { accessSync, constants, existsSync, statfsSync, statSync } from "node:fs";
import { Configs } from "../config/configs.ts";
import { DEFAULTS } from "../config/config.ts";
import { messageOf } from "../core/errors.ts";
import { shellQuote } from "../core/text.ts";
import { SWITCHES } from "../guards/switches.ts";
import { Grants } from "../store/grants.ts";
import { storeHealth } from "../store/health.ts";
import { storePath } from "../store/store.ts";
import { type Check, fail, ok, warn } from "./check.ts";

const LOW_ON_SPACE_MB = 200;

export function checkFolder(home: string): Check {
  try {
    accessSync(home, constants.W_OK | constants.X_OK);
    const { bavail, bsize } = statfsSync(home), freeMb = Math.floor(bavail * bsize / 2 ** 20);
    if (freeMb < LOW_ON_SPACE_MB) return warn("state", `Only ${freeMb} MB are free for ${home}.`, "Free some space.");
    return statSync(home).mode & 0o077
      ? fail("state", `Other users can reach ${home}.`, `Run \`chmod 700 ${shellQuote(home)}\`.`)
      : ok("state", `${home} is private and can be written.`);
  } catch (error) {
    return fail("state", `Cannot use ${home}: ${messageOf(error)}`, "Make it a folder of your own, or set ASSAY_HOME.");
  }
}

export function checkDatabase(home: string): Check[] {
  const { problem, kept } = storeHealth(home), path = storePath(home);
  // Each problem ends with its remedy.
  const [, cause = problem, remedy = "Put that right, then run `assay stop`."] =
    problem?.match(/^(.*?\.) ([A-Z].*)$/s) ?? [];
  return [
    cause
      ? fail("database", cause, remedy)
      : ok("database", existsSync(path) ? `${path} is sound.` : "There is none yet."),
    ...kept.map((file) =>
      warn("database", `A damaged database was moved to ${file}.`, "Delete it, unless you miss a chain that it held.")
    ),
  ];
}

/** `untrusted` comes from the daemon, which knows what the person has trusted. */
export function checkConfig(home: string, root: string, untrusted: readonly string[]): Check[] {
  const loaded = new Configs(home, new Grants()).for(root), { problems, offHere } = loaded;
  const granted = untrusted.length > 0 ? {} : loaded.untrusted?.values, config = { ...loaded.config, ...granted };
  const off = SWITCHES.filter(({ key }) => DEFAULTS[key] && !config[key]).map(({ name }) => name);
  const checks = problems.map((problem) => fail("config", problem, "Correct the file. Until then it loosens nothing."));
  if (untrusted.length > 0) {
    const detail = `This project's config would loosen ${untrusted.join(", ")}, and is not trusted yet.`;
    checks.push(warn("config", detail, "Read it, then run `assay config trust`."));
  }
  if (offHere) checks.push(warn("config", "Assay is switched off in this repository.", "Run `assay on`."));
  else if (off.length > 0) {
    checks.push(warn("config", `Switched off: ${off.join(", ")}.`, "Run `assay on`, or edit the project's config."));
  }
  return checks.length > 0 ? checks : [ok("config", "It is valid, and no default guard is off.")];
}
