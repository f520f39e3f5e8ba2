import type { Command } from "commander";

export function addTrailCommands(_program: Command): void {}
