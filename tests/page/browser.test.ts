import assert from "node:assert/strict";
import { openChain, QUICK } from "../support/chain.ts";
import { sandbox } from "../support/sandbox.ts";
import { transcript } from "../trail/support.ts";
import { setScene } from "./scene.ts";
import { browser, NEEDS_CHROMIUM } from "./support.ts";

const HOSTILE =
  '</textarea></title>"><img src=x id=planted onerror=alert(1)><script>alert(2)</script>[a](javascript:3)';

Deno.test(
  "in Chromium, every page shows real data as text, fits a phone and has no serious barrier",
  NEEDS_CHROMIUM,
  async () => {
    await using box = await sandbox();
    const ids = await setScene(box, (text) => `${HOSTILE} ${text}`), chain = `/chains/${ids.chain}`;
    await box.assay(["decide", "waive", "F2", "--reason", HOSTILE], { cwd: `${box.home}/shop` });
    await using person = await browser(box);
    const { page } = person;
    const expected = {
      "/": [/Approve Assay's plan/, /The logo is legible/, /Apply coupons/, /Version 1/, /Proven/, /hook calls/],
      "/chains": [/Apply coupons/, /Limit requests per key/],
      [chain]: [/The suite passes Stale/, /Round 1: 2 findings/, /F1criticalstanding/, /quote not in the code/],
      [`${chain}/diff`]: [/src\/cart\.js\+6/, /percent \/ 100/],
      [`${chain}/journal`]: [/approved the plan/, /reported 3 findings/],
      [`${chain}/ledger`]: [/waive F2/],
      [`${chain}/decide?action=waive&target=F1`]: [/Waive, unfixed\?/, /never divided by 100/],
      "/sessions": [/4 of 4 shown/],
      [`/sessions/${ids.cleared}`]: [new RegExp(`claude --resume ${ids.cleared}`), /after \/clear/, /# Handoff/],
      "/features": [
        /To accept/,
        /released1.*API keys/,
        /Make a first call/,
        /For paying shops/,
        /needs a review/,
        /\d of \d+ missing/,
      ],
      "/features/keys": [/A stolen key is used/, /it has had no security review/],
      "/features/limits": [/Version 1/, /No key can starve the others/],
      "/gates": [/git commit --no-verify/, /skipped-checks/, /assay undo \w{8}/, /95th percentile/],
    };

    for (const [path, texts] of Object.entries(expected)) {
      await person.visit(path);
      for (const text of [...texts, "<img src=x id=planted"]) await person.sees(text);
      assert.equal(await page.locator("#planted, main script, [href^=javascript]").count(), 0, path);
      for (const [colorScheme, width] of [["light", 1280], ["dark", 360]]) {
        await page.emulateMedia({ colorScheme });
        await page.setViewportSize({ width, height: 800 });
        assert.deepEqual(await person.barriers(), []);
        assert.ok(
          await page.evaluate("document.documentElement.scrollWidth <= innerWidth"),
          `${path} overflows ${width}`,
        );
      }
    }
    await person.visit("/");
    await page.getByRole("link", { name: /^Accept: / }).click();
    await person.sees("Accept version 1?", "h1");
    assert.deepEqual(await person.barriers(), []);
    await page.getByRole("button", { name: "Accept" }).click();
    await person.sees("accepted by Test", "#versions");
    assert.equal((await box.json(["feature", "show", "limits"], { cwd: `${box.home}/api` })).accepted, true);

    await person.visit(chain);
    assert.equal(await page.locator("#finding-F1 [data-line='8'] mark").textContent(), "total(items) * percent");
    await person.visit(`/sessions/${ids.asking}`);
    assert.equal(await page.locator(".lineage path").count(), await page.locator(".lineage li").count() - 1);
    assert.deepEqual(person.faults, []);
  },
);

Deno.test(
  "in Chromium, a run's log is live, a waiver takes only the keyboard, and a lost daemon is told",
  NEEDS_CHROMIUM,
  async () => {
    const suite = `echo '${HOSTILE}'; until test -e ~/go; do sleep 0.1; done; grep -q one app.txt`;
    await using chain = await openChain({ ...QUICK, plan: { ...QUICK.plan, suite }, work: { "app.txt": "four\n" } });
    const { box } = chain, { id } = await chain.status();
    await using person = await browser(box);
    const { page } = person;
    await person.visit(`/chains/${id}/runs`);
    await person.sees("Nothing has run yet");
    await page.evaluate("window.sameDocument = true");

    const running = chain.next();
    await person.sees(HOSTILE, ".following");
    box.write({ go: "" }, box.home);
    await running;
    await person.sees("failed with exit code 1");
    await page.locator(".following").waitFor({ state: "detached" });
    assert.equal(await page.evaluate("window.sameDocument"), true);
    assert.deepEqual(await person.barriers(), []);

    await person.visit(`/chains/${id}`);
    await page.getByRole("link", { name: "Waive: suite" }).press("Enter");
    await page.getByLabel("Reason").fill(HOSTILE);
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await person.sees(`Waived at the page: ${HOSTILE}`, "#obligation-suite");
    assert.equal((await chain.obligation("suite")).status, "waived");

    box.write({ "app.txt": "four\nfive\n" });
    await person.sees("Stale", "#obligation-criterion-1");
    await box.assay(["stop"]);
    await person.sees("assay open", "#connection");
    assert.deepEqual(person.faults, []);
  },
);

Deno.test(
  "in Chromium, empty pages say what to do, and sessions are searched while one types",
  NEEDS_CHROMIUM,
  async () => {
    await using box = await sandbox();
    await using person = await browser(box);
    const { page } = person, rows = page.locator("#results li");
    const advice = {
      "/": "/assay:build",
      "/features": "assay feature add",
      "/gates": "assay explain",
      "/sessions": "Start claude",
    };
    assert.equal(new URL(page.url()).search + new URL(page.url()).hash, "");
    for (const [path, text] of Object.entries(advice)) {
      await person.visit(path);
      await person.sees(text, ".empty");
    }

    transcript(box).prompt("Fix the invoice rounding").reply("It used floating point.");
    transcript(box, { at: Date.now() - 3 * 86_400_000 }).prompt("Rename the billing module");
    await person.sees("2 of 2 shown");
    await page.keyboard.press("/");
    await page.keyboard.type("float");
    await person.sees("float", "#results mark");
    assert.match(await rows.textContent(), /Fix the invoice rounding/);
    await page.keyboard.type(" zebra");
    await person.sees("No session matches");
    assert.equal(await page.getByRole("searchbox").inputValue(), "float zebra");

    await page.getByRole("searchbox").fill("");
    await page.getByLabel("Last active").selectOption("1");
    await person.sees("1 of 1 shown");
    await page.reload();
    await person.sees("1 of 1 shown");
    assert.deepEqual(person.faults, []);
  },
);

Deno.test("in Chromium, a page on another port can neither read nor decide", NEEDS_CHROMIUM, async () => {
  await using chain = await openChain();
  await using person = await browser(chain.box);
  const { page } = person, { origin } = new URL(page.url());
  const action = `${origin}/chains/${(await chain.status()).id}/decide?action=abandon`;
  await using other = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () =>
      new Response(`<form method="post" action="${action}"><button>Send</button></form>`, {
        headers: { "content-type": "text/html", "connection": "close" },
      }),
  );

  await page.goto(`http://127.0.0.1:${other.addr.port}/`);
  assert.deepEqual(await page.evaluate("[document.cookie, localStorage.length]"), ["", 0]);
  await assert.rejects(page.evaluate(`fetch("${origin}/", { credentials: "include" })`), /Failed to fetch/);
  await page.getByRole("button").click();
  await person.sees("Assay answers only its own page", "body");
  assert.equal((await chain.status()).state, "open");
  await page.context().close();
});
