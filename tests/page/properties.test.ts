import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parsePatch } from "../../src/daemon/page/chains/diff.ts";
import { excerptOf } from "../../src/daemon/page/chains/excerpt.ts";
import { bandOf, periodOf } from "../../src/daemon/page/meter.ts";
import { patchBetween } from "../../src/git/diff.ts";
import { layOut } from "../../web/sessions/graph.ts";
import { sandbox } from "../support/sandbox.ts";

const SEEDED = { seed: 8, numRuns: 300 };

Deno.test("an excerpt marks the quote on its own line, whatever the line ends and spacing", () => {
  const line = fc.array(fc.constantFrom("a", "b", "é", "(", " ", "\t"), { maxLength: 8 }).map((parts) =>
    `${parts.join("")};`
  );
  const file = fc.array(line, { minLength: 1, maxLength: 300, size: "max" });
  fc.assert(
    fc.property(
      file,
      fc.nat(),
      fc.integer({ min: 1, max: 3 }),
      fc.constantFrom("\n", "\r\n"),
      (lines, pick, length, end) => {
        const at = pick % lines.length, quoted = lines.slice(at, at + length);
        const excerpt = excerptOf(`\ufeff${lines.join(end)}${end}`, { line: at + 1, quote: quoted.join(" ") });
        for (const { number, before, quoted, after } of excerpt) {
          assert.equal(
            before + quoted + after,
            lines[number - 1],
          );
        }
        assert.equal(
          excerpt.map(({ quoted }) => quoted).join("").replace(/\s/g, ""),
          quoted.join("").replace(/\s/g, ""),
        );
        assert.ok(excerpt.find(({ number }) => number === at + 1).quoted);
      },
    ),
    SEEDED,
  );
});

Deno.test("the graph draws each session once and each link from a row above, cycles included", () => {
  const id = fc.constantFrom(..."abcdef"), kind = fc.constantFrom("fork", "clear", "takeover", "compact");
  fc.assert(
    fc.property(fc.array(fc.record({ from: id, to: id, kind }), { maxLength: 12 }), (edges) => {
      const nodes = layOut({ sessions: [..."abcdef"].map((id) => ({ id })), edges });
      assert.deepEqual(nodes.filter(({ again }) => !again).map(({ id }) => id).sort(), [..."abcdef"]);
      assert.equal(nodes.filter(({ parent }) => parent).length, edges.filter(({ from, to }) => from !== to).length);
      nodes.forEach(({ parent, lane }, row) => {
        if (!parent) return;
        assert.equal(nodes[parent.row].id, parent.edge.from);
        // No line runs through another session's dot.
        assert.ok(parent.row < row && lane >= nodes[parent.row].lane);
        assert.ok(nodes.slice(parent.row + 1, row).every((between) => between.lane > nodes[parent.row].lane));
      });
    }),
    SEEDED,
  );
});

Deno.test("a median from bands is within a tenth of the true one", () => {
  fc.assert(
    fc.property(fc.array(fc.double({ min: 0.05, max: 9000, noNaN: true }), { minLength: 1 }), (times) => {
      const sorted = times.toSorted((a, b) => a - b),
        { median } = periodOf(0, sorted.map((ms) => ({ band: bandOf(ms), calls: 1 })));
      assert.ok(Math.abs(median / sorted[Math.ceil(times.length / 2) - 1] - 1) < 0.1);
    }),
    SEEDED,
  );
});

Deno.test("a patch is read by file and line, also where a file's text looks like a patch", async () => {
  await using box = await sandbox({ files: { "a b/é.txt": "-- one\r\nkept\r\n", "old.txt": "same\n".repeat(9) } });
  box.git("mv", "old.txt", "new.txt");
  box.write({ "a b/é.txt": "kept\r\n++ two\r\ndiff --git a/x b/x\r\n", "empty": "", "image": "\0\x01" });
  box.commit();
  const { lines, files } = await parsePatch(await patchBetween(box.project, "HEAD~", "HEAD"));

  assert.deepEqual([...files.keys()].sort(), ["a b/é.txt", "empty", "image", "new.txt"]);
  assert.deepEqual(lines.filter(({ number }) => number).map(({ kind, number, text }) => [kind, number, text]), [
    ["removed", 1, "-- one"],
    ["same", 1, "kept"],
    ["added", 2, "++ two"],
    ["added", 3, "diff --git a/x b/x"],
  ]);
  assert.equal(lines.find(({ path }) => path === "image").text, "A binary file.");
});
