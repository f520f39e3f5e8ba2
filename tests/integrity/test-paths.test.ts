import assert from "node:assert/strict";
import { changesOnlyInlineTests, isTestPath, overlayInlineTests } from "../../src/chain/integrity/test-paths.ts";

Deno.test("tests and their support are told from production code", () => {
  const tests =
    "test.js src/a.test.tsx a.spec.mjs src/__tests__/a.js src/__snapshots__/a.snap spec/a.js conftest.py pkg/test_a.py " +
    "a_test.go pkg/testdata/in.txt tests/common/mod.rs src/parser/tests.rs src/test/resources/a.json " +
    "app/src/androidTest/A.kt cli.bats run-tests.sh Tests/Fixture.json";
  const production =
    "src/latest.js contest.py src/attest/a.go src/testing.py specs/api.yaml src/main/java/AbTest.java package.json src/lib.rs";
  assert.deepEqual(tests.split(" ").filter((path) => !isTestPath(path)), []);
  assert.deepEqual(production.split(" ").filter(isTestPath), []);
});

const rust = (value, test) =>
  `pub fn f() -> &'static str { "${value} }" }\nmod inner {\n  pub fn g() {}\n  #[cfg(test)]\n  fn ${test}_helper() {}\n}\n` +
  `#[allow(unused)]\n#[cfg(test)]\nmod tests {\n  #[test]\n  fn ${test}() { assert_eq!(super::f(), "{"); }\n}\npub fn last() {}\n`;

Deno.test("the base's Rust code gets the current inline tests, each in its own module", () => {
  const laid = overlayInlineTests("src/lib.rs", rust("old", "before"), rust("new", "after"));
  assert.match(
    laid,
    /"old }"[^]*mod inner \{[^}]*\}\s*#\[cfg\(test\)\]\s*fn after_helper\(\) \{\}\s*\}[^]*fn last[^]*#\[allow[^]*fn after\(/,
  );
  assert.doesNotMatch(laid, /new|before/);
  assert.doesNotMatch(overlayInlineTests("src/new.rs", undefined, rust("new", "after")), /pub fn/);
  assert.equal(overlayInlineTests("src/lib.rs", rust("old", "before"), "// #[cfg(test)]\nfn f() {}"), undefined);
});

Deno.test("an edit to inline tests alone is told from an edit to the code beside them", () => {
  assert.equal(changesOnlyInlineTests("a.rs", rust("a", "one"), rust("a", "two").replaceAll("\n", "\r\n")), true);
  assert.equal(changesOnlyInlineTests("a.rs", "fn f() {}\n", "fn f() {}\n\n#[test]\nfn t() {}\n"), true);
  assert.equal(changesOnlyInlineTests("a.rs", rust("a", "one"), rust("b", "two")), false);
  assert.equal(changesOnlyInlineTests("a.rs", rust("a", "one"), rust("a", "one").replace("last", "final")), false);
});
