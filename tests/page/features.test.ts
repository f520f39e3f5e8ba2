import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { until } from "../support/daemon.ts";
import { colleague, FILE, succeeds, tracked } from "../tracker/support.ts";
import { browser, NEEDS_CHROMIUM, visitor } from "./support.ts";

const acceptLink = (html) => html.match(/href="([^"]*\/accept\?[^"]*)"/)[1].replaceAll("&amp;", "&");

Deno.test("an acceptance is of the commit and the criteria that were shown", async () => {
  await using project = await tracked();
  const { box } = project, notice = await project.prove(), person = await visitor(box);
  const link = new URL(notice.match(/http:\S+/)[0]), path = link.pathname + link.search;
  assert.doesNotMatch(notice, /code=/);

  const question = acceptLink(await person.html(path)), early = await person.form(question);
  box.write({ [FILE]: "title: Four\ncriteria: [It also sings]\n" });
  assert.match((await early()).html, /criteria changed while you were reading[^]*It also sings/);
  assert.equal((await project.show()).versions[0].accepted, undefined);

  const send = await person.form(question);
  box.write({ "app.txt": "one\nfour\nfive\n" });
  box.commit();
  await project.agent.stop();
  assert.equal((await send()).status, 303);
  const { versions, accepted } = await project.show();
  assert.deepEqual([versions.map((version) => version.accepted?.by), accepted], [["Test", undefined], false]);
  assert.deepEqual((await box.json(["ledger"])).map(({ action, channel }) => [action, channel]), [["accept", "page"]]);
  assert.match(await person.html("/"), /Version 2/);

  await (await person.form(question.replace("/accept", "/revoke")))();
  assert.equal((await project.show()).versions[0].accepted, undefined);
  assert.equal((await person.send(`/features?project=${encodeURIComponent(box.home)}`)).status, 409);
});

Deno.test("work without a feature is accepted too, and the page says whether the team has it", async () => {
  await using project = await tracked();
  const { box } = project;
  box.commit();
  await succeeds(box, "goal", "set", "Tidy up", "--criterion", "Nothing is left over");
  box.write({ "app.txt": "tidy\n" });
  box.commit();
  box.git("init", "-q", "--bare", "../remote.git");
  box.git("remote", "add", "origin", join(box.home, "remote.git"));
  box.git("push", "-q", "origin", "main");
  const person = await visitor(box), goal = (await person.html("/")).match(/href="(\/features\/work\/[^"]*)"/)[1];

  const html = await person.html(goal);
  assert.match(html, /Tidy up.*Nothing is left over/);
  assert.match((await (await person.form(acceptLink(html)))()).html, /Pushed refs\/notes\/assay to origin/);
  assert.match(await person.html("/"), /Nothing waits for you/);
});

Deno.test("a fresh clone's board shows what the team has proven", async () => {
  await using project = await tracked();
  await project.prove();
  await using other = colleague(project.box, project.box.project);
  const person = await visitor(other);
  await until(async () => /Version 1.*proven by chain/.test(await person.html("/features/four")), "the proof shows");
});

const SENSITIVE =
  "title: <b>Four</b>\nsecurity:\n  threats:\n    - { stride: tampering, threat: The back door is open }\n";

Deno.test("a clone exports the board and receipts, without prompts, paths or weaknesses", async () => {
  await using project = await tracked(SENSITIVE);
  const { box } = project, site = join(box.home, "the site");
  await project.agent.prompt("A private thought");
  const suite = `CACHE=/var/folders/x1/someone/cache grep -q one ${box.project}/app.txt`;
  await project.prove(undefined, { suite, title: `Add four in ${box.project}` });
  await using other = colleague(box, box.project);

  assert.deepEqual(await other.json(["export", site]), { folder: site, features: 1, receipts: 1, unreadable: 0 });
  const pages = readdirSync(site, { recursive: true }).filter((path) => path.endsWith(".html"));
  assert.equal(pages.length, 4);
  for (const path of pages) {
    const html = readFileSync(join(site, path), "utf8");
    for (const text of [box.home, "/someone/", "private thought", "back door", "<b>", "<script", "127.0.0.1"]) {
      assert.ok(!html.includes(text), `${path}: ${text}`);
    }
    for (const [, to] of html.matchAll(/(?:href|src)="([^"#]+)"/g)) {
      assert.ok(existsSync(join(site, dirname(path), to)), `${path}: ${to}`);
    }
  }
  assert.match(readFileSync(join(site, "features/four.html"), "utf8"), /&lt;b&gt;Four.*testing.*Receipts.*Add four/);
});

Deno.test("an export replaces only what an export wrote", async () => {
  await using project = await tracked();
  const { box } = project, at = (path) => join(box.project, path);
  box.write({ "docs/index.html": "Mine", "site/CNAME": "example.com" });

  const refused = await box.assay(["export", "docs"]);
  assert.match(refused.stderr, /index\.html is there already/);
  assert.deepEqual([refused.code, readdirSync(at("docs")), readFileSync(at("docs/index.html"), "utf8")], [1, [
    "index.html",
  ], "Mine"]);
  assert.match((await box.assay(["export", "app.txt"])).stderr, /Cannot export to .*Choose another folder/);

  await succeeds(box, "export", "site");
  assert.ok(existsSync(at("site/features/four.html")));
  rmSync(at(FILE));
  box.write({ "site/.assay-export": `${project.read("site/.assay-export")}../app.txt\nCNAME\n` });
  await succeeds(box, "export", "site");
  assert.deepEqual(["site/features/four.html", "site/CNAME", "app.txt"].map((path) => existsSync(at(path))), [
    false,
    true,
    true,
  ]);
});

Deno.test("in Chromium, the exported site works from a folder and has no serious barrier", NEEDS_CHROMIUM, async () => {
  await using project = await tracked();
  await project.prove();
  const { folder } = await project.box.json(["export", "../site"]);
  await using person = await browser(project.box);
  const { page } = person;

  await page.goto(pathToFileURL(join(folder, "index.html")).href);
  for (const [name, text] of [["Four", "Version 1"], ["Add four", "The suite passes"], ["Receipts", "Latest first"]]) {
    await page.getByRole("link", { name, exact: true }).first().click();
    await person.sees(text);
    assert.equal(await page.evaluate("getComputedStyle(document.querySelector('header')).display"), "flex");
    assert.deepEqual(await person.barriers(), []);
  }
  assert.deepEqual(person.faults.filter((fault) => !fault.startsWith("request: file:")), []);
});
