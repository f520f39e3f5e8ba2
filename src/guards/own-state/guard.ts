import { isWithin } from "../../core/paths.ts";
import { oneLine } from "../../core/text.ts";
import { filesWithGitRemovals } from "../git-removals.ts";
import type { Guard, Verdict } from "../guard.ts";
import { assayArguments, personsCommand } from "./commands.ts";
import { changedConfig, configChangedByGit, entersPrivate, namesPrivate, privateFolders } from "./places.ts";

const deny = (reason: string): Verdict => ({ verdict: "deny", reason });

const isPrivate = (path: string): Verdict =>
  deny(
    `${path} holds Assay's own state or plugin, which only a person may touch. ` +
      "`assay status`, `assay config` and `assay log` show what it holds.",
  );

const isConfig = (path: string): Verdict =>
  deny(`${path} sets what Assay enforces, so only a person may change it. Tell the user the change that you propose.`);

/** Keeps Assay's state, plugin, config and a person's commands out of the model's reach. It has no switch. */
export const ownStateGuard: Guard = {
  name: "own-state",
  check({ tool, input }, effects, context) {
    const { invocations, git } = effects, folders = privateFolders(context);
    for (const invocation of invocations) {
      const args = assayArguments(invocation, context), command = personsCommand(invocation, args);
      if (command) {
        return deny(
          `\`${oneLine(command, 200)}\` is a person's command. Ask the user to run it in their own terminal.`,
        );
      }
      const named = !args && namesPrivate(invocation, folders);
      if (named) return isPrivate(named);
    }
    for (const file of filesWithGitRemovals(effects)) {
      if (file.action === "read" && context.agent?.root && isWithin(file.path, context.agent.root)) continue;
      const filter = tool === "Grep" ? String(input.glob) : file.bulk ? file.operand : "";
      const folder = folders.find((folder) => entersPrivate(file, folder, filter));
      if (folder && !(file.invocation && !file.redirect && assayArguments(file.invocation, context))) {
        return isPrivate(folder);
      }
      const config = changedConfig(file, context);
      if (config) return isConfig(config);
    }
    const config = git.map((call) => configChangedByGit(call, context)).find(Boolean);
    return config ? isConfig(config) : undefined;
  },
};
