import { type Check, fail, ok, warn } from "./check.ts";
import { probe } from "./probe.ts";

/** The oldest versions that Assay has been tested with. */
const TESTED = { claude: "2.1.358", git: "2.39" };

async function checkProgram(name: keyof typeof TESTED, title: string, missing: Check): Promise<Check> {
  const { ended, stdout, stderr } = await probe(name, ["--version"]), version = stdout.match(/\d+(\.\d+)+/)?.[0];
  if (ended === "missing") return missing;
  if (ended !== "well" || !version) return fail(name, `\`${name} --version\` failed: ${stderr}`, `Reinstall ${title}.`);
  return version.localeCompare(TESTED[name], "en", { numeric: true }) >= 0 ? ok(name, `${title} ${version}`) : warn(
    name,
    `${title} ${version} is older than ${TESTED[name]}, the oldest that Assay has been tested with.`,
    `Upgrade ${title}.`,
  );
}

export const checkClaude = (): Promise<Check> =>
  checkProgram(
    "claude",
    "Claude Code",
    warn("claude", "Claude Code is not on PATH.", "Install it, or add it to PATH: `assay install` needs it."),
  );

export const checkGit = (): Promise<Check> =>
  checkProgram("git", "git", fail("git", "git is not on PATH.", "Install git. Chains and several guards need it."));
