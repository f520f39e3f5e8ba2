import assert from "node:assert/strict";
import { QUICK, session } from "../../support/chain.ts";
import { serveForge } from "../../support/forge.ts";
import { sandbox } from "../../support/sandbox.ts";

/** A sandbox, a session without the client, and a forge if its `kind` is given. Use with `await using`. */
export async function scene({ files = QUICK.files, kind, connect = session } = {}) {
  const stack = new AsyncDisposableStack(), box = stack.use(await sandbox({ files }));
  const forge = kind && stack.use(serveForge(box, kind)), agent = stack.use(await connect(box));
  return { box, forge, agent, [Symbol.asyncDispose]: () => stack.disposeAsync() };
}

export const starting = (flow, details = {}) => ({ operation: "start", input: { flow, details } });

export async function start(agent, flow, details) {
  const { text, isError } = await agent.call("do", starting(flow, details));
  assert.equal(isError, false, text);
  return await agent.next();
}

export const finding = (path, quote, more) => ({ severity: "critical", path, quote, claim: "It is wrong", ...more });

/** Fills the panel. Its first seat reports `findings`, and the judge `verdicts`. */
export function panel(agent, findings = [], verdicts = []) {
  let seats = 0;
  return agent.review(({ seat }) => seats++ === 0 ? { findings } : seat === "judge" ? { verdicts } : {});
}

/** Commits the files, or what `change` does, on a new branch, and opens a pull request from it. */
export function openPull(box, forge, change, fields) {
  box.git("checkout", "-q", "-b", "topic");
  typeof change === "function" ? change() : box.write(change);
  box.commit();
  box.git("push", "-q", "-u", "origin", "topic");
  return forge.addPull({ branch: "topic", ...fields });
}

/** Leaves the project without the request's commits, as if a stranger had made them. */
export function forgetPull(box) {
  box.git("checkout", "-q", "main");
  box.git("branch", "-q", "-D", "topic");
  box.git("update-ref", "-d", "refs/remotes/origin/topic");
  box.git("reflog", "expire", "--expire=now", "--all");
  box.git("prune");
}

export const copyIn = (brief) => brief.match(/Read and search only in (\S+)\. /)[1];

/** A critique of a bar whose items have the numbers 1, 2…; `met` has a boolean for each. */
export function critique(met, quote, more) {
  const items = met.map((met, at) => ({ criterion: at + 1, met, claim: "I read it", path: "app.txt", quote }));
  const gap = met.includes(false) ? { criterion: met.indexOf(false) + 1, change: "Count further" } : undefined;
  return { items, gap, upholds: true, ...more };
}

export const GAUNTLET = {
  flow: "gauntlet",
  title: "Count well",
  criteria: [{ text: "It counts as far as the model" }],
  details: { artifact: ["app.txt"], references: ["model.txt"], rounds: 3 },
};
export const GAUNTLET_FILES = { ...QUICK.files, "model.txt": "un\ndeux\ntrois\nquatre\n" };
