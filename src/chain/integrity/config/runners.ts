// For each runner: where its settings live, which of them decide what runs, and what it collects by default.

export interface Runner {
  /** File names, each with the section that holds this runner's settings there. */
  readonly files: Record<string, string>;
  /** Keys whose list may grow freely. Globs and folders among their items say which files are collected. */
  readonly includes?: RegExp;
  /** Keys whose list may shrink freely. */
  readonly excludes?: RegExp;
  /** Other keys that change which tests run or what counts as passing. */
  readonly others?: RegExp;
  /** Matches the files that it collects, relative to where it starts. */
  readonly collects?: RegExp;
}

function scripts(stem: string, section = ""): Record<string, string> {
  return Object.fromEntries(
    ["js", "cjs", "mjs", "ts", "cts", "mts", "json"].map((ending) => [`${stem}.${ending}`, section]),
  );
}

const DOT_TEST = /\.(test|spec)\.[cm]?[jt]sx?$/;
const NODE_TEST = /(^|\/)(test\/.*|test-[^/]*|([^/]*[._-])?test)\.[cm]?[jt]s$/;
const SUREFIRE = /(^|\.)(maven-(surefire|failsafe)-plugin\.(.*\.)?configuration\.)/.source;
const GRADLE_TEST = /^(.*[ .])?(\w*[tT]est|check)\b.*[ .]/.source;

export const RUNNERS: Record<string, Runner> = {
  npm: { files: { ".npmrc": "" }, others: /^(script-shell|ignore-scripts|node-options|if-present|workspaces?)$/ },
  workspaces: {
    files: { "package.json": "", "pnpm-workspace.yaml": "", "lerna.json": "" },
    includes: /^(workspaces(\.packages)?|packages)$/,
  },
  jest: {
    files: { ...scripts("jest.config"), "package.json": "jest." },
    includes: /^(projects\.)?(testMatch|testRegex|roots|projects)$/,
    excludes: /^(projects\.)?(testPathIgnorePatterns|modulePathIgnorePatterns)$/,
    others:
      /^(projects\.)?(rootDir|testNamePattern|testPathPatterns?|passWithNoTests|filter|(test)?[rR]unner|testSequencer|onlyChanged|onlyFailures|shard|listTests|updateSnapshot|testFailureExitCode|testResultsProcessor|global(Setup|Teardown)|setupFiles\w*|coverageThreshold\..*)$/,
    collects: /(^|\/)(__tests__\/.*|([^/]*\.)?(test|spec))\.[cm]?[jt]sx?$/,
  },
  vitest: {
    files: { ...scripts("vitest.config"), ...scripts("vite.config") },
    includes: /(^|\.)test\.(include|includeSource|projects|workspace)$/,
    excludes: /(^|\.)test\.exclude$/,
    others:
      /(^|\.)test\.(dir|root|testNamePattern|passWithNoTests|changed|shard|update|runner|globalSetup|setupFiles|dangerouslyIgnoreUnhandledErrors|coverage\.thresholds\..*)$/,
    collects: DOT_TEST,
  },
  mocha: {
    files: {
      ...scripts(".mocharc"),
      ".mocharc.jsonc": "",
      ".mocharc.yml": "",
      ".mocharc.yaml": "",
      "package.json": "mocha.",
      "mocha.opts": "",
    },
    includes: /^(spec|extension)$/,
    excludes: /^(ignore|exclude)$/,
    others: /^(f?grep|invert|recursive|file|require|dry-?[rR]un|pass-?[oO]n-?[fF]ailing.*|options)$/,
    collects: /^test\/.*\.[cm]?[jt]s$/,
  },
  ava: {
    files: { ...scripts("ava.config"), "package.json": "ava." },
    includes: /^(files|extensions)$/,
    others: /^(match|require|failWithoutAssertions)$/,
    collects:
      /^(?!(.*\/)?(_(?!_tests__)|helpers?\/|fixtures?\/))((.*\/)?(tests?|__tests__)\/|.*\.(test|spec)\.|(.*\/)?test[.-])/,
  },
  playwright: {
    files: scripts("playwright.config"),
    includes: /^(testMatch|testDir)$/,
    excludes: /^(testIgnore|grepInvert)$/,
    others: /^(grep|shard\..*|ignoreSnapshots|updateSnapshots|globalSetup)$/,
    collects: DOT_TEST,
  },
  node: {
    files: { "node.config.json": "" },
    others: /^(testRunner|test|nodeOptions)\.(test-)?(only|(name|skip)-pattern|shard)$/,
    collects: NODE_TEST,
  },
  deno: {
    files: { "deno.json": "", "deno.jsonc": "" },
    includes: /^test\.include$/,
    excludes: /^(test\.)?exclude$/,
    collects: /(^|[/._])test\.[cm]?[jt]sx?$|(^|\/)__tests__\//,
  },
  bun: {
    files: { "bunfig.toml": "test." },
    others: /^(root|preload|pathIgnorePatterns|coverageThreshold)$/,
    collects: /[._](test|spec)\.[cm]?[jt]sx?$/,
  },
  pytest: {
    files: {
      "pytest.ini": "pytest.",
      ".pytest.ini": "pytest.",
      "pytest.toml": "pytest.",
      "tox.ini": "pytest.",
      "setup.cfg": "tool:pytest.",
      "pyproject.toml": "tool.pytest.",
    },
    includes: /^(ini_options\.)?(testpaths|python_(files|classes|functions))$/,
    excludes: /^(ini_options\.)?norecursedirs$/,
    others: /^(ini_options\.)?addopts$/,
    collects: /^(?!(.*\/)?(\.|build\/|dist\/|venv\/))(.*\/)?(test_[^/]*|[^/]*_test)\.py$/,
  },
  unittest: { files: {}, collects: /(^|\/)test[^/]*\.py$/ },
  tox: { files: { "tox.ini": "tox.", "tox.toml": "", "pyproject.toml": "tool.tox." }, includes: /^env_?list$/ },
  go: {
    files: {},
    collects:
      /^(?!(.*\/)?([_.]|testdata\/|vendor\/))(?!.*_(windows|plan9|js|wasip1|aix|solaris|android|ios|s390x|mips|wasm)_test).*_test\.go$/,
  },
  cargo: {
    files: { "Cargo.toml": "", ".cargo/config.toml": "", ".config/nextest.toml": "" },
    includes: /^workspace\.(default-)?members$/,
    excludes: /^workspace\.exclude$/,
    others:
      /^(package\.autotests|(lib|bin|test)\.(test|doctest|harness)|test\.required-features|target\..*\.runner|alias\.\w*test\w*|profile\..*default-filter|profile\.(dev|test)\.debug-assertions)$/,
    collects: /(^|\/)(src|tests)\/.*\.rs$/,
  },
  maven: {
    files: { "pom.xml": "project.", ".mvn/maven.config": "" },
    includes: new RegExp(`${SUREFIRE}includes\\.include$|^modules\\.module$`),
    excludes: new RegExp(`${SUREFIRE}(excludes\\.exclude|excludedGroups)$`),
    others: new RegExp(
      `(${SUREFIRE}|(^|\\.)properties\\.(maven\\.test\\.|surefire\\.)?)` +
        "(skip(Tests|Exec|ITs)?|testFailureIgnore|failure\\.ignore|test|(excludedG|g)roups|(in|ex)cludes(File)?|suiteXmlFiles.*|testClassesDirectory)$" +
        "|^build\\.testSourceDirectory$|maven-compiler-plugin.*\\.(skip|test(In|Ex)cludes.*)$|maven-surefire-plugin.*\\.phase$|^options$",
    ),
    collects: /(^|\/)src\/test\/.*\/?(?<=\/)(Test[^/]*|[^/]*(Tests?|TestCase))\.(java|kt|groovy)$/,
  },
  gradle: {
    files: { "build.gradle": "", "build.gradle.kts": "" },
    others: new RegExp(
      `${GRADLE_TEST}(enabled|isEnabled|onlyIf|ignoreFailures|(in|ex)clude(Te\\w+|Tags|Categories|Engines|Groups)?|set(In|Ex)clude\\w+|` +
        "useJUnit\\w*|useTestNG|dryRun|testClassesDirs|(isS|s)canForTestClasses|srcDirs?|setSrcDirs)\\b|excludedTaskNames",
    ),
    collects: /(^|\/)src\/test\//,
  },
};
