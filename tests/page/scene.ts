// A little of everything that the page shows, made by real chains, hooks and transcripts.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { session } from "../support/chain.ts";
import { TOOL_PREFIX } from "../support/mcp.ts";
import { transcript } from "../trail/support.ts";

const CART = `export function total(items) {
  return items.reduce((sum, { price, count }) => sum + price * count, 0);
}
`;
const DISCOUNT = `
/** Takes a coupon's percentage off the total. */
export function discounted(items, coupon) {
  const percent = coupon ? coupon.percent : 0;
  return total(items) - total(items) * percent;
}
`;

function repository(box, name, files, branch) {
  const root = join(box.home, name);
  mkdirSync(root);
  box.write(files, root);
  for (const args of [["init", "-q"], ["add", "-A"], ["commit", "-qm", "Start"], ["switch", "-qc", branch]]) {
    box.gitIn(root, ...args);
  }
  return root;
}

function definitions(say) {
  const threats = [{ stride: "spoofing", threat: say("A stolen key is used"), mitigation: "Keys can be revoked" }];
  const files = {
    "product": { name: say("Shop API"), tiers: ["Free", { name: "Pro", description: say("For paying shops") }] },
    "features/limits": {
      title: say("Rate limits"),
      tier: "Free",
      priority: "high",
      description: say("No key can starve the others."),
    },
    "features/keys": {
      title: say("API keys"),
      tier: "Free",
      discovered: true,
      sources: ["keys.conf"],
      security: { data: ["credentials"], threats },
    },
    "features/hooks": { title: say("Webhooks"), tier: "Pro", criteria: [say("A failed delivery is retried")] },
    "features/usage": { title: "Usage reports", tier: "Pro", backlog: true },
    "journeys/first-call": {
      title: say("Make a first call"),
      type: "critical",
      steps: [{ feature: "keys", action: say("Create a key") }, { feature: "limits", action: "Call the API" }],
    },
  };
  return Object.fromEntries(
    Object.entries(files).map(([name, definition]) => [`.assay/${name}.yaml`, stringify(definition)]),
  );
}

/** A session that has been given `prompt`, with its transcript. Use with `await using`. */
async function prompted(box, cwd, prompt) {
  const log = transcript(box, { cwd, branch: box.gitIn(cwd, "branch", "--show-current"), at: Date.now() - 600_000 })
    .prompt(prompt);
  const self = await session(box, { cwd, session_id: log.id, transcript_path: log.path });
  await self.prompt(prompt);
  return Object.assign(self, { log });
}

/** Reviewed, with a critical finding that stands, and edited since. */
async function reviewedChain(box, say) {
  const cwd = repository(box, "shop", { "src/cart.js": CART }, "coupons");
  await using self = await prompted(box, cwd, say("Add coupons to the cart, as a percentage off the total"));
  await self.plan({
    title: say("Apply coupons at checkout"),
    suite: "grep -q total src/cart.js",
    criteria: [{ text: say("A coupon takes its percentage off the total"), check: "grep -q discounted src/cart.js" }],
  });
  const write = (code) => box.write({ "src/cart.js": CART + code.replace("Takes", say("Takes")) }, cwd);
  write(DISCOUNT);
  await self.next();
  const finding = (severity, line, quote, claim) => ({ severity, path: "src/cart.js", line, quote, claim: say(claim) });
  const findings = [
    finding(
      "critical",
      8,
      "total(items) * percent",
      "A 10% coupon takes off ten times the total: `percent` is never divided by 100.",
    ),
    finding("suggestion", 7, "coupon ? coupon.percent : 0", "`coupon?.percent ?? 0` says the same in fewer words."),
    finding("important", 2, say("items.pop()"), "It changes the caller's list."),
  ];
  await self.review(({ seat }) => ({ findings: seat === "general" ? findings : [] }));
  await self.next();
  write(DISCOUNT.replace("* percent", "* percent / 100"));
  self.log.tool("Edit", { file_path: join(cwd, "src/cart.js") }).reply(say("The coupon is now divided by 100."));

  transcript(box, { id: self.log.id, agent: "a1b2c3d4e5", cwd }).prompt("Find where prices are rounded").reply(
    "In cart.js.",
  );
  const fields = { cwd, session_id: self.log.id };
  await box.before(
    "Bash",
    { command: `git commit --no-verify -m '${say("Add coupons").replaceAll("'", "")}'` },
    fields,
  );
  await box.before("Bash", { command: "git reset --hard" }, fields);
  return { chain: (await self.status()).id, session: self.log.id };
}

/** All is met but a criterion that only a person can confirm. */
async function waitingChain(box, say) {
  const cwd = repository(box, "website", { "index.html": "<h1>Shop</h1>\n" }, "dark-mode");
  await using self = await prompted(box, cwd, say("Give the site a dark theme"));
  await self.plan({
    title: say("Add a dark theme"),
    suite: "grep -q Shop index.html",
    criteria: [{ text: say("The logo is legible on the dark background") }],
  });
  box.write({ "dark.css": "body { background: black; }\n" }, cwd);
  await self.finish();
  return (await self.status()).id;
}

/** Proven and committed, so a version of its feature waits. Its terminal has since been cleared, and now asks for the next plan's approval. */
async function deliveredChain(box, say) {
  const cwd = repository(box, "api", {
      "limits.conf": "burst = 10\n",
      "keys.conf": "length = 32\n",
      ...definitions(say),
    }, "rate-limits"),
    env = { CLAUDE_PID: String(Deno.pid) };
  box.gitIn(cwd, "tag", "v1.0");
  await using self = await prompted(box, cwd, say("Limit each API key to 100 requests a minute"));
  await self.plan({
    title: say("Limit requests per key"),
    feature: "limits",
    suite: "grep -q burst limits.conf",
    criteria: [{ text: "A key gets 100 requests a minute", check: "grep -q minute limits.conf" }],
  });
  box.write({ "limits.conf": "burst = 10\nminute = 100\n" }, cwd);
  await self.finish();
  box.gitIn(cwd, "commit", "-qam", "Limit requests");
  await self.stop();
  await self.hook("SubagentStart", { agent_id: "e5d4c3b2a1", agent_type: "Explore" });
  await self.hook("SessionEnd", { reason: "clear" }, env);

  const log = transcript(box, { cwd, branch: "rate-limits", at: Date.now() - 5000 }).prompt(
    say("Now send a Retry-After header"),
  );
  const fields = { cwd, session_id: log.id, transcript_path: log.path };
  await box.hook("SessionStart", { ...fields, source: "clear" }, env);
  const criteria = [{ text: "A refused request says when to retry", check: "grep -q retry limits.conf" }];
  await box.before(
    `${TOOL_PREFIX}plan`,
    { title: say("Send Retry-After"), suite: "grep -q burst limits.conf", criteria },
    fields,
    env,
  );
  return { cleared: self.log.id, asking: log.id };
}

/** `say` may change each text that a person or a model would have written. Returns the ids of what it made. */
export async function setScene(box, say = (text) => text) {
  const [delivered, waiting, reviewed] = [
    await deliveredChain(box, say),
    await waitingChain(box, say),
    await reviewedChain(box, say),
  ];
  return { ...delivered, waiting, ...reviewed };
}
