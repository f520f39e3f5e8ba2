import { deepStrictEqual, ok } from "node:assert";
import * as fc from "fast-check";
import { DEFAULTS } from "../../src/config/config.ts";
import { shellQuote } from "../../src/core/text.ts";
import { browserGuard } from "../../src/guards/browser/guard.ts";
import { deliveryGuard } from "../../src/guards/delivery/guard.ts";
import { ownStateGuard } from "../../src/guards/own-state/guard.ts";
import { judge } from "../../src/guards/pipeline.ts";
import { siblingCheckoutGuard } from "../../src/guards/sibling-checkout/guard.ts";
import { skippedChecksGuard } from "../../src/guards/skipped-checks/guard.ts";
import { subagentsGuard } from "../../src/guards/subagents/guard.ts";
import { teamRulesGuard } from "../../src/guards/team-rules/guard.ts";
import { Grants } from "../../src/store/grants.ts";

const GUARDS = [
  ownStateGuard,
  subagentsGuard,
  browserGuard,
  skippedChecksGuard,
  siblingCheckoutGuard,
  teamRulesGuard,
  deliveryGuard,
];
const rules = [{ command: "npm publish" }, { path: "db/**" }].map((rule) => ({
  ...rule,
  verdict: "deny",
  message: "No.",
}));
const CONTEXT = {
  cwd: "/nowhere/project",
  home: "/nowhere",
  assayHome: "/nowhere/.assay",
  claudeConfigDir: "/nowhere/.claude",
  config: { ...DEFAULTS, rules, "guards.siblingCheckout": true },
  grants: new Grants(),
  sessionId: "s",
  agent: { id: "a", type: "general-purpose" },
  chainOpen: true,
  createdBySession: () => false,
};
const RUNS = { seed: 20270102, numRuns: 500 };

const STOPPED = ["git commit -n", "HUSKY=0 git push", "assay off", "cat ~/.assay/assay.db", "npm publish", "rm db/a"];
const WORDS =
  ("git commit push config core.hooksPath -n -m -c -- --no-verify assay off ~/.assay .assay .husky rm mv chmod " +
    "-x gh pr api claude plugin --settings playwright-cli open deno run uninstall * $X > .claude/settings.json ; | ''")
    .split(" ");

const shell = (command) => judge({ tool: "Bash", input: { command } }, CONTEXT, GUARDS);

Deno.test("no mix of the guards' own words makes one of them fail", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(...WORDS), { maxLength: 7 }), async (words) => {
      deepStrictEqual((await shell(words.join(" "))).faults, []);
    }),
    { ...RUNS, numRuns: 5000 },
  );
});

Deno.test("no input to a tool makes a guard fail", async () => {
  const tools = [
    "Edit",
    "MultiEdit",
    "Write",
    "Grep",
    "Glob",
    "mcp__fs__edit_file",
    "mcp__playwright__browser_navigate",
  ];
  const key = fc.constantFrom("path", "url", "edits", "content", "old_string", "new_string", "glob", "pattern");
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...tools),
      fc.dictionary(key, fc.jsonValue({ maxDepth: 2 })),
      async (tool, more) => {
        const input = { file_path: ".claude/settings.json", ...more };
        deepStrictEqual((await judge({ tool, input }, CONTEXT, GUARDS)).faults, []);
      },
    ),
    RUNS,
  );
});

Deno.test("a command that is stopped stays stopped when wrapped, and passes when it is only text", async () => {
  const wrap = fc.constantFrom(
    (line) => `bash -c ${shellQuote(line)}`,
    (line) => `( ${line} )`,
    (line) => `npm test && ${line}`,
    (line) => `if true; then ${line}; fi`,
    (line) => `eval ${shellQuote(line)}`,
  );
  const mention = fc.constantFrom("echo", "git commit -m", "gh issue comment 1 --body", "rg -F", "npx vitest -t");
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...STOPPED),
      fc.array(wrap, { maxLength: 3 }),
      mention,
      async (command, wraps, by) => {
        const line = wraps.reduce((line, wrap) => wrap(line), command);
        ok((await shell(line)).objections.some(({ verdict }) => verdict === "deny"), line);
        deepStrictEqual((await shell(`${by} ${shellQuote(line)}`)).objections, []);
      },
    ),
    RUNS,
  );
});
