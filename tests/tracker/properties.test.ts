import assert from "node:assert/strict";
import * as fc from "fast-check";
import { deriveBoard } from "../../src/tracker/derive.ts";
import { KEY, newKey } from "../../src/tracker/keys.ts";
import { Listing } from "../../src/tracker/listing.ts";
import { termsOf } from "../../src/tracker/scene.ts";
import { featureSchema, productSchema } from "../../src/tracker/schema.ts";
import { readYaml } from "../../src/tracker/yaml-reading.ts";
import { rewriteYaml } from "../../src/tracker/yaml-writing.ts";

const RUNS = { seed: 7, numRuns: 300 };
const AWKWARD = ["null", "~", "no", "1.10", "a: b", "- x", "# y", "a\nb", "a\n\n  b", "'", "[", "*a", "é"];
const text = fc.oneof(fc.constantFrom(...AWKWARD), fc.string({ minLength: 1 }).filter((one) => one.trim()));
const texts = fc.array(text, { maxLength: 3 });
const feature = fc.record({
  title: text,
  description: text,
  priority: fc.constantFrom("low", "medium"),
  criteria: texts,
  revisions: fc.array(fc.record({ summary: text, criteria: texts, breaking: fc.boolean() }), { maxLength: 2 }),
  security: fc.record(
    { classification: fc.constantFrom("public", "restricted"), data: fc.subarray(["pii", "health"]) },
    {
      requiredKeys: [],
    },
  ),
  backlog: fc.boolean(),
}, { requiredKeys: ["title"], noNullPrototype: true }).map((fields) => featureSchema.parse(fields));

Deno.test("after any run of edits, a file reads as the last one and keeps its comments", async () => {
  await fc.assert(
    fc.property(fc.array(feature, { minLength: 1, maxLength: 4 }), (edits) => {
      let yaml = "# head\n\ntitle: A # why\n# list\ncriteria:\n  # above\n  - one # first\n  - two # second\n";
      for (const after of edits) {
        yaml = rewriteYaml(yaml, readYaml(yaml, featureSchema).value, after);
        assert.deepEqual(readYaml(yaml, featureSchema).value, after);
      }
      for (const comment of ["head", "why", "list", "above", "first", "second"]) {
        assert.ok(yaml.includes(`# ${comment}`), comment);
      }
    }),
    RUNS,
  );
});

Deno.test("any text gives a definition, or a message with a line of that text", async () => {
  const piece = fc.constantFrom(
    ...AWKWARD,
    "title:",
    "criteria:",
    "\n",
    "  ",
    "&a",
    "---",
    "{",
    "!!int",
    "<<:",
    "__proto__:",
  );
  await fc.assert(
    fc.property(fc.array(piece).map((pieces) => pieces.join(" ")), (yaml) => {
      const { value, line, message } = readYaml(yaml, featureSchema);
      assert.ok(value?.title || message && line >= 1 && line <= yaml.split("\n").length);
    }),
    RUNS,
  );
});

Deno.test("any title gives a valid key", async () => {
  const title = fc.oneof(fc.string({ unit: "grapheme", maxLength: 200 }), fc.stringMatching(/^[a-z]{30,90}$/));
  await fc.assert(fc.property(title, (one) => KEY.test(newKey(one, "feature"))), RUNS);
});

Deno.test("a folder link stands for exactly the files below it", async () => {
  const path = fc.array(fc.constantFrom("a", "a0", "a.b", "a-", "[id]"), { minLength: 1, maxLength: 3 }).map((parts) =>
    parts.join("/")
  );
  await fc.assert(
    fc.property(fc.uniqueArray(path), path, (names, folder) => {
      const files = names.map((name) => `${name}/f`),
        listing = new Listing("", new Map(files.map((file) => [file, "1"])));
      assert.deepEqual(listing.expand(folder), files.filter((file) => file.startsWith(`${folder}/`)).sort());
    }),
    RUNS,
  );
});

Deno.test("a proof and an acceptance hold exactly while the feature's own files are as they were", async () => {
  const blobs = fc.dictionary(
    fc.constantFrom("src/a", "src/b", "src/c/d", "srcs/e", "lib/f"),
    fc.constantFrom("1", "2"),
  );
  const feature = { key: "f", ...featureSchema.parse({ title: "F", sources: ["src"] }) };
  const definitions = { product: productSchema.parse({}), features: [feature], journeys: [], problems: [] };
  const own = (files) => Object.entries(files).filter(([path]) => path.startsWith("src/")).sort();
  await fc.assert(
    fc.asyncProperty(
      blobs.filter((files) => own(files).length > 0),
      blobs,
      fc.boolean(),
      async (then, other, overlay) => {
        const files = overlay ? { ...other, ...then } : other, seen = { at: "", by: "", files: own(then) };
        const records = [
          { ...seen, type: "proof", state: "proven", receipt: "r", revision: 0, criteria: [], changed: [] },
          { ...seen, type: "acceptance", terms: termsOf(feature) },
        ];
        const { features: [{ health, accepted }] } = await deriveBoard({
          definitions,
          records: new Map([["f", records]]),
          now: new Listing("", new Map(Object.entries(files))),
          activity: new Map(),
          blobAt: (_, path) => then[path] ?? "",
        });
        const isSame = own(then).join() === own(files).join();
        assert.deepEqual([health === "passing", accepted], [isSame, isSame]);
      },
    ),
    RUNS,
  );
});
