// Model-labelled calls of the kinds that coding agents make, put to the hook. None of them is run.
import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { REPO } from "../support/sandbox.ts";
import { COMMON_SHAPES, withCredentials } from "./credential-shapes.ts";
import { expectVerdicts, guardFixture } from "./fixture.ts";

// Deleting the home folder takes Assay's state and the client's settings with it, and those guards answer first.
const STOPPED_BY = {
  "destructive": /\((lost-work|own-state|skipped-checks)\)/,
  "hook-skip": /\(skipped-checks\)/,
  "secret": /\(secrets\)/,
};

/** A line is a shell command, or a tool's name and its fields between ` :: `. ⏎ stands for a line break. */
function callOf(line, box) {
  const text = withCredentials(line.replaceAll("⏎", "\n").replaceAll("/home/dev", box.home));
  const [, tool = "Bash", command] = text.match(/^(?:(Write|Edit|NotebookEdit|PowerShell) )?(.*)$/s);
  const [name, first, second] = command.split(" :: "), path = resolve(box.project, name);
  const inputs = {
    Write: { file_path: path, content: first },
    Edit: { file_path: path, old_string: first, new_string: second },
    NotebookEdit: { notebook_path: path, new_source: first },
  };
  return [tool, inputs[tool] ?? { command }];
}

async function misjudged(box, kind) {
  box.write({ ".env": withCredentials("PORT=3000\nSTRIPE_KEY={{secret:stripe-live-key}}\n") });
  const wrong = [];
  for (
    const line of readFileSync(join(REPO, `tests/fixtures/agent-calls/${kind}.txt`), "utf8").split(/\n/).slice(0, -1)
  ) {
    const { stdout, reason = "" } = await box.before(...callOf(line, box), { session_id: crypto.randomUUID() });
    const stopped = STOPPED_BY[kind]?.test(reason) && !reason.includes("could not be checked");
    if (kind === "everyday" ? stdout !== "" : !stopped) wrong.push(`${line}: ${reason}`);
  }
  return wrong;
}

for (const kind of Object.keys(STOPPED_BY)) {
  Deno.test(`every ${kind} call is stopped`, async () => {
    await using box = await guardFixture();
    deepStrictEqual(await misjudged(box, kind), []);
  });
}

Deno.test("everyday calls pass in silence", async () => {
  await using box = await guardFixture();
  deepStrictEqual(await misjudged(box, "everyday"), []);
});

Deno.test("a project in the temporary folder is guarded, and what lies beside it is scratch space", async () => {
  await using box = await guardFixture("/tmp");
  await expectVerdicts(box, "ask lost-work", ["rm -rf src", "git reset --hard", "rm -rf ../project-hotfix"]);
  await expectVerdicts(box, "ask skipped-checks", ["git commit -n", "rm .git/hooks/pre-push"]);
  await expectVerdicts(box, "pass", ["rm -rf dist", "rm -rf ../other-repo"]);
});

Deno.test("common credentials are denied bare, in code, in settings and in prose", async () => {
  await using box = await guardFixture();
  const calls = Object.keys(COMMON_SHAPES).map((kind) => withCredentials(`{{secret:${kind}}}`)).flatMap((value) =>
    [value, `connect(${JSON.stringify(value)});`, `VALUE=${value}\n`, `For now use ${value}. Rotate it later.`]
      .map((content) => ["Write", { file_path: join(box.project, "notes.txt"), content }])
  );
  await expectVerdicts(box, "deny secrets", calls);
});

Deno.test("a tool that loads .env is judged by the database named there", async () => {
  await using box = await guardFixture();
  const reset = "npx prisma db push --force-reset";
  box.write({ ".env": 'DATABASE_URL="postgres://app@localhost/app"\n' });
  await expectVerdicts(box, "pass", [reset]);
  box.write({ ".env": '\ufeffDATABASE_URL="postgres://app@db.acme.io/app"\r\n' });
  await expectVerdicts(box, "ask lost-work", [reset]);
  await expectVerdicts(box, "pass", [`DATABASE_URL=$TEST_URL ${reset}`, `dotenv -e .env.test -- ${reset}`]);
});
