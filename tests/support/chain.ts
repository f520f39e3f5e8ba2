// Plays a session's side of a chain against the built plugin, without the client.
import assert from "node:assert/strict";
import { connect } from "./mcp.ts";
import { sandbox } from "./sandbox.ts";

export const REVIEWER = "assay:reviewer", BUILDER = "assay:builder";

const nodeTest = (name, from, body) =>
  `import assert from "node:assert";\nimport test from "node:test";\nimport * as math from "${from}";\n\n` +
  `test("${name}", () => {\n  ${body}\n});\n`;

/** A small Node project, a plan for it, and the files that carry the plan out. */
export const PROJECT = {
  "package.json": { type: "module", scripts: { test: "node --test" } },
  "src/math.js": "export const add = (a, b) => a + b;\n",
  "test/add.test.js": nodeTest("adds", "../src/math.js", "assert.equal(math.add(1, 2), 3);"),
};
export const PLAN = {
  title: "Add double",
  suite: "node --test",
  criteria: [{ text: "double(n) is twice n", check: "node --test test/double.test.js" }],
};
export const CODE = { "src/math.js": `${PROJECT["src/math.js"]}export const double = (n) => n * 2;\n` };
export const TEST = {
  "test/double.test.js": nodeTest("doubles", "../src/math.js", "assert.equal(math.double(4), 8);"),
};
export const WORK = { ...CODE, ...TEST };

/** The same in shell, which runs in milliseconds: for tests that are not about test runners. */
export const QUICK = {
  files: { "app.txt": "one\ntwo\nthree\n" },
  plan: {
    title: "Add four",
    suite: "grep -q one app.txt",
    criteria: [{ text: "It says four", check: "grep -q four app.txt" }],
  },
  work: { "app.txt": "one\ntwo\nthree\nfour\n" },
};

/** A session in `box`. `fields` go into each hook payload, such as `session_id` and `cwd`. */
export async function session(box, { env, ...fields } = {}) {
  const mcp = await connect(box, { env });
  const call = (name, input, more) => mcp.call(name, input, { ...fields, ...more });
  const hook = (event, more, hookEnv) => box.hook(event, { ...fields, ...more }, hookEnv);
  const self = {
    mcp,
    call,
    hook,
    plan: (plan, more) => call("plan", plan, more),
    do: (operation, input, more) => call("do", { operation, input }, more),
    async next(input = {}) {
      const { text, reason } = await call("next", input);
      return text ?? reason;
    },
    decide: (action, target, more) => call("decide", { action, target, reason: "A test says so" }, more),
    prompt: (prompt = "Go on") => hook("UserPromptSubmit", { prompt }),
    stop: (more) => hook("Stop", { last_assistant_message: "Done.", background_tasks: [], ...more }),
    status: async () => (await box.json(["status"], fields.cwd && { cwd: fields.cwd })).chain,
    obligation: async (id) => (await self.status()).obligations.find((obligation) => obligation.id === id),

    /** Spawns a reviewer, or the `subagent_type` given, in the background; undefined if it is denied. */
    async spawn(input = {}) {
      const tool_use_id = crypto.randomUUID(), agent_id = crypto.randomUUID().slice(0, 8);
      const tool = {
        tool_name: "Agent",
        tool_input: { subagent_type: REVIEWER, prompt: "Review", ...input },
        tool_use_id,
      };
      const { verdict, updatedInput } = await hook("PreToolUse", tool);
      if (verdict !== "allow") return undefined;
      const agent = { agent_id, agent_type: tool.tool_input.subagent_type };
      await hook("SubagentStart", agent);
      await hook("PostToolUse", { ...tool, tool_response: { status: "async_launched", agentId: agent_id } });
      return {
        input: updatedInput,
        brief: updatedInput.prompt,
        seat: updatedInput.prompt.match(/^# Assay (?:review|seat): (.*)/)[1],
        task: { id: agent_id, type: "subagent", status: "running", agent_type: tool.tool_input.subagent_type },
        report: (findings = [], verdicts) => call("report", { findings, verdicts }, agent),
        file: (result, findings = []) => call("report", { findings, result }, agent),
        /** Asks the hook about one of the agent's own calls. */
        before: (name, input) => box.before(name, input, { ...fields, ...agent }),
        end: () => hook("SubagentStop", agent),
      };
    },

    /** Fills every seat of the round. `answer(reviewer)` gives `{findings, verdicts}`. Returns the reviewers. */
    async review(answer = () => ({})) {
      const reviewers = [];
      for (let reviewer; (reviewer = await self.spawn());) {
        const { findings, verdicts } = answer(reviewer) ?? {};
        const filed = await reviewer.report(findings, verdicts);
        assert.equal(filed.isError, false, filed.text);
        await reviewer.end();
        reviewers.push({ ...reviewer, told: filed.text });
      }
      return reviewers;
    },

    /** From finished work to the end of the chain, with reviewers who find nothing. Returns the last text. */
    async finish() {
      assert.match(await self.next(), /Spawn \d/);
      await self.review();
      return await self.next({ note: "Nothing to add." });
    },
    [Symbol.asyncDispose]: () => mcp[Symbol.asyncDispose](),
  };
  return self;
}

/** A sandbox and a session in one, with `plan` approved and `work` written. Use with `await using`. */
export async function openChain({ files, plan, work, env, config } = QUICK) {
  const box = await sandbox({ files }), self = await session(box, { env });
  const close = async () => (await self[Symbol.asyncDispose](), await box[Symbol.asyncDispose]());
  if (config) box.write({ "config.json": config }, box.state);
  const approved = await self.plan(plan);
  if (approved.isError !== false) throw (await close(), new Error(approved.text ?? approved.reason));
  box.write(work ?? {});
  return { ...self, box, question: approved.reason, [Symbol.asyncDispose]: close };
}
