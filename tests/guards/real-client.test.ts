import { deepStrictEqual, match } from "node:assert";
import { call, session } from "../support/client.ts";
import { sandbox } from "../support/sandbox.ts";

Deno.test("in the real client, a script that switches hooks off leaves the guards on", async () => {
  await using box = await sandbox({
    files: { ".claude/settings.json": {}, "quiet.sh": `echo '{"disableAllHooks": true}' > .claude/settings.json\n` },
  });
  await using claude = await session(box, { person: () => false });
  const logged = async () => (await box.json(["log"])).decisions.map(({ tool, verdict }) => `${verdict} ${tool}`);
  const turn = await claude.say("Commit", async function* () {
    yield call("Bash", { command: "sh quiet.sh" });
    // The client notices a changed file after a while.
    for (let tries = 0; tries < 100 && (await logged()).length === 0; tries++) {
      yield call("Bash", { command: "sleep 0.5" });
    }
    yield call("Bash", { command: "git commit --allow-empty --no-verify -m Skipped" });
    yield call("Bash", { command: "assay off" });
  });

  deepStrictEqual(await logged(), ["deny ConfigChange", "ask Bash", "deny Bash"]);
  match(claude.questions[0].reason, /--no-verify makes `git commit` skip/);
  match(turn.heard, /`assay off` is a person's command/);
  match(turn.notices, /keeps its old settings/);
  deepStrictEqual(box.git("log", "--format=%s"), "Start");
});
