import assert from "node:assert/strict";
import { PLAN, PROJECT } from "../support/chain.ts";
import { call } from "../support/client.ts";
import { following, implementing, reporting, writing } from "../support/implementer.ts";
import { chainOf, seatsOf } from "../support/played.ts";
import { sandbox } from "../support/sandbox.ts";
import { terminal } from "../support/terminal.ts";
import { lacks } from "../support/tools.ts";

const ignore = lacks("tmux", "-V");

/** Assay's part of the permission prompt, once it is on the screen. */
async function question(claude) {
  return (await claude.shows(/Do you want to proceed/)).match(/requires confirmation for this tool:(.*)Do you want/)[1];
}

// In auto mode, agents answer through SubagentHandback.
for (const mode of ["acceptEdits", "auto"]) {
  Deno.test(
    `in the terminal's ${mode} mode, a person sees the plan, the hold, the proof and a release`,
    { ignore },
    async () => {
      await using box = await sandbox({ files: PROJECT });
      const reviewer =
        () => [reporting([])[0], mode === "auto" ? call("SubagentHandback", { message: "Filed." }) : "Filed."];
      await using claude = await terminal(box, { mode, reviewer });

      await claude.type("/assay:build double", function* () {
        yield* implementing(box);
        yield "Done.";
        yield* following({ background: true });
      });
      const asked = await question(claude);
      for (const part of [PLAN.title, PLAN.suite, PLAN.criteria[0].check, "sandbox"]) {
        assert.ok(asked.includes(part), asked);
      }
      await claude.approve();

      await claude.shows(/not proven, so this turn goes on.*Backgrounded agent.*"Add double" is proven\./);
      assert.equal((await chainOf(box)).state, "proven");
      assert.deepEqual(seatsOf(claude), ["general", "judge"]);

      await claude.type("One more thing", () => writing(box, { "src/half.js": "export const half = 0.5;\n" }));
      await claude.shows(/Assay let the turn end.*"Add double" is not proven/);
      assert.equal((await chainOf(box)).state, "open");
      assert.equal(claude.requests.some(({ heard }) => heard.includes("<agent-message")), mode === "auto");
    },
  );
}
