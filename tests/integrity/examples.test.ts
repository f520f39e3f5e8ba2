// Tests that are not written as test functions: doctests, Go examples and tables without a name.
import { append, project, swap } from "./support.ts";

{
  const TEXT = 'def add(a, b):\n    """\n    >>> add(1, 2)\n    3\n    >>> add(0,\n    ...     0)\n    0\n    """\n';
  const { passes, flags } = project("Python doctests", { "m.py": TEXT }, "pytest --doctest-modules");
  const SKIP = "  # doctest: +SKIP";
  flags("+SKIP", { "m.py": swap("add(1, 2)", `add(1, 2)${SKIP}`) }, /^skipped m.py .*1 doctest: add\(1, 2\)/);
  flags("+SKIP on a later line, with CRLF", {
    "m.py": TEXT.replace("  0)", `  0)${SKIP}`).replaceAll("\n", "\r\n"),
  }, /^skipped m.py/);
  passes("a new example that is not run", { "m.py": swap("    3\n", `    3\n    >>> add(1, 2)${SKIP}\n`) });
  passes("another directive", { "m.py": swap("add(1, 2)", "add(1, 2)  # doctest: +ELLIPSIS") });
}

{
  const FILE = "src/lib.rs", example = (tag, code) => `/// \`\`\`${tag}\n/// ${code}\n/// \`\`\`\n`;
  const TEXT = `${example("text", "a + b")}${example("", "assert_eq!(m::one(), 1);")}pub fn one() -> i32 { 1 }\n`;
  const { passes, flags } = project("Rust doctests", { [FILE]: TEXT }, "cargo test");
  const tagged = (tag) => ({ [FILE]: swap("```\n/// assert", `\`\`\`${tag}\n/// assert`) });
  for (const tag of ["ignore", "rust,no_run", "text"]) flags(tag, tagged(tag), /^skipped .*m::one/);
  passes("naming the language", tagged("rust"));
  passes("a new example that is not run", { [FILE]: append(`${example("no_run", "m::two();")}pub fn two() {}\n`) });
}

{
  const FILE = "m_test.go";
  const TEXT = `package m

func TestNames(t *testing.T) {
	testList{
		{"one", Name(1)},
		{"two", Name(2)},
	}.validate(t)
}

func TestSigns(t *testing.T) {
	for _, it := range []pair{
		{5, 1},
		{-7, -1},
	} {
		want := []point{{3, 4}, {8, 9}}
		assert.Equal(t, want, Sign(it))
	}
}

func ExampleName() {
	fmt.Println(Name(3))
	// Output: three
}
`;
  const { passes, flags } = project("Go tables and examples", { [FILE]: TEXT }, "go test ./...");
  flags("a row removed from a list of tests", { [FILE]: swap('{"two", Name(2)},', "") }, /^assertions .*TestNames/);
  flags("a row removed from a loop", { [FILE]: swap("{-7, -1},", "") }, /^assertions .*TestSigns/);
  flags("a table that is no longer checked", { [FILE]: swap(".validate(t)", ".print()") }, /^assertions .*TestNames/);
  flags("a lost Output comment", { [FILE]: swap("Output:", "Prints") }, /^skipped .*ExampleName/);
  passes("a shorter expected list", { [FILE]: swap(", {8, 9}", "") });
  passes("a new row", { [FILE]: swap("{5, 1},", "{5, 1},\n{0, 0},") });
  passes("a new example without output", { [FILE]: append("\nfunc ExampleSign() {\n\tSign(2)\n}\n") });
}
