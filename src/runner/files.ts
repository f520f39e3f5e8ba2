import { mkdir, readdir } from "node:fs/promises";
import { dirname } from "node:path";

// Whole folders are handled by POSIX tools, which keeps that work off the daemon's event loop.
async function tool(name: string, args: string[]): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(name, { args, stdin: "null" }).output();
  if (!success) throw new Error(new TextDecoder().decode(stderr).trim().split("\n")[0] || `${name} failed`);
  return new TextDecoder().decode(stdout);
}

/** Links stay links. A file system that can share blocks between copies does so. */
export async function copyTree(source: string, target: string): Promise<void> {
  await mkdir(dirname(target), { recursive: true });
  await tool("cp", [Deno.build.os === "darwin" ? "-RPpc" : "-RPp", source, target]);
}

export async function removeTree(path: string): Promise<void> {
  try {
    await Deno.remove(path, { recursive: true });
  } catch (error) {
    if (error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory) return;
    // Go's module cache, for one, is made of read-only folders.
    await tool("chmod", ["-R", "u+rwx", path]);
    await Deno.remove(path, { recursive: true });
  }
}

export async function find(path: string, expression: string[]): Promise<string[]> {
  return (await tool("find", [path, "(", ...expression, ")", "-print0"])).split("\0").slice(0, -1);
}

export async function kilobytesIn(path: string): Promise<number> {
  return parseInt(await tool("du", ["-sk", path]));
}

/** Changes whenever the file does; empty if there is none. */
export async function stampOf(path: string): Promise<string> {
  const found = await Deno.stat(path).catch(() => undefined);
  return found ? `${found.ino}:${found.size}:${found.mtime?.getTime()}` : "";
}

export async function namesIn(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(() => [])).sort();
}
