// A two-step task in shell, whose commands run in milliseconds, and the moves that take it through its gates.
import assert from "node:assert/strict";
import { BUILDER, session } from "../support/chain.ts";
import { sandbox } from "../support/sandbox.ts";

export const LIB = 'greet() {\n  echo "hello $1"\n}\n\npart() {\n  echo "bye $1"\n}\n';
export const LOUD = LIB.replace("hello", "HELLO"), BOTH = LOUD.replace("bye", "BYE");
export const testOf = (call, expected) => `. ./lib.sh\n[ "$(${call})" = "${expected}" ]\n`;
export const FILES = { "lib.sh": LIB, "other.txt": "other\n", "test/old.sh": ". ./lib.sh\ngreet a | grep -q a\n" };

export const TASK = {
  goal: "Shout",
  criteria: ["The greeting is loud", "The parting is loud"],
  areas: [{ name: "library", paths: ["lib.sh"], question: "Where are the words?" }],
};

const step = (name, number) => ({
  title: `Make ${name} loud`,
  covers: [number],
  files: [{ path: "lib.sh", action: "modify", anchor: `${name}() {`, until: "\n}", change: "Use capitals" }],
  tests: [`test/${name}.sh`],
  checks: [`sh test/${name}.sh`],
});

export const STEPS = [step("greet", 1), step("part", 2)];
export const DRAFT = {
  title: "Shout",
  suite: "sh test/old.sh",
  criteria: TASK.criteria.map((text, index) => ({ text, check: STEPS[index].checks[0] })),
  steps: STEPS,
};
export const MOVES = {
  ...DRAFT,
  abortIf: ["lib.sh is generated"],
  steps: STEPS.map((step) => ({
    ...step,
    expect: "It prints capitals",
    failure: { sign: "The name is in capitals too", cause: "tr was used", counter: "Change only the literal" },
  })),
};

export const WORK = [
  { code: { "lib.sh": LOUD }, tests: { "test/greet.sh": testOf("greet a", "HELLO a") } },
  { code: { "lib.sh": BOTH }, tests: { "test/part.sh": testOf("part a", "BYE a") } },
];

export const CLAIM = { claim: "The greeting is here", path: "lib.sh", line: 1, quote: "greet() {" };
export const COVERED = { status: "covered", claims: [CLAIM] }, SOUND = { blocking: [] };
export const DONE = { outcome: "done", summary: "A builder's own words" };
const holds = { holds: true, why: "I read it" };
export const VERIFIED = { plan: holds, behaviour: holds, criteria: holds, regression: holds, trace: [CLAIM] };
export const WITHSTOOD = { attacks: [{ attack: "An empty name", landed: false, why: "It is quoted" }], questions: [] };

/** The `plan` call that a `next` has spelled out. */
export const callIn = (text) => JSON.parse(text.match(/call `plan` with (\{.*\]\S*?\})\./)[1]);

/** A sandbox with a session in it. Use with `await using`. */
export async function lead({ files = FILES, config } = {}) {
  const stack = new AsyncDisposableStack();
  const box = stack.use(await sandbox({ files })), agent = stack.use(await session(box));
  if (config) box.write({ "config.json": config }, box.state);
  const self = {
    ...agent,
    box,
    start: (flow, details) => agent.do("start", { flow, request: "Make it shout", details }),
    submit: (submit) => agent.next({ submit }),
    edit: (path) => box.before("Write", { file_path: `${box.project}/${path}`, content: "x" }),

    /** Fills the open seat, and gives the agent with what it was told, and the next action. */
    async seat(result, files) {
      const seated = await agent.spawn(files && { subagent_type: BUILDER });
      box.write(files ?? {});
      const { isError, text: told } = await seated.file(result);
      assert.equal(isError, false, told);
      await seated.end();
      return { ...seated, told, next: await agent.next() };
    },
    async confirmed(details = { pace: "through" }, task = TASK) {
      await self.start("stepwise", details);
      await self.submit({ task });
      await agent.decide("confirm", "task");
      return await agent.next();
    },
    async approve() {
      const approved = await agent.plan(callIn((await self.seat(SOUND)).next));
      assert.equal(approved.isError, false, approved.text ?? approved.reason);
      return await agent.next();
    },
    async approved({ plan = DRAFT, details, task } = {}) {
      await self.confirmed(details, task);
      await self.seat(COVERED);
      assert.match(await self.submit({ plan }), /\(critic\)/);
      return await self.approve();
    },
    async built({ code, tests }) {
      await self.seat(DONE, code);
      return (await self.seat(DONE, tests)).next;
    },
    async carryOut(work) {
      assert.match(await self.built(work), /\(verifier/);
      return (await self.seat(VERIFIED)).next;
    },
    [Symbol.asyncDispose]: () => stack.disposeAsync(),
  };
  return self;
}
