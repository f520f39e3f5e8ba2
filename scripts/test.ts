// `deno task test [path…] [--filter=text]`: runs the tests in parallel, and ends with a plain count.
import { stripVTControlCharacters } from "node:util";

const paths = Deno.args.some((arg) => arg.startsWith("tests")) ? [] : ["tests"];
const child = new Deno.Command(Deno.execPath(), {
  args: ["test", "-A", "--no-check", "--parallel", "--ignore=tests/fixtures", ...Deno.args, ...paths],
  stdin: "null",
  stdout: "piped",
}).spawn();

const [shown, kept] = child.stdout.tee();
const [output, { success }] = await Promise.all([
  new Response(kept).text(),
  child.status,
  shown.pipeTo(Deno.stdout.writable, { preventClose: true }),
]);

const summary = stripVTControlCharacters(output).match(/^(ok|FAILED) \| \d+ passed.*/gm)?.at(-1) ?? "";
const tally = (word: string): number => Number(summary.match(new RegExp(`(\\d+) ${word}`))?.[1] ?? 0);
const passed = tally("passed"), skipped = tally("ignored");
// A crash leaves no summary, and a run of no tests shows nothing. Both count as a failure.
const failed = Math.max(tally("failed"), success && passed > 0 ? 0 : 1);
if (skipped) console.log(`${skipped} skipped, for want of a program that they need.`);
console.log(`${passed} passed, ${failed} failed`);
Deno.exitCode = failed ? 1 : 0;
