// The tracker on a product whose every feature is proven, accepted, documented and in a journey.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { termsOf } from "../../src/tracker/scene.ts";
import { featureSchema } from "../../src/tracker/schema.ts";
import { session } from "../../tests/support/chain.ts";
import { sandbox } from "../../tests/support/sandbox.ts";
import { atMost, printTable, ratio, type Row } from "./support/table.ts";
import { sideBySide, timeOnce } from "./support/timing.ts";

const FEATURES = 500, COMMITS_EACH = 20, GROWTH = 10, STEPS = 10;
const CRITERIA = ["It works", "It refuses bad input", "It says why"];

const blobId = (text: string) => createHash("sha1").update(`blob ${text.length}\0${text}`).digest("hex");
const pathsOf = (index: number) =>
  ["src/%.js", "src/%-parts.js", "test/%.test.js", "docs/%.md"].map((path) =>
    path.replace("%", `part${Math.floor(index / 50)}/f${index}`)
  );

function commitOn(ref: string, files: [string, string][], from = ""): string {
  const changes = files.map(([path, text]) => `M 100644 inline ${path}\ndata ${text.length}\n${text}\n`);
  return `commit ${ref}\ncommitter T <t@example.com> 1700000000 +0000\ndata 1\nx\n${from}${changes.join("")}`;
}

/** Each commit changes one file, and each feature's doc is its last. */
function history(features: number): { stream: string; texts: Map<string, string> } {
  const texts = new Map<string, string>(), commits = [];
  for (let round = 0; round < COMMITS_EACH; round++) {
    for (let index = 0; index < features; index++) {
      const path = pathsOf(index)[round % 4], text = `${index} ${round}\n`;
      texts.set(path, text);
      commits.push(commitOn("refs/heads/main", [[path, text]], commits.length === 0 ? "from refs/heads/main^0\n" : ""));
    }
  }
  const definitions = Array.from({ length: features }, (_, index): [string, string][] => {
    const steps = Array.from({ length: STEPS }, (_, step) => `f${index + step}`);
    const feature = `# A comment\ntitle: Feature ${index}\npriority: high\ncriteria:\n${
      CRITERIA.map((text) => `  - ${text}\n`).join("")
    }`;
    const journey = `title: Journey ${index}\ntype: critical\nsteps: [${steps}]\n`;
    return [
      [`.assay/features/f${index}.yaml`, feature],
      ...index % STEPS ? [] : [[`.assay/journeys/j${index}.yaml`, journey]],
    ];
  });
  return { stream: commits.join("") + commitOn("refs/heads/main", definitions.flat()), texts };
}

/** A receipt, a proof, a version and an acceptance for each feature. */
function notes(features: number, texts: Map<string, string>, commit: string, tree: string): string {
  const terms = termsOf(featureSchema.parse({ title: "-", criteria: CRITERIA }));
  const entries = Array.from({ length: features }, (_, index) => {
    const changed = pathsOf(index), receipt = blobId(`tree ${index}`), content = receipt;
    const files = changed.slice(0, 3).map((path) => [path, blobId(texts.get(path)).slice(0, 16)]);
    const records = [
      {
        type: "proof",
        state: "proven",
        chain: "c",
        receipt,
        revision: 0,
        criteria: CRITERIA,
        changed,
        failing: [],
        tree,
        files,
      },
      {
        type: "version",
        goal: { id: "g", title: "Goal", criteria: CRITERIA },
        commit,
        content,
        changed: changed.slice(0, 3),
      },
      { type: "acceptance", content, terms, by: "Test", tree, files },
    ].map((record) => JSON.stringify({ tracker: 1, subject: `f${index}`, at: "2026-01-01T00:00:00.000Z", ...record }));
    const whole = JSON.stringify({ state: "proven", tree: receipt, rest: "x".repeat(2500) });
    return [[receipt, whole], ...records.map((text) => [blobId(text), text])];
  });
  return commitOn("refs/notes/assay", entries.flat().map(([id, text]) => [`${id.slice(0, 2)}/${id.slice(2)}`, text]));
}

async function measure(features: number): Promise<Record<string, number>> {
  await using box = await sandbox();
  await using agent = await session(box);
  const load = (input: string) =>
    execFileSync("git", ["fast-import", "--quiet"], { cwd: box.project, env: box.env, input });
  const { stream, texts } = history(features), remote = `${box.home}/remote.git`;
  load(stream);
  load(notes(features, texts, box.git("rev-parse", "HEAD"), box.git("rev-parse", "HEAD^{tree}")));
  box.git("reset", "-q", "--hard");
  box.git("tag", "v1.0", `HEAD~${features}`);
  box.git("clone", "-q", "--mirror", ".", remote);
  box.git("remote", "add", "origin", remote);
  const command = (...args: string[]) => async () => {
    const { code, stdout, stderr } = await box.assay(args);
    assert.equal(code, 0, stdout.slice(-500) + stderr);
  };
  await box.assay(["status"]);
  const first = await timeOnce(command("feature", "list"));
  box.git("status");
  const times = await sideBySide({
    "feature list": command("feature", "list"),
    "release check": command("release", "check"),
    "release check KEY --no-fetch": command("release", "check", "f1", "--no-fetch"),
    "A feature through the do tool": () => agent.do("feature", { feature: "f1" }),
    "Stop hook": () => agent.stop(),
  }, { rounds: 7, warmUp: 1 });
  box.write({ "README.md": "Changed\n" });
  box.commit();
  const afterCommit = await timeOnce(command("feature", "list"));
  await box.assay(["stop"]);
  await box.assay(["status"]);
  return {
    ...times,
    "feature list after a commit": afterCommit,
    "feature list in a new daemon": await timeOnce(command("feature", "list")),
    "feature list with an empty database": first,
  };
}

export default async function (): Promise<void> {
  const small = await measure(FEATURES), large = await measure(FEATURES * GROWTH);
  printTable(
    Object.keys(small).flatMap((name): Row[] => {
      const isHeld = name === "feature list" || name === "release check";
      const size = `${FEATURES} features, ${FEATURES * COMMITS_EACH} commits`;
      return [
        { name: `${name}, ${size}`, value: small[name], unit: "ms", target: isHeld ? atMost(300) : undefined },
        ratio(`The same at ${GROWTH} times the size`, large[name], small[name], isHeld ? atMost(GROWTH) : undefined),
      ];
    }),
  );
}
