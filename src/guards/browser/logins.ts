import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { dirname } from "node:path";
import { entryAt } from "../../core/files.ts";
import type { Effects } from "../effects/effects.ts";
import { namedPaths } from "../named-paths.ts";

const BROWSERS =
  "google-chrome[^/]*|Google/Chrome[^/]*|chromium|BraveSoftware|microsoft-edge[^/]*|Microsoft Edge[^/]*|" +
  "vivaldi|opera|com\\.operasoftware\\.Opera|Arc|(mozilla/)?firefox";
const PROFILES = new RegExp(
  `/((\\.config|config|common|Application Support)/(${BROWSERS})|\\.mozilla|Library/Cookies|ms-playwright/(mcp-|daemon)[^/]*)(/|$)`,
  "i",
);
const STORE = /\/(Login Data|cookies\.sqlite|key4\.db|Cookies\.binarycookies)(-\w+| For Account)?$/;
/** Ordinary names, unless they lie in a profile. */
const STORE_IN_PROFILE =
  /\/(Cookies(-journal)?|Web Data|Local State|logins\.json|(Local|Session) Storage(\/.*)?|sessionstore[^/]*(\/.*)?)$/;
const NAMED_AS_STATE = /\/(\.auth\/[^/]+|storage[-_]?state[^/]*)\.json$/i;
const STATE_WITH_LOGINS = /^\s*\{\s*"cookies":\s*\[\s*(\{\s*"name"|\],\s*"origins":\s*\[\s*\{)/;
/** These see a file's name and size, not what it holds. */
const ONLY_LISTS = /^(ls|stat|du|tree|file|wc|find|test|\[|cd|rm|mkdir|touch|chmod|git)$/;

/** Playwright's storage state can be saved under any name, but always begins the same way. */
function holdsStorageState(path: string): boolean {
  if (!path.endsWith(".json") || !entryAt(path)?.isFile()) return false;
  const head = new Uint8Array(128), file = openSync(path, "r");
  try {
    return STATE_WITH_LOGINS.test(new TextDecoder().decode(head.subarray(0, readSync(file, head))));
  } finally {
    closeSync(file);
  }
}

function isBrowserStore(path: string): boolean {
  if (STORE.test(path)) return true;
  if (!STORE_IN_PROFILE.test(path)) return false;
  const beside = ["Preferences", "../Preferences", "prefs.js"];
  return PROFILES.test(path) || beside.some((name) => existsSync(`${dirname(path)}/${name}`));
}

/** A profile's own folders, whose whole content includes its logins. */
function isProfile(path: string): boolean {
  const match = path.match(PROFILES);
  if (!match) return path.endsWith("/.auth");
  const rest = path.slice(match.index! + match[0].length);
  return /^((Brave-Browser|User Data|firefox|Profiles)\/?)*(Default|Profile \d+|\w+\.default[\w-]*)?(\/Network)?$/.test(
    rest,
  );
}

/** The file of saved logins that a call would read. Handing Playwright its own storage state is not reading it. */
export function loginsRead({ files, invocations }: Effects): string | undefined {
  for (const { action, path, operand, bulk, recursive, movedTo, invocation } of files) {
    if (action !== "read" && !movedTo || invocation && ONLY_LISTS.test(invocation.program)) continue;
    // The Glob tool lists names.
    if (bulk && !invocation) continue;
    const named = bulk ? `${path}/${operand.slice(operand.lastIndexOf("/") + 1)}` : path;
    if (isBrowserStore(named) || NAMED_AS_STATE.test(named) || holdsStorageState(path)) return named;
    if ((recursive || bulk && named.endsWith("*")) && isProfile(path)) return path;
  }
  const others = invocations.filter(({ program }) => !ONLY_LISTS.test(program));
  return others.flatMap((invocation) =>
    namedPaths(invocation).filter((path) =>
      isBrowserStore(path) ||
      invocation.program.startsWith("playwright") && isProfile(path) && !/ms-playwright|\.auth$/.test(path)
    )
  )[0];
}
