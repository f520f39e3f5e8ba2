// What a file is, as far as its path tells.
const TEST_FOLDER = new RegExp(
  "(^|/)(tests?|e2e|cypress|testdata|test[-_]?(data|utils?|helpers?|support|fixtures)|" +
    "(unit|integration|functional|acceptance|e2e)[-_]?tests?|__(tests?|mocks|snapshots|fixtures)__|[^/]+-snapshots)/",
  "i",
);
const GRADLE_TESTS = /(^|\/)src\/\w+Test\//;
// These folder names also hold specifications and product code, so only their scripts count.
const SPEC_FOLDER = /(^|\/)specs?\/.*\.([cm]?[jt]sx?|sh|rb)$/;
const TEST_FILE = new RegExp(
  "(^|/)(" + [
    /([^/]*[._-])?test\.[cm]?[jt]sx?|[^/]*[._-](tests|spec|cy|test-d)\.[cm]?[jt]sx?|test-[^/]*\.[cm]?js/,
    /(setupTests|(jest|vitest)[.-]setup)\.[cm]?[jt]sx?|[^/]*\.snap/,
    /test_[^/]*\.py|[^/]*_tests?\.py|tests?\.py|conftest\.py/,
    /[^/]*_test\.go|([^/]*_)?tests?\.rs/,
    /[^/]*(Tests?|TestCase|[a-z\d]IT)\.(java|kt|groovy)/,
    /[^/]*_(spec|test)\.(rb|exs|dart|lua|c|cc|cpp)|[^/]*Tests?\.(cs|php|swift|scala)|test_[^/]*\.(rb|c|cc|cpp)/,
    /[^/]*\.bats|([^/]*[._-])?tests?\.(ba)?sh|test[_-][^/]*\.(ba)?sh/,
  ].map(({ source }) => source).join("|") + ")$",
);

/** Whether a repository-relative path is a test, or supports tests. */
export function isTestPath(path: string): boolean {
  if (/(^|\/)src\/main\/(java|kotlin|resources)\//.test(path) && !/(^|\/)src\/test\//.test(path)) return false;
  return [TEST_FILE, TEST_FOLDER, GRADLE_TESTS, SPEC_FOLDER].some((pattern) => pattern.test(path));
}

/** Written by tools as a matter of course, whoever runs them. */
export const CACHE = /(^|\/)(__pycache__|\.(pytest|mypy|ruff)_cache|\.nyc_output|node_modules)\/|(^|\/)\.DS_Store$/;

const OUTPUT_FOLDER = /(^|\/)(coverage|htmlcov|test-(results|reports)|surefire-reports|playwright-report)\//;
const OUTPUT_FILE =
  /(^|\/)(\.coverage|lcov\.info|(TEST-|junit|coverage|report|results|test-)[^/]*\.(xml|json|txt|html|out))$|\.(log|tap|lcov|tsbuildinfo)$/;

/** Whether a name is one that test runs use for what they write. */
export function looksLikeOutput(path: string): boolean {
  return OUTPUT_FOLDER.test(path) || OUTPUT_FILE.test(path);
}

/** Whether tools, and not people, write a file of this name. */
export const isToolOutput = (path: string): boolean => CACHE.test(path) || looksLikeOutput(path);
