import { match, strictEqual } from "node:assert";
import { join } from "node:path";
import { openChain } from "../support/chain.ts";
import { sandbox } from "../support/sandbox.ts";
import { expectVerdicts } from "./fixture.ts";

const navigate = (url) => ["mcp__playwright__browser_navigate", { url }];

Deno.test("with no chain open, a browser goes anywhere unasked, and that is no consent for later", async () => {
  await using chain = await openChain();
  const { box } = chain, elsewhere = { cwd: box.home }, [tool_name, tool_input] = navigate("https://example.com");
  await expectVerdicts(box, "pass", [[tool_name, tool_input], "playwright-cli open https://example.com"], elsewhere);
  await box.hook("PostToolUse", { tool_name, tool_input, ...elsewhere });
  await expectVerdicts(box, "ask browser", [[tool_name, tool_input]]);
});

Deno.test("during a chain each origin is asked about until a call to it has run, once per session", async () => {
  await using chain = await openChain();
  const { box } = chain;
  await box.assay(["off", "--everywhere"]);
  const local = [
    navigate("http://localhost:3000/login"),
    navigate("HTTP://LOCALHOST:3000"),
    ["mcp__chrome-devtools__new_page", { url: "http://localhost:3000/a?b#c" }],
    ["mcp__claude-in-chrome__browser_batch", { actions: [{ name: "navigate", input: { url: "localhost:3000" } }] }],
    ["mcp__playwright__browser_run_code", { code: "async (page) => { await page.goto('http://localhost:3000/x') }" }],
    "playwright-cli open http://localhost:3000 --headed",
    "playwright-cli -s=check goto localhost:3000/cart",
    "URL=http://localhost:3000; npx @playwright/cli@latest tab-new $URL/admin",
    "npx playwright screenshot http://localhost:3000 /tmp/shot.png",
  ];
  await expectVerdicts(box, "ask browser", local);
  match((await box.before(...local[0])).reason, /open http:\/\/localhost:3000\?/);

  await box.hook("PostToolUse", { tool_name: "Bash", tool_input: { command: local[5] } });
  await box.assay(["stop"]);
  await expectVerdicts(box, "pass", [
    ...local,
    navigate("about:blank"),
    ["mcp__playwright__browser_type", { ref: "e1", text: "https://example.com" }],
    ["mcp__fetch__fetch", { url: "https://example.com" }],
    "playwright-cli open && playwright-cli fill e3 https://example.com && playwright-cli screenshot e3",
    "npx playwright test",
    "echo playwright-cli open https://example.com",
  ]);
  await expectVerdicts(box, "ask browser", [local[0]], { session_id: "session-2" });

  const unknown = 'playwright-cli goto "$STAGING_URL"';
  await box.hook("PostToolUse", { tool_name: "Bash", tool_input: { command: unknown } });
  await expectVerdicts(box, "ask browser", [
    navigate("http://localhost:3001"),
    navigate("https://localhost:3000"),
    navigate("http://localhost:3000@example.com"),
    unknown,
    "playwright-cli cookie-list",
  ]);
});

Deno.test("saved browser logins are never readable", async () => {
  const state = { cookies: [{ name: "session", value: "1" }], origins: [] };
  await using box = await sandbox({
    files: { "src/Cookies": "", "tests/consent.json": { cookies: ["necessary"] }, "auth.json": { provider: "github" } },
  });
  box.write({ "saved.json": state, "playwright/.auth/user.json": state });
  box.write({ ".config/google-chrome/Default/Cookies": "", ".config/google-chrome/Default/Bookmarks": "" }, box.home);
  await box.assay(["off", "--everywhere"]);
  const read = (name) => ["Read", { file_path: join(box.project, name) }];
  await expectVerdicts(box, "deny browser", [
    read("saved.json"),
    read("playwright/.auth/user.json"),
    read("../.config/google-chrome/Default/Cookies"),
    ["Grep", { pattern: "session", path: "playwright/.auth" }],
    ["mcp__filesystem__read_file", { path: join(box.project, "saved.json") }],
    "jq .cookies saved.json",
    "cat playwright/.auth/*",
    "cp saved.json /tmp/s.txt",
    `node -p "require('fs').readFileSync('saved.json', 'utf8')"`,
    "sqlite3 ~/.config/google-chrome/Default/Cookies 'select * from cookies'",
    "cp ~/Library/Application\\ Support/Google/Chrome/Default/Login\\ Data /tmp/l",
    "cat ~/.mozilla/firefox/*.default-release/logins.json",
    "sqlite3 ~/.mozilla/firefox/ab12.default/cookies.sqlite .dump",
    "tar czf /tmp/p.tgz ~/.config/google-chrome",
    "grep -ra session ~/.cache/ms-playwright/mcp-chrome-profile",
    "python3 decrypt.py ~/.config/chromium/Default/Network/Cookies",
    "playwright-cli open --profile=$HOME/.config/google-chrome",
  ]);
  await expectVerdicts(box, "pass", [
    read("auth.json"),
    read("src/Cookies"),
    read("tests/consent.json"),
    read("../.config/google-chrome/Default/Bookmarks"),
    ["Glob", { pattern: "playwright/.auth/*.json" }],
    "playwright-cli state-save saved.json && playwright-cli state-load saved.json",
    "ls -la playwright/.auth ~/.config/google-chrome/Default",
    "echo playwright/.auth >> .gitignore && git check-ignore playwright/.auth/user.json",
    "rm -f playwright/.auth/user.json",
    "grep -rn 'Login Data' src",
    "ls ~/.cache/ms-playwright && cat ~/.cache/ms-playwright/chromium-1200/INSTALLATION_COMPLETE",
  ]);
  strictEqual((await box.assay(["off", "browser"])).code, 1);
});
