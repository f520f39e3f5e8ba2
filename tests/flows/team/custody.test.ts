import assert from "node:assert/strict";
import * as fc from "fast-check";
// Flows and the engine import each other, so they are loaded from the registry.
import "../../../src/chain/flows/index.ts";
import { gapsOf } from "../../../src/chain/flows/team/custody.ts";
import { merges } from "../../../src/chain/flows/team/tracks/merge.ts";
import { ChainRecord } from "../../../src/chain/record.ts";

Deno.test("in any order of edits, exactly the lead's fall into gaps", () => {
  const actors = fc.array(fc.constantFrom("lead", "developer", "track", "merge"), { maxLength: 20 });
  fc.assert(
    fc.property(actors, (actors) => {
      const record = new ChainRecord(), add = (...facts) => facts.forEach((fact) => record.apply({ ...fact, at: 0 }));
      add({ type: "opened", place: {}, base: { tree: "0" } });
      // A tree's id is the number of edits that it holds.
      const leads = [];
      let tree = 0;
      for (const [index, actor] of actors.entries()) {
        const spawn = `spawn ${index}`, root = actor === "track" ? "/elsewhere" : undefined;
        if (actor === "lead") leads.push(++tree);
        else if (actor === "merge") add(merges.fact({ from: `${tree}`, to: `${++tree}` }));
        else {
          add(
            { type: "assigned", spawn, kind: "builder", seat: { key: spawn, role: "implementation", root } },
            { type: "began", spawn, tree: root ? "other" : `${tree}` },
            { type: "finished", spawn, tree: root ? "another" : `${++tree}` },
          );
        }
      }
      const inGaps = gapsOf(record, `${tree}`)
        .flatMap(({ from, to }) => Array.from({ length: to - from }, (_, step) => Number(from) + step + 1));
      assert.deepEqual(inGaps, leads);
    }),
    { seed: 1 },
  );
});
