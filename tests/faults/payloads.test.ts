import assert from "node:assert/strict";
import { join } from "node:path";
import { addressOf, startDaemon } from "../support/daemon.ts";
import { run } from "../support/sandbox.ts";
import { lacks } from "../support/tools.ts";
import { assertUsable, faultBox, startBehind } from "./support.ts";

/** The engine sets half of this aside for compiled code, and never uses it. */
const CAP_MB = 1024, MB = 1 << 20;

const command = (text) => `{"command":${JSON.stringify(text)}}`;

/** The JSON of a Bash call's input, and what the person is asked. Nothing is run. */
const CASES = {
  "15 MB of open brackets": [`{"x":${"[".repeat(15 * MB)}`, /nested deeper than Assay's limit/],
  "a million nested objects": [`${'{"a":'.repeat(1e6)}1${"}".repeat(1e6)}`, /nested deeper than Assay's limit/],
  "five million empty objects": [`{"x":[${"{},".repeat(5e6)}{}]}`, /more than Assay's limit of \d+ values/],
  "a text in place of the input": ['"ls"', /tool_input is not an object/],
  "a text that never ends": [`{"command":"${"\\\\".repeat(4 * MB)}`, /not JSON/],
  "100,000 nested substitutions": [command(`${"$(".repeat(1e5)}ls${")".repeat(1e5)}`), /could not be checked/],
  "100,000 nested groups": [command(`${"{ ".repeat(1e5)}ls${"; }".repeat(1e5)}`), /could not be checked/],
  "15 MB of commands": [command("ls; ".repeat(3.7e6)), /could not be checked/],
  "15 MB of words": [command(`rm ${"a ".repeat(7e6)}`), /could not be checked/],
  "a variable that doubles 60 times": [command(`a=x; ${"a=$a$a; ".repeat(60)}rm $a`), /too much text/],
  "braces that expand to 2^60 words": [command(`echo ${"{a,b}".repeat(60)}`), /braces expand to more/],
};

Deno.test(`huge, deep and malformed payloads get an answer with ${CAP_MB} MB a process, and the daemon stays up`, {
  ignore: lacks("prlimit", "--version"),
}, async () => {
  await using box = await faultBox();
  startBehind(box, ["prlimit", `--data=${CAP_MB * MB}`, "--core=0"]);
  const { pid } = await startDaemon(box);

  for (const [name, [json, expected]] of Object.entries(CASES)) {
    const fields = JSON.stringify({
      hook_event_name: "PreToolUse",
      session_id: "s",
      cwd: box.project,
      tool_name: "Bash",
    });
    const input = `${fields.slice(0, -1)},"tool_input":${json}}`;
    const { code, stdout } = await run(join(box.plugin, "hooks/shim.sh"), ["PreToolUse"], { env: box.env, input });
    const { permissionDecision, permissionDecisionReason } = JSON.parse(stdout || "{}").hookSpecificOutput ?? {};
    assert.deepEqual([code, permissionDecision, addressOf(box).pid], [0, "ask", pid], name);
    assert.match(permissionDecisionReason, expected, name);
  }
  const large = { command: "ls", description: "漢".repeat(5 * MB) };
  const replies = await Promise.all(Array.from({ length: 8 }, () => box.before("Bash", large)));
  assert.deepEqual([replies.map(({ stdout }) => stdout).join(""), addressOf(box).pid], ["", pid]);
  assert.equal(await assertUsable(box), "");
});
