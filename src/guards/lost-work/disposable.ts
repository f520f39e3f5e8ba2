import { basename } from "node:path";

const names = (list: string): RegExp => new RegExp(`(^|/)(${list.replaceAll(".", "\\.").replaceAll(" ", "|")})(/|$)`);

/** Folders that only tools fill. */
const GENERATED = names(
  "node_modules __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .nox .venv .next .nuxt .svelte-kit .turbo " +
    ".parcel-cache .vite .angular .gradle .terraform .nyc_output .dart_tool .ipynb_checkpoints [^/]+.egg-info htmlcov",
);
/** Usually output, but a source folder can have such a name too. */
const OUTPUT = names("dist build out target obj coverage venv tmp temp logs .cache test-results playwright-report");
const LEFTOVER =
  /(\.(py[co]|o|class|log|tmp|temp|bak|orig|rej|sw[op]|pid|tsbuildinfo|tgz|whl|prof|out)|~)$|^(\.DS_Store|Thumbs\.db|\.coverage|\.eslintcache|coverage\.xml|junit\.xml)$/;
const LOCK_FILE = /^(package-lock\.json|pnpm-lock\.yaml|go\.sum|bun\.lockb|[\w.-]+\.lock)$/;
const LOCAL_DATABASE = /\.(db|sqlite3?)(-(journal|wal|shm))?$/;
const CREDENTIALS =
  /^(\.env(\.[\w.-]+)?|\.envrc|\.dev\.vars|.*\.(env|pem|key|p12|pfx|jks|keystore|tfstate|tfvars)|(credentials|secrets?)\.\w+)$/;

/** Paths here are relative to the top of their project. */
export const isGenerated = (path: string): boolean => GENERATED.test(path) || /^dist(\/|$)/.test(path);

/** Whether a tool can make the file again. A tracked file is held to a higher bar than one that git has never seen. */
export function isDisposable(path: string, tracked = false): boolean {
  const name = basename(path);
  if (isGenerated(path) || LOCK_FILE.test(name)) return true;
  if (tracked) return false;
  return LEFTOVER.test(name) || LOCAL_DATABASE.test(name) || OUTPUT.test(path.replace(/(^|\/)src\/.*/, ""));
}

/** An ignored file that nothing can make again. */
export const holdsCredentials = (path: string): boolean => CREDENTIALS.test(basename(path));
