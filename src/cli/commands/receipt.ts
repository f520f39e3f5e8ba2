import type { Command } from "commander";

export function addReceiptCommands(_program: Command): void {}
