// A second, tiny bundle for the commands that only ask the daemon. Deno pays for every byte of a script at each start,
// and more for node:fs than for all of this, so nothing here may import that or the option parser.
import { exitWith } from "./cli/failure.ts";
import { type OutputOptions, perform, USUAL_LIMITS } from "./cli/output.ts";
import { showStatus } from "./cli/status.ts";
import { type QUICK_COMMANDS, VERSION } from "./core/self.ts";
import { relayHook } from "./daemon/hook-relay.ts";

type Words = (typeof QUICK_COMMANDS)[number];

const ACTIONS: Record<Words, (options: OutputOptions) => Promise<void>> = {
  "hook": relayHook,
  "status": showStatus,
  "config": (options) => perform("config", {}, options),
  "log": (options) => perform("log", { limit: USUAL_LIMITS.log }, options),
  "ledger": (options) => perform("ledger", { limit: USUAL_LIMITS.ledger }, options),
  "--version": () => Promise.resolve(console.log(VERSION)),
  "trail list": (options) => perform("trail-command", { action: "list" }, options),
};

const json = Deno.args.at(-1) === "--json", words = Deno.args.slice(0, json ? -1 : undefined).join(" ");
const search = (options: OutputOptions) =>
  perform("trail-command", { action: "search", text: words.slice("trail search ".length) }, options);
(ACTIONS[words as Words] ?? search)({ json }).catch(exitWith);
