import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { DEFAULTS } from "../../src/config/config.ts";
import { parseLayer } from "../../src/config/layer.ts";
import { propose } from "../../src/setup/propose.ts";
import { session as tools } from "../support/chain.ts";
import { assayCall, session } from "../support/client.ts";
import { REPO, sandbox } from "../support/sandbox.ts";

const doing = (operation, input) => assayCall("do", { operation, input });

const PROJECT = {
  "infra/main.tf": "",
  "tests/fixtures/Chart.yaml": "",
  "pnpm-lock.yaml": "",
  "package.json": `\ufeff${JSON.stringify({ scripts: { dev: "vite", deploy: "sh ship.sh", test: "vitest" } })}`,
  ".gitattributes":
    "# made by protoc\r\nsrc/gen/** -diff linguist-generated\r\nsrc/own.ts linguist-generated=false\r\n",
};

Deno.test("the setup skill writes nothing until the person says yes, and then the rules hold", async () => {
  await using box = await sandbox({ files: PROJECT });
  const file = join(box.project, ".assay/config.json"), answers = [false, true];
  await using claude = await session(box, { person: () => answers.shift() });
  const { heard } = await claude.say("/assay:setup", [doing("setup"), doing("setup-write"), "What should change?"]);
  assert.match(heard, /terraform apply.*since it has infra\/main\.tf/);
  assert.doesNotMatch(heard, /helm|own\.ts/);
  assert.ok(!existsSync(file));

  await claude.say("Write it after all", [doing("setup-write"), "Written."]);
  assert.match(JSON.stringify(claude.questions[1]), /pnpm run dev --port \$PORT/);
  assert.deepEqual((await box.json(["config"])).config["review.sensitivePaths"], ["*.tf"]);
  for (const command of ["terraform apply", "pnpm run deploy", "pnpm deploy", "echo > src/gen/api.ts"]) {
    assert.equal((await box.before("Bash", { command })).verdict, "ask", command);
  }
  assert.deepEqual((await box.json(["config", "propose"])).suggestions, []);
});

Deno.test("setup keeps a config's comments and rules, and trusts nothing", async () => {
  const own = '{\r\n  // ours\r\n  "rules": [{ "command": "make prod", "verdict": "deny", "message": "No." }],\r\n}';
  await using box = await sandbox({ files: { ...PROJECT, ".assay/config.json": own } });
  await using agent = await tools(box);
  const { reason, text } = await agent.do("setup-write", { settings: { rules: [], guards: { secrets: false } } });
  assert.match(reason, /guards\.secrets = false/);
  assert.match(text, /assay config trust/);
  assert.equal((await box.before("Bash", { command: "assay config propose --write" })).verdict, "deny");
  await box.assay(["config", "propose", "--write"]);

  const { config, problems } = await box.json(["config"]);
  assert.deepEqual([problems, config["guards.secrets"], config.rules[0].command], [[], true, "make prod"]);
  assert.equal(config.rules[1].command, "terraform apply");
  assert.match(readFileSync(join(box.project, ".assay/config.json"), "utf8"), /\/\/ ours/);
});

Deno.test("setup refuses wrong settings, a faulty file and a link out of the repository, before it asks", async () => {
  await using box = await sandbox({ files: PROJECT });
  await using agent = await tools(box);
  async function refuses(settings, why) {
    const { verdict, reason } = await agent.do("setup-write", { settings });
    assert.equal(verdict, "deny");
    assert.match(reason, why);
  }
  await refuses({ "review.round": 1 }, /unknown key/);
  await refuses({ "daemon.idleMinutes": 1 }, /whole machine/);
  symlinkSync(box.state, join(box.project, ".assay"));
  await refuses(undefined, /leads out of the repository/);
  Deno.removeSync(join(box.project, ".assay"));
  box.write({ ".assay/config.json": "{ broken" });
  await refuses(undefined, /not valid JSON/);
});

Deno.test("whatever a repository holds, each suggestion is a valid setting", () => {
  const word = fc.oneof(
    fc.string(),
    fc.constantFrom("deploy", "dev", "start", "vite", "a.tf", "manage.py", "fly.toml"),
  );
  const survey = fc.record({
    files: fc.array(word),
    scripts: fc.dictionary(word, fc.oneof(word, fc.jsonValue())),
    attributes: word.map((path) => `${path} linguist-generated\n`),
    procfile: word.map((command) => `web: ${command}`),
    linkedWorktrees: fc.nat(2),
  });
  const isValid = ({ key, value }) =>
    parseLayer("", JSON.stringify({ [key]: Array.isArray(DEFAULTS[key]) ? [value] : value }), "project").problems
      .length === 0;
  fc.assert(fc.property(survey, (survey) => propose(survey, DEFAULTS).every(isValid)), { seed: 9 });
});

Deno.test("the help skill reaches every page of the manual, with no prompt", async () => {
  await using box = await sandbox();
  await using claude = await session(box, { person: null, mode: "default" });
  const { heard } = await claude.say("/assay:help how do I trust a config?", [
    doing("help"),
    doing("help", { pages: ["config.md#mistakes"] }),
    doing("help", { pages: ["../assay"] }),
    "Run assay config trust.",
  ]);
  for (const name of readdirSync(join(REPO, "docs")).filter((name) => name.endsWith(".md"))) {
    assert.ok(heard.includes(`- ${name.slice(0, -3)}: `), name);
  }
  assert.match(heard, /\/assay:setup: Propose[^]*waits for `assay config trust`[^]*has no page "\.\.\/assay"/);
});
