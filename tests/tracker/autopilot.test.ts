import assert from "node:assert/strict";
import { QUICK } from "../support/chain.ts";
import { autopilotTest, BRANCH } from "../support/forge-chain.ts";
import { colleague, succeeds } from "./support.ts";

autopilotTest(
  "github",
  "a feature's definition and proof go out with its pull request",
  {},
  async ({ box, forge, me }) => {
    const { key } = await box.json(["feature", "add", "Four"]);
    await me.plan({ ...QUICK.plan, flow: "autopilot", feature: key });
    box.write(QUICK.work);
    assert.match(await me.finish(), /ready for a person/);
    assert.equal(box.git("status", "--short"), "");
    await using other = colleague(box, forge.repositories.get("acme/app"), "-b", BRANCH);
    assert.equal((await other.json(["feature", "show", key])).status, "testing");
    await succeeds(other, "verify");
  },
);
