import { basename } from "node:path";
import { literal, textsOf, type Word } from "../effects.ts";
import { parseOptions } from "../options.ts";
import { carried, OPAQUE, SILENT, type Stream } from "../shell/stream.ts";
import { applyPatch } from "./patches.ts";
import { contentOf } from "./printers.ts";
import type { Handler, Run } from "./run.ts";

const remover = (always?: boolean, valued?: string): Handler => (run) => {
  const options = parseOptions(run.args, { valued, flags: "--recursive" });
  const recursive = always ?? options.has("-r", "-R", "--recursive");
  if (options.has("--help", "--dry-run")) return;
  for (const word of options.operands) run.file("delete", word, { recursive, follow: false });
  return SILENT;
};

/** These expand a quoted glob themselves. */
const globbing = (handler: Handler): Handler => (run) => {
  const glob = (word: Word) => word.known && word.text.includes("*") ? { ...word, pattern: word.text } : word;
  return handler({ ...run, args: run.args.map(glob) });
};

const creator = (valued: string): Handler => (run) => {
  for (const word of parseOptions(run.args, { valued }).operands) run.file("create", word);
  return SILENT;
};

function tee(run: Run): Stream {
  const options = parseOptions(run.args), content = carried(run.stdin);
  for (const word of options.operands) {
    const soaked = run.invocation.program === "sponge" && content.origin &&
      content.origin === run.shell.recorder.pathOf(word, run.cwd);
    run.file(options.has("-a", "--append") ? "append" : soaked ? "edit" : "write", word, content);
  }
  return run.stdin ?? OPAQUE;
}

function dd(run: Run): void {
  const operand = (name: string): Word | undefined => {
    const word = run.args.findLast(({ text }) => text.startsWith(`${name}=`));
    const home = run.shell.recorder.surroundings.home;
    return word && { text: word.text.slice(name.length + 1).replace(/^~(?=\/)/, home), known: word.known };
  };
  const input = operand("if"), output = operand("of");
  const read = input && run.file("read", input);
  const content = carried(read ? contentOf(run.shell.recorder, read) : input ? SILENT : run.stdin);
  if (output) run.file(operand("oflag")?.text.includes("append") ? "append" : "write", output, content);
}

function truncate(run: Run): void {
  const options = parseOptions(run.args, { valued: "-s -r --size --reference" });
  const grows = /^[+>]/.test(options.value("-s", "--size")?.text ?? "");
  for (const word of options.operands) run.file(grows ? "append" : "write", word, { added: "" });
}

function changeMode(run: Run): void {
  // A mode such as -x looks like an option.
  const isOption = ({ text }: Word) => /^(-[RfvchHLP]+|--.*)$/.test(text), options = run.args.filter(isOption);
  const recursive = options.some(({ text }) => text.includes("R") || text === "--recursive");
  const skip = options.some(({ text }) => text.startsWith("--reference")) ? 0 : 1;
  for (const word of run.args.filter((word) => !isOption(word)).slice(skip)) run.file("mode", word, { recursive });
}

function curl(run: Run): void {
  const options = parseOptions(run.args, {
    valued: "-o -d -F -T -H -X -u -A -b -c -e -m -w -x -K --output --data --data-binary --form --upload-file --header",
  });
  for (const word of options.values("-o", "--output")) if (word.text !== "-") run.file("write", word);
  for (const word of options.values("-T", "--upload-file")) run.file("read", word);
  for (const { text, known } of options.values("-d", "--data", "--data-binary", "-F", "--form")) {
    const name = text.match(/^(?:\w+=)?@([^;]+)/)?.[1];
    if (name && name !== "-") run.file("read", { text: name, known });
  }
  const url = options.has("-O", "--remote-name") && options.operands.find(({ text }) => text.includes("://"));
  if (url && url.known) run.file("write", literal(basename(url.text.split("?")[0])));
}

/** A command that stores its arguments in a file of the project. Each file comes with the words that choose it. */
const configurer = (files: Record<string, RegExp>): Handler => (run) => {
  const line = textsOf(run.args).join(" "), name = Object.keys(files).find((name) => files[name].test(line));
  if (name) run.file("edit", literal(name), { added: line });
};

export const WRITERS: Record<string, Handler> = {
  "rm grm unlink": remover(),
  "rmdir": remover(false),
  "shred srm": remover(undefined, "-n -s --iterations --size"),
  "rimraf del-cli": globbing(remover(true)),
  "mkdir": creator("-m --mode"),
  "touch": creator("-d -r -t --date --reference"),
  "tee sponge": tee,
  "patch": applyPatch,
  "chmod chown chgrp chattr chflags": changeMode,
  "npm pnpm": configurer({ ".npmrc": /^(config )?set .*(--location|-L)[ =]project/, "package.json": /^pkg set / }),
  "claude": configurer({ ".mcp.json": /^mcp add.* (--scope|-s)[ =]project/ }),
  dd,
  truncate,
  curl,
  "wget": (run) => {
    const target = parseOptions(run.args, { valued: "-O --output-document" }).value("-O", "--output-document");
    if (target && target.text !== "-") run.file("write", target);
  },
  "mkfs mkfs.ext4 mkfs.ext3 mkfs.xfs mkfs.btrfs mkfs.vfat": (run) => {
    if (run.args.length > 0) run.file("write", run.args.at(-1)!, { added: "" });
  },
};
