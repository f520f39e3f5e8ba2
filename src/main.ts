import { exitWith } from "./cli/failure.ts";

// Each entry loads its own code, so that a quick command does not pay for the daemon's libraries.
async function main([command, flag]: string[]): Promise<void> {
  if (command === "daemon") return await (await import("./daemon/serve.ts")).serve();
  if (command === "hook") return await (await import("./daemon/hook-fallback.ts")).runHookFallback(flag === "--stuck");
  if (command === "mcp") return (await import("./mcp/server.ts")).serveMcp();
  await (await import("./cli/program.ts")).runProgram(Deno.args);
}

main(Deno.args).catch(exitWith);
