import { count } from "../../core/text.ts";
import { isPlainlyClean } from "../../secrets/detect.ts";
import { ALLOWED_SECRET, describeLeak, type Leak } from "../../secrets/leak.ts";
import type { Effects, FileEffect, GitCall } from "../effects/effects.ts";
import type { Guard, GuardContext, Verdict } from "../guard.ts";
import { addedText } from "./arriving.ts";
import { commitLeaks, forcedLeaks } from "./commit.ts";
import { pushLeaks } from "./push.ts";
import { addsByForce } from "./staging.ts";
import { writtenLeaks } from "./writes.ts";

const LISTED = 5;
const KEEP_OUT = "Read it from an environment variable, keep the value in an ignored file such as .env, " +
  "and put a placeholder in docs and examples.";

/** One way in which a call could expose a credential. */
interface Suspicion {
  readonly danger: string;
  readonly remedy: string;
  leaks(effects: Effects, home: string): Promise<Leak[]>;
}

function suspectFile(effect: FileEffect): Suspicion | undefined {
  if (!effect.source && (!effect.added || isPlainlyClean(addedText(effect)))) return undefined;
  return {
    danger: "This would write a credential to a file that git can track",
    remedy: KEEP_OUT,
    leaks: (effects, home) => writtenLeaks(effect, effects, home),
  };
}

function suspectGit(call: GitCall): Suspicion | undefined {
  if (call.subcommand === "commit") {
    return {
      danger: "This commit would put a credential into the history",
      remedy: `Take it out and stage the file again, or unstage the file with \`git restore --staged\`. ${KEEP_OUT}`,
      leaks: (effects, home) => commitLeaks(call, effects, home),
    };
  }
  if (call.subcommand === "push") {
    return {
      danger: "This push would publish a credential",
      remedy:
        "A further commit does not remove it: amend or redo the commits that hold it, then push in a new command.",
      leaks: (effects) => pushLeaks(call, effects),
    };
  }
  if (!addsByForce(call)) return undefined;
  return {
    danger: "This would force a credential into git",
    remedy: "Leave the file ignored, and commit a copy with placeholders if others need its shape.",
    leaks: (effects, home) => forcedLeaks(call, effects, home),
  };
}

async function examine(suspicions: Suspicion[], effects: Effects, context: GuardContext): Promise<Verdict | undefined> {
  for (const { danger, remedy, leaks } of suspicions) {
    const found = (await leaks(effects, context.home))
      .filter(({ fingerprint }) => !context.grants.has(ALLOWED_SECRET, fingerprint));
    if (found.length === 0) continue;
    const lines = [
      `${danger}:`,
      ...found.slice(0, LISTED).map((leak) => `  ${describeLeak(leak)}`),
      ...found.length > LISTED ? [`  and ${count(found.length - LISTED, "other")}`] : [],
      remedy,
      `If it is no live credential, the user can run \`assay allow ${found[0].fingerprint}\` in their own terminal. ` +
      "Comments in the file have no effect.",
    ];
    return { verdict: "deny", reason: lines.join("\n") };
  }
}

export const secretsGuard: Guard = {
  name: "secrets",
  switch: "guards.secrets",
  check(_call, effects, context) {
    const suspicions = [...effects.files.map(suspectFile), ...effects.git.map(suspectGit)].filter((one) => !!one);
    return suspicions.length > 0 ? examine(suspicions, effects, context) : undefined;
  },
};
