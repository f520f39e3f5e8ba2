import { deepStrictEqual, doesNotMatch, match } from "node:assert";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isLarge } from "../../src/daemon/guard-process.ts";
import { openChain } from "../support/chain.ts";
import { fakeSecret } from "../support/secrets.ts";
import { expectVerdicts } from "./fixture.ts";

const SCRIPT = "print('é')\n".repeat(3000);
const large = (command) => `python3 - <<'END'\n${SCRIPT}END\n${command}`;

Deno.test("a long command leaves the daemon, unless it only writes text", () => {
  const heredoc = `cat > a.py <<'END'\n${SCRIPT}END\n`;
  const commands = ["ls", heredoc, `${heredoc}python3 a.py`, large("")];
  deepStrictEqual(commands.map((command) => isLarge({ tool: "Bash", input: { command } })), [false, false, true, true]);
});

Deno.test("a large call is judged with all that the daemon knows", async () => {
  await using chain = await openChain();
  const { box } = chain, leaking = large(`echo ${fakeSecret("github-pat")} > key.txt`);
  await expectVerdicts(box, "pass", [large("ls")]);
  await expectVerdicts(box, "ask delivery", [large("gh pr merge 1")]);
  await expectVerdicts(box, "deny reviewer", [large("ls")], { agent_id: "a", agent_type: "assay:reviewer" });

  const { reason } = await box.before("Bash", { command: leaking });
  await box.assay(["allow", reason.match(/assay allow (\w+)/)[1]]);
  await expectVerdicts(box, "pass", [leaking]);

  box.write({ "theirs.txt": "a\n" });
  const call = { tool_name: "Bash", tool_input: { command: large("echo a > mine.txt") }, tool_use_id: "making" };
  await new Promise((resolve) => setTimeout(resolve, 50));
  await box.hook("PreToolUse", call);
  box.write({ "mine.txt": "a\n" });
  await box.hook("PostToolUse", call);
  await expectVerdicts(box, "pass", [large("rm mine.txt")]);
  match((await box.before("Bash", { command: large("rm theirs.txt") })).reason, /lost-work.*assay undo/);

  const log = join(box.state, "daemon.log");
  doesNotMatch(existsSync(log) ? readFileSync(log, "utf8") : "", /Error|large call/);
});
