import { literal } from "../effects.ts";
import { parseOptions } from "../options.ts";
import { folderAfter } from "../shell/builtins.ts";
import type { Handler, Run } from "./run.ts";

const reader = (valued = "", recursive?: boolean): Handler => (run) => {
  for (const word of parseOptions(run.args, { valued }).operands) run.file("read", word, { recursive });
};

function tar(run: Run): void {
  // The oldest spelling has no dash: `tar czf`.
  const args = /^[a-zA-Z]+$/.test(run.args[0]?.text ?? "")
    ? run.args.with(0, literal(`-${run.args[0].text}`))
    : run.args;
  const options = parseOptions(args, { valued: "-f -C -T -X --file --directory --exclude --strip-components" });
  const archive = options.value("-f", "--file"), folder = options.value("-C", "--directory");
  const packs = options.has("-c", "--create", "-r", "-u");
  if (archive && archive.text !== "-") {
    run.file(options.has("-c", "--create") ? "write" : packs ? "append" : "read", archive);
  }
  if (options.has("-x", "--extract") && folder) run.file("create", folder);
  if (!packs) return;
  const cwd = folder ? folderAfter(run.cwd, folder) ?? null : undefined;
  for (const word of options.operands) {
    run.file("read", word, { recursive: true, cwd });
    const movedTo = archive && run.shell.recorder.pathOf(archive, run.cwd);
    if (options.has("--remove-files")) run.file("delete", word, { recursive: true, cwd, movedTo });
  }
}

function zip(run: Run): void {
  const excluded = run.args.findIndex(({ text }) => text === "-x");
  const [archive, ...members] = parseOptions(excluded < 0 ? run.args : run.args.slice(0, excluded)).operands;
  if (archive) run.file("append", archive);
  for (const word of members) run.file("read", word, { recursive: true });
}

function sqlite(run: Run): void {
  const options = parseOptions(run.args, { valued: "-cmd -init -separator -newline -nullvalue" });
  const [database, ...statements] = options.operands;
  if (!database || database.text === ":memory:") return;
  const sql = [...statements.map(({ text }) => text), run.invocation.stdin].join("\n");
  const changes = /(^|;)\s{0,80}(insert|update|delete|drop|create|alter|replace)\s/im.test(sql);
  run.file(changes ? "edit" : "read", { ...database, text: database.text.replace(/^file:|\?.*/g, "") });
}

export const READERS: Record<string, Handler> = {
  "less more bat wc nl strings xxd od hexdump cmp comm paste file stat base64 zcat md5sum sha1sum sha256sum shasum open":
    reader(),
  "diff": reader("-U -C -I -x --exclude --label"),
  "tree du": reader("-L -I -P -d"),
  "tar gtar bsdtar": tar,
  "sqlite3 sqlite duckdb": sqlite,
  zip,
  "scp": reader("-i -P -o -F -J", true),
  "unzip": (run) => {
    const options = parseOptions(run.args, { valued: "-d" }), folder = options.value("-d");
    if (options.operands[0]) run.file("read", options.operands[0]);
    if (folder) run.file("create", folder);
  },
};
