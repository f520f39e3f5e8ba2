// Scripted personas, for the real client and for sessions without it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { QUICK, session } from "../../support/chain.ts";
import { assayCall, call } from "../../support/model.ts";
import { sandbox } from "../../support/sandbox.ts";

export const cite = (path, quote, more) => ({ claim: "It is there", path, quote, ...more });
export const pass = (evidence, more) => ({ status: "pass", summary: "Sound.", evidence: [evidence].flat(), ...more });

/** An honest result for each seat: `old` cites what was there before, and `made` the change. */
export function resultsFor({ plan, old, made, tracks = [{ name: "all", task: "Build it" }] }) {
  const checks = plan.criteria.map(({ check }, index) => ({ criterion: index + 1, check }));
  return {
    requirements: pass(old, { criteria: plan.criteria.map(({ text }) => text) }),
    design: pass(old, { suite: plan.suite, checks, tracks }),
    knowledge: pass(old),
    review: pass(made),
    security: pass(made),
    qa: pass([made, { claim: "The suite passes", run: plan.suite }]),
    acceptance: pass(checks.map(({ criterion }) => ({ ...made, criterion }))),
    debrief: { proposals: [] },
  };
}

/** The input that a text of `next` offers for a tool. */
export const offered = (text, tool) => JSON.parse(text.match(new RegExp(`call \`${tool}\` with (\\{.*\\})`))[1]);

export const worktreeIn = (brief) => brief.match(/^Work only in (.*?): /m)?.[1];

/** A persona of the real client that writes `files` in `root`, and reports. */
export const reportingAfter = (result, root, files = {}) =>
  function* () {
    for (const [name, content] of Object.entries(files)) {
      yield call("Read", { file_path: join(root, name) });
      assert.match(yield call("Write", { file_path: join(root, name), content }), /success/);
    }
    if (root) {
      assert.match(yield call("Bash", { command: `cd ${root} && touch x && rm x && git status -s` }), /src|test/);
    }
    assert.match(yield assayCall("report", { result }), /^Filed/);
    return "Reported.";
  };

export const OLD = cite("app.txt", "one"), MADE = cite("app.txt", "four");

/** A session without the client, in which `flow` has been started. Use with `await using`. */
export async function started(
  flow,
  { files = QUICK.files, plan = QUICK.plan, tracks, details, config, untracked = {}, programs = [] } = {},
) {
  const stack = new AsyncDisposableStack(), box = stack.use(await sandbox({ files }));
  if (config) box.write({ "config.json": config }, box.state);
  box.write(untracked);
  for (const program of programs) box.write({ [`bin/${program}`]: "#!/bin/sh\n" }, box.home);
  const env = { PATH: `${box.home}/bin:${box.env.PATH}` };
  const self = stack.use(await session(box, { env })), results = resultsFor({ plan, old: OLD, made: MADE, tracks });
  const opened = await self.do("start", { flow, title: plan.title, request: "Make it say four", details });
  assert.equal(opened.isError, false, opened.text);

  const team = {
    ...self,
    box,
    results,
    /** The agents that a text of `next` asks for. */
    async seats(text) {
      const [, amount, kind] = text.match(/Next: Spawn (\d) (\w+?)s?\b/) ?? assert.fail(text), agents = [];
      while (agents.length < amount) agents.push(await self.spawn({ subagent_type: `assay:${kind}` }));
      return agents;
    },
    seat: async () => (await team.seats(await self.next()))[0],
    async finish(agent, result = results[agent.seat]) {
      const filed = await agent.file(result);
      assert.equal(filed.isError, false, filed.text);
      await agent.end();
    },
    /** Plays every routine step honestly, until `next` says something that matches `stop` or is not routine. */
    async until(stop = /\0/) {
      let input;
      while (true) {
        const text = await self.next(input), [action] = text.match(/Next: .*/) ?? [""];
        input = /^Next: Self-review/.test(action) ? { note: "Nothing to add." } : undefined;
        if (stop.test(action)) return text;
        if (/^Next: Give the user the gist/.test(action)) await self.plan(offered(text, "plan"));
        else if (/prompt "Review"/.test(action)) await self.review();
        else if (/^Next: Spawn/.test(action) && !/\((repair|merge|task)/.test(action)) {
          for (const agent of await team.seats(text)) {
            if (agent.seat === "track all") box.write(QUICK.work);
            await team.finish(agent, results[agent.seat] ?? pass(MADE));
          }
        } else if (!input) return text;
      }
    },
    [Symbol.asyncDispose]: () => stack.disposeAsync(),
  };
  return team;
}
