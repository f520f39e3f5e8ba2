import type { Command } from "commander";

export function addChainCommands(_program: Command): void {}
