import assert from "node:assert/strict";
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sandbox } from "../support/sandbox.ts";
import { FILE, succeeds, tracked, unmet } from "./support.ts";

Deno.test("a repository that tracks nothing gets no file, no text and no passing release check", async () => {
  await using box = await sandbox();
  assert.deepEqual((await box.json(["feature", "list"])).features, []);
  assert.equal((await box.assay(["release", "check"])).code, 1);
  assert.equal((await box.assay(["feature", "add", " "])).code, 2);
  for (const event of ["SessionStart", "Stop"]) assert.equal((await box.hook(event)).stdout, "");
  assert.equal(box.git("status", "--short", "--ignored"), "");
  await succeeds(box, "feature", "add", "Export");
  assert.match((await box.hook("SessionStart")).context, /"operation":"goal"/);
});

Deno.test("two branches that each add a feature merge cleanly, even with one title", async () => {
  await using box = await sandbox();
  const keys = [];
  for (const branch of ["one", "two"]) {
    box.git("switch", "-qc", branch, "main");
    keys.push((await box.json(["feature", "add", "Größe export", "--description", branch])).key);
    box.commit();
  }
  box.git("merge", "-q", "--no-edit", "one");
  assert.deepEqual((await box.json(["feature", "list"])).features.map(({ key }) => key), keys.toSorted());
  assert.match((await box.assay(["feature", "show", "gro"])).stderr, /could be gro.*Give the key/);
});

Deno.test("an edit keeps comments, spelling, line ends and all that it does not change", async () => {
  const text = "\ufeff# Why we need it\r\nTitle: Four # agreed\r\nPriority: High\r\ncriteria:\r\n  # from support\r\n" +
    "  - 1.10\r\n  - gone\r\n# until May\r\nbacklog: yes\r\n";
  await using project = await tracked(text);
  const edit = ["--title", "Five: 5", "--remove-criterion", "2", "--criterion", "no", "--no-backlog", "--data", "PII"];
  await succeeds(project.box, "feature", "edit", "FO", ...edit);
  const lines = project.read().split("\r\n");
  assert.deepEqual(lines.slice(0, 7), [
    "\ufeff# Why we need it",
    'Title: "Five: 5" # agreed',
    "Priority: High",
    "criteria:",
    "  # from support",
    "  - 1.10",
    "  - no",
  ]);
  assert.ok(lines.includes("# until May"));
  const { criteria, backlog, security } = await project.show();
  assert.deepEqual([criteria, backlog, security.data], [["1.10", "no"], false, ["pii"]]);
});

Deno.test("a bad file is named with its line, blocks the release, and leaves the rest loaded", async () => {
  await using project = await tracked();
  const { box } = project, folder = join(box.project, ".assay/features");
  const bad = {
    typo: ["title: A\n\nsecurty:\n  classification: restricted\n", 3, /no field "securty"/],
    value: ["title: A\nsecurity:\n  classification: secret\n", 3, /one of: public/],
    twice: ["title: A\nTITLE: B\n", 2, /given twice/],
    colon: ["title: A\ncriteria:\n  - ok\n  - given: then\n", 4, /in quotes/],
    tabs: ["title: A\ncriteria:\n\t- x\n", 3, /not valid YAML/],
    conflict: ["title: A\n<<<<<<< HEAD\npriority: low\n=======\n", 2, /merge conflict/],
    outside: ["title: A\nsources: [../other]\n", 2, /top of the repository/],
    empty: ["", 1, /title is missing/],
    orphan: ["title: A\nparent: nobody\n", 2, /no feature has the key/],
    loop: ["title: A\nparent: loop\n", 2, /its own parents/],
    deep: [`title: ${"[".repeat(5000)}`, 1, /not valid YAML/],
  };
  box.write(Object.fromEntries(Object.entries(bad).map(([key, [text]]) => [`${key}.yaml`, text])), folder);
  writeFileSync(join(folder, "wide.yaml"), Buffer.from("\ufefftitle: A\n", "utf16le"));
  symlinkSync(join(box.project, FILE), join(folder, "link.yaml"));
  Object.assign(bad, { wide: ["", 1, /not UTF-8/], link: ["", 1, /not a folder or a link/] });
  const { features, problems } = await box.json(["feature", "list"]);
  assert.deepEqual(features.map(({ key }) => key), ["four", "loop", "orphan"]);
  for (const [key, [, line, message]] of Object.entries(bad)) {
    const problem = problems.find(({ file }) => file === `.assay/features/${key}.yaml`);
    assert.match(problem.message, message);
    assert.equal(problem.line, line, key);
  }
  assert.match((await box.assay(["feature", "edit", "typo", "--backlog"])).stderr, /typo.yaml:3: /);
  assert.equal((await unmet(box)).filter((id) => id === "definition").length, Object.keys(bad).length);
  assert.deepEqual(await unmet(box, ["four"]), ["proof", "acceptance"]);
});

Deno.test("the product, journeys and paths are set from the command line, and wrong names write nothing", async () => {
  await using project = await tracked();
  const { box } = project;
  await succeeds(box, "product", "edit", "--name", "Shop", "--tier", "free", "--tier", "pro: Paid");
  assert.match(
    (await box.assay(["feature", "edit", "four", "--tier", "gold"])).stderr,
    /no tier "gold"; it has free, pro/,
  );
  assert.equal((await box.assay(["journey", "add", "Buy", "--step", "five"])).code, 2);
  assert.equal(existsSync(join(box.project, ".assay/journeys")), false);
  mkdirSync(join(box.project, "sub"));
  await box.assay(["feature", "edit", "four", "--tier", "Pro", "--source", "../app.txt"], {
    cwd: join(box.project, "sub"),
  });
  assert.deepEqual((await project.show()).files.sources, ["app.txt"]);
  assert.match(await succeeds(box, "product", "show"), /pro \(1 feature\): Paid/);
  assert.match((await box.assay(["product", "edit", "--remove-tier", "pro"])).stderr, /because of four/);
  const { key } = await box.json(["journey", "add", "Buy", "--step", "Four: looks: sees: four", "--step", "four"]);
  await succeeds(box, "journey", "edit", key, "--remove-step", "2");
  const { steps } = await box.json(["journey", "show", "buy"]);
  assert.deepEqual(steps, [{ feature: "four", action: "looks", expect: "sees: four", health: "untested" }]);
});

Deno.test("the model cannot touch a definition, and needs a yes for any change that a release check reads", async () => {
  await using project = await tracked("title: Four\nsources: app.txt\nsecurity:\n  classification: restricted\n");
  const { box, agent } = project, verdictOn = async (command) => (await box.before("Bash", { command })).verdict;
  box.commit();
  const denied = [
    `sed -i s/restricted/public/ ${FILE}`,
    "echo 'title: X' > .assay/journeys/x.yaml",
    "rm -rf .assay",
    "git notes --ref assay add -m accepted HEAD",
    "git update-ref -d refs/notes/assay",
    "cd .assay && mv features old",
    `git rm ${FILE}`,
    "git checkout HEAD~1 -- .assay",
    "find . -name '*.yaml' -exec sed -i s/a/b/ {} +",
    ...[
      "feature accept four",
      "feature review four approved",
      "feature edit four --backlog",
      "goal accept x",
      "pulse on",
    ]
      .map((words) => `assay ${words}`),
  ];
  const fine = [
    `cat ${FILE}`,
    "git add .assay",
    "git notes --ref=assay list",
    "echo x > test/.assay/features/a.yaml",
    "assay release check four",
  ];
  for (const command of denied) assert.equal(await verdictOn(command), "deny", command);
  for (const command of [...fine, "assay feature show four --json"]) {
    assert.equal(await verdictOn(command), undefined, command);
  }
  for (const name of ["accept", "revoke", "sign"]) {
    assert.equal((await agent.do(name, { subject: "four" })).verdict, "deny");
  }

  const edit = (change) => agent.do("track", { features: [{ edit: "four", ...change }] }, { approve: false });
  assert.equal((await edit({ priority: "high", add: { tests: ["test"] } })).verdict, "allow");
  assert.match((await edit({ security: { classification: "public" } })).reason, /restricted → public/);
  assert.match((await edit({ sources: [] })).reason, /sources without app.txt/);
  for (
    const change of [{ security: null }, { docs: ["app.txt"] }, { deprecated: true }, {
      add: { unlinked: ["app.txt"] },
    }]
  ) {
    assert.equal((await edit(change)).verdict, "ask");
  }
  const { priority, security, sources } = await project.show();
  assert.deepEqual([priority, security.classification, sources], ["high", "restricted", ["app.txt"]]);
});
