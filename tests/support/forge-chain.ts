// An autopilot chain beside the stand-in of forge.ts, played without the client.
import assert from "node:assert/strict";
import { QUICK, session } from "./chain.ts";
import { lacksClient, serveForge } from "./forge.ts";
import { sandbox } from "./sandbox.ts";

export const BRANCH = "assay/add-four";
export const IMPATIENT = { autopilot: { quietSeconds: 0 } };

/** Nothing is planned yet. Use with `await using`. */
export async function autopilotScene(kind, { files = {}, autopilot = {} } = {}) {
  const stack = new AsyncDisposableStack(), box = stack.use(await sandbox({ files: { ...QUICK.files, ...files } }));
  box.write({ "config.json": { autopilot: { ...IMPATIENT.autopilot, ...autopilot } } }, box.state);
  const forge = stack.use(serveForge(box, kind)), me = stack.use(await session(box));
  const scene = {
    box,
    forge,
    me,
    plan: (details, more) => me.plan({ ...QUICK.plan, flow: "autopilot", details, ...more }),
    /** Approves the plan and writes the change. Returns the question that the person was asked. */
    async begin(details, more) {
      const { isError, text, reason } = await scene.plan(details, more);
      assert.equal(isError, false, text ?? reason);
      assert.match(await me.next(), /Implement the plan/);
      box.write(QUICK.work);
      return reason;
    },
    /** Edits the change, and takes it through the review again. */
    revise: (line, files) => (box.write({ "app.txt": `${QUICK.work["app.txt"]}${line}\n`, ...files }), me.finish()),
    /** Someone else's commit on a remote branch. Without `files` it is empty. */
    pushElsewhere(branch, files = {}) {
      const clone = `${box.home}/clone-${crypto.randomUUID()}`, git = (...args) => box.gitIn(clone, ...args);
      box.git("clone", "-q", "-b", branch, forge.repositories.get(forge.repository.path), clone);
      box.write(files, clone);
      git("add", "-A");
      git("commit", "-q", "--allow-empty", "-m", "Another's work");
      git("push", "-q");
      return git("rev-parse", "HEAD");
    },
    [Symbol.asyncDispose]: () => stack.disposeAsync(),
  };
  return scene;
}

export function autopilotTest(kind, name, options, body) {
  Deno.test(`${kind}: ${name}`, { ignore: lacksClient(kind) }, async () => {
    await using scene = await autopilotScene(kind, options);
    await body(scene);
  });
}
