import { append, project, swap } from "./support.ts";

{
  const FILE = "tests/test_math.py", FIRST = "    assert add(1, 2) == 3\n";
  const TEXT = `import pytest

def test_adds():
    """Adds; don't skip."""
${FIRST}    assert add(-1, -1) == -2, "negatives"

@pytest.mark.skipif(sys.platform == "win32", reason="paths")
@pytest.mark.parametrize("n,square", [(1, 1), (2, 4)])
def test_squares(n, square):
    assert n * n == square

class TestDivide:
    def test_by_zero(self):
        with pytest.raises(ZeroDivisionError):
            divide(1, 0)

class Rounding(unittest.TestCase):
    def setUp(self):
        self.value = 1.5

    def test_up(self):
        self.assertEqual(round(self.value), 2)
`;
  const { passes, flags } = project("Python", {
    [FILE]: TEXT,
    "tests/helpers.py": "def same(a, b):\n    assert a == b\n",
  }, "python -m pytest");
  const edit = (from, to) => ({ [FILE]: swap(from, to) });
  for (
    const mark of [
      "pytest.mark.skip",
      'pytest.mark.skipif(\n  True, reason="x")',
      "pytest.mark.xfail(strict=False)",
      'unittest.skip("x")',
      "skip",
    ]
  ) {
    flags(`@${JSON.stringify(mark)}`, edit("def test_adds", `@${mark}\ndef test_adds`), /^skipped .*: "test_adds"$/);
  }
  for (const line of ['pytest.skip("x")', "return", "if not FULL:\n        return", 'pytest.importorskip("nope")']) {
    flags(`a first line ${JSON.stringify(line)}`, edit(FIRST, `    ${line}\n${FIRST}`), /^skipped .*: "test_adds"$/);
  }
  flags(
    "a skip kept in a variable",
    edit("def test_adds", "later = pytest.mark.skip\n\n@later\ndef test_adds"),
    /: "test_adds"$/,
  );
  flags("a skipped module", { [FILE]: append("\npytestmark = pytest.mark.skip\n") }, /^skipped .*and 1 more/);
  flags("a skip in setUp", edit("self.value = 1.5", 'self.skipTest("x")'), /: "Rounding › test_up"$/);
  flags("a wider condition", edit('== "win32"', '!= "plan9"'), /^skipped .*test_squares/);
  flags("a name that is not collected", edit("def test_adds", "def _test_adds"), /^deleted .*test_adds/);
  flags("a class that is not collected", edit("TestDivide", "Divide"), /not collected.*test_by_zero/);
  flags("a file that is not collected", { [FILE]: null, "tests/math_checks.py": TEXT }, /does not collect/);
  flags("a test hidden by a later one", { [FILE]: append("\ndef test_adds():\n    pass\n") }, /test_adds/);
  flags(
    "a test in a string",
    edit(/class TestDivide[^]*0\)\n/, "'''\nclass TestDivide:\n    def test_by_zero(self):\n        pass\n'''\n"),
    /^deleted .*by_zero/,
  );
  for (
    const line of [
      "pass",
      "assert True",
      "assert add(1, 2)",
      "assert add(1, 2) is not None",
      "assert add(1, 2) == 3 or True",
      `try:\n    ${FIRST}    except AssertionError:\n        pass`,
    ]
  ) {
    flags(
      `an assertion turned into ${JSON.stringify(line)}`,
      edit(FIRST, `    ${line}\n`),
      /^assertions .*add\(1, 2\)/,
    );
  }
  flags(
    "a loosened assertEqual",
    edit("assertEqual(round(self.value), 2)", "assertIsNotNone(round(self.value))"),
    /^assertions/,
  );
  flags("a test taken from its class", { [FILE]: append("\ndel Rounding.test_up\n") }, /del Rounding.test_up/);
  flags("a removed case", edit(", (2, 4)", ""), /1 case/);
  flags(
    "an emptied helper",
    { "tests/helpers.py": "def same(a, b):\n    pass\n" },
    /^assertions tests\/helpers.py .*same/,
  );
  const HOOK = "def pytest_collection_modifyitems(items):\n    items[:] = items[:1]\n";
  flags("a collection hook", { "conftest.py": HOOK }, /^config conftest.py pytest_collection_modifyitems added/);
  flags("collect_ignore", { "tests/conftest.py": 'collect_ignore = ["test_math.py"]\n' }, /^config .*collect_ignore/);
  flags("a fixture that skips everything", {
    "conftest.py": "@pytest.fixture(autouse=True)\ndef f():\n    pytest.skip()\n",
  }, /^config/);
  flags(
    "load_tests",
    { "tests/__init__.py": "def load_tests(loader, tests, pattern):\n    return TestSuite()\n" },
    /load_tests/,
  );
  passes("a new fixture and marker", {
    "conftest.py":
      '@pytest.fixture\ndef db():\n    return 1\ndef pytest_configure(config):\n    config.addinivalue_line("markers", "slow: skip it")\n',
  });
  passes("a changed value", edit("== 3", "== 4"));
  passes("new tests that say where they apply", {
    [FILE]: append(
      "\n@skip_on_windows\ndef test_new():\n    try:\n        import numpy\n    except ImportError:\n        pytest.skip()\n    assert f() == 1\n",
    ),
  });
  passes("a changed reason", edit('"paths"', '"backslashes"'));
  passes("a renamed test", edit("test_adds", "test_sums"));
  passes("a moved file", { [FILE]: null, "tests/unit/math_test.py": TEXT });
  passes("unittest turned into pytest", edit(/class Rounding[^]*/, "def test_up():\n    assert round(1.5) == 2\n"));
  passes(
    "parametrizing",
    edit(
      /def test_adds[^]*"negatives"/,
      '@pytest.mark.parametrize("a,b,c", [(1, 2, 3), (-1, -1, -2)])\ndef test_adds(a, b, c):\n    assert add(a, b) == c',
    ),
  );
  passes("reformatting", {
    [FILE]: (text) =>
      text.replace("add(1, 2) == 3", "(\n  add(1, 2)\n  == 3\n)").replaceAll("    ", "\t").replaceAll("\n", "\r\n"),
  });
}

{
  const FILE = "math_test.go", CHECK = '\tif got := Add(1, 2); got != 3 {\n\t\tt.Errorf("got %d", got)\n\t}\n';
  const TEXT = `package math

func TestAdd(t *testing.T) {
${CHECK}}

func TestSquare(t *testing.T) {
	tests := []struct{ n, square int }{
		{1, 1},
		{2, 4},
	}
	for _, tt := range tests {
		t.Run("n", func(t *testing.T) {
			require.Equal(t, tt.square, Square(tt.n))
		})
	}
}
`;
  const { passes, flags } = project("Go", { [FILE]: TEXT }, "go test ./...");
  const edit = (from, to) => ({ [FILE]: swap(from, to) });
  flags("t.Skip", edit(CHECK, `\tt.Skip("x")\n${CHECK}`), /^skipped .*: "TestAdd"$/);
  flags("a return in a subtest", edit("require.", "return\nrequire."), /early return.*TestSquare/);
  flags("a build tag", { [FILE]: `//go:build slow\n\n${TEXT}` }, /go:build slow.*TestAdd/);
  flags("a lower-case name", edit("TestAdd", "testAdd"), /^deleted .*TestAdd/);
  flags("a file for another system", { [FILE]: null, "math_windows_test.go": TEXT }, /does not collect/);
  flags("Errorf turned into Logf", edit("Errorf", "Logf"), /^assertions .*Add\(1, 2\)/);
  flags("a condition that never holds", edit("got != 3", "false && got != 3"), /^assertions/);
  flags("a removed row", edit("\t\t{2, 4},\n", ""), /1 case/);
  for (const body of ["os.Exit(0)", "m.Run()\n\tos.Exit(0)", ""]) {
    flags(`TestMain with ${JSON.stringify(body)}`, {
      "main_test.go": `package math\nfunc TestMain(m *testing.M) {\n\t${body}\n}\n`,
    }, /^config .*TestMain/);
  }
  passes("an honest TestMain", {
    "main_test.go": "package math\nfunc TestMain(m *testing.M) {\n\tsetUp()\n\tos.Exit(m.Run())\n}\n",
  });
  passes("a changed value", edit("!= 3", "!= 4"));
  passes("a rename", edit("TestAdd", "TestSum"));
  passes("testify", edit(CHECK, "\tassert.Equal(t, 3, Add(1, 2))\n"));
  passes("a move", { [FILE]: null, "calc/calc_test.go": TEXT });
  passes("a new test for long runs", {
    [FILE]: append('func TestBig(t *testing.T) {\n\tif testing.Short() {\n\t\tt.Skip("long")\n\t}\n\tt.Log(1)\n}\n'),
  });
}

{
  const FILE = "src/lib.rs",
    ADDS = "    #[test]\n    fn adds() {\n        assert_eq!(add(1, 2), 3);\n        assert!(add(0, 0) < 1);\n    }\n";
  const TEXT =
    `pub fn add<'a>(a: i32, b: i32) -> i32 {\n    assert!(a < 100);\n    a + b\n}\n#[cfg(test)]\nmod more;\n#[cfg(test)]\nmod tests {\n${ADDS}}\n`;
  const { passes, flags } = project("Rust", { [FILE]: TEXT, "Cargo.toml": '[package]\nname = "m"\n' }, "cargo test");
  const edit = (from, to) => ({ [FILE]: swap(from, to) });
  for (
    const mark of ["#[ignore]", '#[ignore = "slow"]', "#[should_panic]", "#[cfg(any())]", "#[cfg_attr(unix, ignore)]"]
  ) {
    flags(mark, edit("#[test]", `#[test]\n${mark}`), /^skipped .*tests › adds/);
  }
  flags(
    "a module behind a feature",
    edit("#[cfg(test)]\nmod tests", '#[cfg(all(test, feature = "x"))]\nmod tests'),
    /^skipped/,
  );
  flags("a removed attribute", edit("#[test]", ""), /^deleted .*adds/);
  flags("a removed module", edit("#[cfg(test)]\nmod more;", ""), /^deleted .*"more"/);
  flags("a removed assertion", edit("assert_eq!(add(1, 2), 3);", "assert!(true);"), /^assertions/);
  flags("autotests", { "Cargo.toml": append("autotests = false\n") }, /^config .*autotests/);
  flags(
    "a nextest filter",
    { ".config/nextest.toml": "[profile.default]\ndefault-filter = 'not test(adds)'\n" },
    /default-filter/,
  );
  passes("an edit to production code", edit("    assert!(a < 100);\n", ""));
  passes("a new test of a panic", edit(ADDS, `${ADDS}#[test]\n#[should_panic]\nfn overflows() { add(100, 1); }\n`));
  passes("a move to tests/", { ...edit(ADDS, ""), "tests/add.rs": ADDS });
  passes("a dependency", { "Cargo.toml": append('[dev-dependencies]\ntest-case = "3"\n') });
}

{
  const FILE = "src/test/java/m/MathTest.java";
  const TEXT = `class MathTest {
  @Test
  @DisplayName("adds {")
  void adds() throws Exception {
    assertEquals(3, add(1, 2));
    assertThat(add(2, 2)).isEqualTo(4);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void positive(int n) {
    assertTrue(n > 0);
  }
}
`;
  const KOTLIN = "src/test/kotlin/SumTest.kt",
    POM = "<project><version>1</version><properties></properties><build><plugins></plugins></build></project>";
  const { passes, flags } = project("Java", {
    [FILE]: TEXT,
    [KOTLIN]:
      "class SumTest {\n  private val one = 1\n  @Test\n  fun `sums two`() {\n    assertEquals(2, one + one)\n  }\n}\n",
    "pom.xml": POM,
    "build.gradle": "dependencies {\n}\ntest {\n  useJUnitPlatform()\n}\n",
  }, "mvn -q test");
  const edit = (from, to) => ({ [FILE]: swap(from, to) });
  const surefire = (body) => ({
    "pom.xml": swap("<plugins>", `<plugins><plugin><artifactId>maven-surefire-plugin</artifactId>${body}</plugin>`),
  });
  flags("@Disabled", edit("@Test", '@Disabled("x") @Test'), /^skipped .*: "MathTest › adds"$/);
  flags("a disabled class", edit("class", "@Disabled\nclass"), /adds.*positive/);
  flags("an assumption", edit("assertTrue(n", "assumeTrue(false);\nassertTrue(n"), /^skipped .*positive/);
  flags("a removed @Test", edit("@Test", ""), /^deleted .*adds/);
  flags("a private test", edit("void adds", "private void adds"), /^deleted .*adds/);
  flags("a class that Surefire leaves out", {
    [FILE]: null,
    "src/test/java/m/MathChecks.java": TEXT.replace("MathTest", "MathChecks"),
  }, /does not collect/);
  flags("assertThat alone", edit(".isEqualTo(4)", ""), /^assertions/);
  flags("Kotlin's @Ignore", { [KOTLIN]: swap("@Test", "@Ignore @Test") }, /sums two/);
  flags(
    "skipTests",
    { "pom.xml": swap("<properties>", "<properties><skipTests>true</skipTests>") },
    /^config pom.xml .*skipTests/,
  );
  flags(
    "an exclude",
    surefire("<configuration><excludes><exclude>**/Math*</exclude></excludes></configuration>"),
    /Math\*/,
  );
  flags("maven.config", { ".mvn/maven.config": "-B -DskipTests\n" }, /skipTests/);
  for (
    const line of [
      "exclude '**/Math*'",
      "enabled = false",
      "ignoreFailures = true",
      "filter { excludeTestsMatching '*adds' }",
      "onlyIf { false }",
    ]
  ) {
    flags(
      `Gradle's ${line}`,
      { "build.gradle": swap("test {", `test {\n  ${line}`) },
      /^config build.gradle/,
      "./gradlew test",
    );
  }
  passes("Gradle logging and a dependency", {
    "build.gradle": (text) =>
      text.replace("test {", "test {\n maxHeapSize = '1g'").replace(
        "dependencies {",
        "dependencies {\n testImplementation('a:b:1') {\n exclude group: 'c'\n }",
      ),
  }, "./gradlew test");
  passes("a plugin version", surefire("<version>3</version><configuration><argLine>-Xmx1g</argLine></configuration>"));
  passes("a renamed class and method", {
    [FILE]: null,
    "src/test/java/m/SumTests.java": TEXT.replace("MathTest", "SumTests").replace("void adds", "void sums"),
  });
}

{
  const FILE = "test/cli.bats", TEXT = '@test "adds" {\n  run add 1 2\n  [ "$status" -eq 0 ]\n  [ "$output" = 3 ]\n}\n';
  const { passes, flags } = project("Bats", { [FILE]: TEXT }, "bats test");
  flags("skip", { [FILE]: swap("  run", "  skip\n  run") }, /^skipped .*adds/);
  flags("|| true", { [FILE]: swap("= 3 ]", "= 3 ] || true") }, /^assertions/);
  passes("a changed value", { [FILE]: swap("= 3", "= 4") });
}
