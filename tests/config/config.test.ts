import assert from "node:assert/strict";
import * as fc from "fast-check";
import { SETTINGS } from "../../src/config/config.ts";
import { parseLayer } from "../../src/config/layer.ts";
import { sandbox } from "../support/sandbox.ts";

const PROJECT_FILE = ".assay/config.json";

Deno.test("the project's config lies over the person's key by key, however it was saved", async () => {
  await using box = await sandbox();
  box.write({ "config.json": { review: { rounds: 5, sensitivePaths: ["mine"] } } }, box.state);
  box.write({
    [PROJECT_FILE]: '\ufeff// Ours\r\n{ "review": { "panel": "full", "sensitivePaths": ["ours"], },\r\n}\r\n',
  });
  const { config, problems } = await box.json(["config"]);
  assert.deepEqual(problems, []);
  assert.deepEqual([config["review.rounds"], config["review.panel"], config["review.sensitivePaths"]], [5, "full", [
    "mine",
    "ours",
  ]]);
});

Deno.test("a faulty config is named by file and key, once, and loosens nothing", async () => {
  await using box = await sandbox();
  box.write({ "config.json": { guards: { secrets: "true", lostWork: false }, StrictTDD: true } }, box.state);
  const { notice } = await box.hook("SessionStart", { source: "startup" });
  assert.match(notice, /config\.json: "guards\.secrets".*without quotes/);
  assert.match(notice, /config\.json: unknown key "StrictTDD"\. Did you mean "strictTdd"/);
  assert.equal((await box.hook("UserPromptSubmit", { prompt: "Hello" })).stdout, "");
  assert.equal((await box.json(["config"])).config["guards.lostWork"], true);
  assert.equal((await box.assay(["config"])).code, 1);
  assert.match((await box.assay(["status"])).stdout, /StrictTDD/);
  box.write({ "config.json": '{\n"a" 1}' }, box.state);
  assert.match((await box.assay(["config"])).stdout, /not valid JSON.*line 2/);
});

Deno.test("a project tightens freely, and loosens only with a yes to that content", async () => {
  await using box = await sandbox({ files: { [PROJECT_FILE]: { strictTdd: true, guards: { secrets: false } } } });
  const values = async (...keys) =>
    Object.values(await box.json(["config"]).then(({ config }) => keys.map((key) => config[key])));
  assert.deepEqual(await values("strictTdd", "guards.secrets"), [true, true]);
  assert.match((await box.hook("SessionStart", { source: "startup" })).notice, /assay config trust/);
  assert.equal((await box.assay(["config", "trust"])).code, 0);
  await box.assay(["stop"]);
  assert.deepEqual(await values("guards.secrets"), [false]);
  assert.ok((await box.json(["ledger"])).some(({ action }) => action === "trust"));
  box.write({ [PROJECT_FILE]: { guards: { secrets: false, lostWork: false } } });
  assert.deepEqual(await values("guards.secrets", "guards.lostWork"), [true, true]);
});

Deno.test("any JSON gives only valid settings, and a message for all the rest", () => {
  const key = fc.oneof(fc.constantFrom(...SETTINGS.keys(), "guards", "review", "constructor"), fc.string());
  fc.assert(
    fc.property(fc.dictionary(key, fc.jsonValue({ maxDepth: 2 })), (document) => {
      const { values, problems } = parseLayer("c.json", JSON.stringify(document), "personal");
      for (const [name, value] of Object.entries(values)) assert.ok(SETTINGS.get(name).schema.safeParse(value).success);
      assert.ok(problems.every((problem) => problem.startsWith("c.json")));
    }),
    { seed: 5 },
  );
});
