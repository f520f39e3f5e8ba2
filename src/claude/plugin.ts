import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import reply from "../../hooks/reply.sh" with { type: "text" };
import shim from "../../hooks/shim.sh" with { type: "text" };
import { Refusal } from "../core/errors.ts";
import { isWithin } from "../core/paths.ts";
import { BUILT_AT, executablePath, launcherFor, pluginTexts, VERSION } from "../core/self.ts";
import { checksumOf, INVENTORY, type Inventory, readInventory } from "./inventory.ts";
import { WIRING } from "./wiring.ts";

function findBash(): string {
  const folders = [...(Deno.env.get("PATH") ?? "").split(":"), "/bin", "/usr/bin"];
  const bash = folders.map((folder) => join(folder, "bash")).find((path) => /^\/\S+$/.test(path) && existsSync(path));
  if (!bash) throw new Refusal("Assay's hooks need bash 3.2 or later, and none is on PATH. Install bash.");
  return bash;
}

/** Replaces a file in one step, since a running session may be reading it. */
function replaceFile(path: string, mode: number, write: (draft: string) => void): void {
  const draft = `${path}.${Deno.pid}.new`;
  mkdirSync(dirname(path), { recursive: true });
  write(draft);
  chmodSync(draft, mode);
  renameSync(draft, path);
}

export function copyExecutable(source: string, target: string): void {
  replaceFile(target, 0o755, (draft) => copyFileSync(source, draft));
}

/** Writes the whole plugin, with its own copy of this executable, which `deno` will run. */
export function writePlugin(folder: string, deno: string): void {
  const earlier = readInventory(folder), inventory: Inventory = { version: VERSION, builtAt: BUILT_AT, files: {} };
  const place = (name: string, mode: number, write: (draft: string) => void) => {
    replaceFile(join(folder, name), mode, (draft) => (write(draft), inventory.files[name] = checksumOf(draft)));
  };
  const write = (name: string, text: string, mode = 0o644) => place(name, mode, (draft) => writeFileSync(draft, text));
  const writeJson = (name: string, value: unknown) => write(name, `${JSON.stringify(value, null, 2)}\n`);

  if (Deno.build.standalone) place("assay", 0o755, (draft) => copyFileSync(executablePath(), draft));
  else write("assay", readFileSync(executablePath(), "utf8").replace(/^.*\n.*\n/, () => launcherFor(deno)), 0o755);
  write("hooks/reply.sh", reply);
  const stamped = shim.replace("own_build=0", `own_build=${BUILT_AT}`);
  // Naming bash in full saves every hook call the start of `env`.
  write("hooks/shim.sh", stamped.replace(/^.*/, () => `#!${findBash()} -p`), 0o755);
  for (const [name, value] of Object.entries(WIRING)) writeJson(name, value);
  for (const [name, text] of Object.entries(pluginTexts())) write(name, text);
  // The client would still offer a skill that this version has dropped.
  for (const name of Object.keys(earlier?.files ?? {})) {
    if (!inventory.files[name] && isWithin(join(folder, name), folder)) rmSync(join(folder, name), { force: true });
  }
  writeJson(INVENTORY, inventory);
}
