// Reaches a sandbox's page as a person does: through the link that `assay open` prints.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { lacks } from "../support/tools.ts";

export const NEEDS_CHROMIUM = { ignore: lacks("chromium", "--version"), sanitizeOps: false, sanitizeResources: false };

/** Left alone, Chromium calls its maker's hosts. */
const OFFLINE = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export const linkTo = async (box, page = "/") => (await box.json(["open", page])).url;

/** A signed-in visitor without a browser. */
export async function visitor(box) {
  const url = await linkTo(box), { origin } = new URL(url), entry = await fetch(url, { redirect: "manual" });
  await entry.body?.cancel();
  const setCookie = entry.headers.get("set-cookie"), cookie = setCookie.split(";")[0];
  const key = entry.headers.get("location").split("#key=")[1];
  async function send(path, { headers, ...options } = {}) {
    const response = await fetch(origin + path, { redirect: "manual", ...options, headers: { cookie, ...headers } });
    return { status: response.status, headers: response.headers, html: await response.text() };
  }
  return {
    url,
    origin,
    setCookie,
    cookie,
    send,
    async html(path) {
      const { status, html } = await send(path);
      assert.equal(status, 200, `${path}: ${html}`);
      return html;
    },
    /** Reads a question now. The result sends its form, whenever it is called. */
    async form(path) {
      const { html } = await send(path), seen = html.match(/name="seen" value="([^"]*)"/)?.[1];
      assert.ok(seen, html);
      return (fields = {}, headers = { origin }) =>
        send(path, { method: "POST", headers, body: new URLSearchParams({ seen, key, reason: "A test", ...fields }) });
    },
  };
}

/** Chromium, signed in. `faults` gathers script errors, dialogs, policy violations and requests to other origins. */
export async function browser(box, options = {}) {
  const { chromium } = await import("playwright-core");
  const executablePath = box.env.PATH.split(":").map((folder) => join(folder, "chromium")).find(existsSync);
  const process = await chromium.launch({ executablePath, args: OFFLINE, env: box.env, timeout: 180_000 });
  const page = await (await process.newContext({ viewport: { width: 1280, height: 800 }, ...options })).newPage();
  // Only now, because a link expires, and Chromium can be slow to start.
  const url = await linkTo(box), { origin } = new URL(url), faults = [];
  page.setDefaultTimeout(90_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => (faults.push(`dialog: ${dialog.message()}`), dialog.dismiss()));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(origin) || faults.push(`request: ${request.url()}`));
  await page.goto(url);
  return {
    page,
    faults,
    visit: (path) => page.goto(origin + path),
    /** Waits until the page shows `text`, inside `selector` if one is given. */
    sees: (text, selector = "main") => page.locator(selector).filter({ hasText: text }).first().waitFor(),
    /** What axe-core finds serious or critical. */
    async barriers() {
      await page.evaluate((await import("axe-core")).default.source);
      const { violations } = await page.evaluate("axe.run({ preload: false })");
      return violations.filter(({ impact }) => ["serious", "critical"].includes(impact))
        .map(({ id, nodes }) => `${page.url()}: ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
    },
    [Symbol.asyncDispose]: () => process.close(),
  };
}

const unescaped = (href) => href.replaceAll("&amp;", "&");

/** Where the first button with this label leads. */
export function buttonIn(html, label) {
  const [, href] = html.match(new RegExp(`<a class="button[^"]*" href="([^"]*)"[^>]*>${label}<`)) ?? assert.fail(html);
  return unescaped(href);
}

/** No button leads to a decision that the daemon refuses to ask. */
export async function everyChoiceOpens(person, html) {
  const paths = new Set(html.match(/\/chains\/\w+\/decide[^"]*/g));
  assert.ok(paths.size > 0);
  for (const path of paths) await person.html(unescaped(path));
}
