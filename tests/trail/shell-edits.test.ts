import assert from "node:assert/strict";
import { relative } from "node:path";
import { sandbox } from "../support/sandbox.ts";
import { ids, trail, transcript } from "./support.ts";

Deno.test("files that shell commands change by name count, unless the command was denied", async () => {
  await using box = await sandbox({ files: { "src/a.js": "", "old.txt": "" } });
  const log = transcript(box).prompt("Tidy up");
  const bash = (command, ...result) => log.tool("Bash", { command }, ...result);
  bash("cd src && sed -E -i 's/a/b/' a.js");
  bash("mkdir -p notes && cat > 'notes/my plan.md' <<'END'\nrm quoted.txt\nEND");
  bash("git mv old.txt new.txt");
  bash("echo x | tee -a failed.txt && npm test", "Exit code 1\nIt failed", true);
  bash("rm denied.txt also-denied.txt", "The user doesn't want to proceed with this tool use.", true);
  bash("cat README.md > /tmp/scratch.txt 2>/dev/null; rm *.log; echo > $UNKNOWN");
  bash("echo 'unclosed > broken.txt");

  assert.deepEqual(
    (await trail(box, "show", log.id)).files.map((path) => relative(box.project, path)),
    ["failed.txt", "new.txt", "notes/my plan.md", "old.txt", "src/a.js"],
  );
  assert.deepEqual(await ids(box, "file", "src/a.js"), [log.id]);
  assert.deepEqual(await ids(box, "file", "README.md"), []);
});
