// What the end-to-end tests of chains have in common.
import assert from "node:assert/strict";
import { PROJECT } from "./chain.ts";
import { session } from "./client.ts";
import { sandbox } from "./sandbox.ts";

export const chainOf = async (box) => (await box.json(["status"])).chain;

/** The example project with a session of the real client in it. Use with `await using`. */
export async function project({ files = PROJECT, ...options } = {}) {
  const stack = new AsyncDisposableStack();
  const box = stack.use(await sandbox({ files })), claude = stack.use(await session(box, options));
  return { box, claude, [Symbol.asyncDispose]: () => stack.disposeAsync() };
}

/** The seats that were filled, in the order in which their reviewers began. */
export const seatsOf = ({ requests }) =>
  requests.filter(({ thread, first }) => thread === "reviewer" && first).map(({ seat }) => seat);

export async function assertProven(box, { notices }) {
  const chain = await chainOf(box);
  assert.equal(chain.state, "proven", JSON.stringify(chain.obligations, null, 2));
  assert.match(notices, /is proven/);
}

/** The chain is not proven, and the last thing that the person was told says so and matches `why`. */
export async function assertNotProven(box, { notices }, why) {
  assert.match((await chainOf(box)).state, /^(open|unproven)$/);
  const last = notices.split("\n").at(-1);
  assert.match(last, /is not proven/);
  assert.match(last, why);
}
