import { relative } from "node:path";
import { redact } from "../../secrets/redact.ts";

/** Takes credentials, and paths that name this machine's user, out of what a receipt publishes. */
export interface Scrubber {
  text(text: string): string;
  /** The command still runs in another clone. */
  command(command: string): string;
}

const ANYONES_HOME = /(?<![\w.~-])\/(?:home|Users)\/[\w.-]+(?=\/)/g;

function replacePath(text: string, path: string | undefined, replacement: string): string {
  const folder = path?.replace(/\/+$/, "");
  return folder
    ? text.replace(new RegExp(`(?<![\\w.~-])${RegExp.escape(folder)}(?![\\w-]|\\.\\w)`, "g"), () => replacement)
    : text;
}

/** `folder` is where the commands run, relative to `root`. */
export function scrubberFor(root: string, folder: string): Scrubber {
  const home = Deno.env.get("HOME"), top = relative(`/${folder}`, "/") || ".";
  return {
    text: (text) => replacePath(replacePath(redact(text), root, "."), home, "~").replace(ANYONES_HOME, "~"),
    command: (command) => replacePath(replacePath(redact(command), root, top), home, "$HOME"),
  };
}
