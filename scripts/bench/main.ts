// `deno task bench [topic…]`. A topic is a file in this folder whose default export measures and prints a table.
import { cpus, loadavg, totalmem } from "node:os";
import { misses } from "./support/table.ts";

const known = [...Deno.readDirSync(import.meta.dirname!)]
  .filter(({ name, isFile }) => isFile && name.endsWith(".ts") && name !== "main.ts")
  .map(({ name }) => name.slice(0, -".ts".length)).sort();
const unknown = Deno.args.find((topic) => !known.includes(topic));
if (unknown) {
  console.error(`There is no topic "${unknown}". The topics are: ${known.join(", ")}.`);
  Deno.exit(2);
}

console.log(
  `${cpus().length} x ${cpus()[0].model}, ${
    Math.round(totalmem() / 2 ** 30)
  } GiB, ${Deno.build.os} ${Deno.build.arch}, ` +
    `Deno ${Deno.version.deno}, load ${loadavg()[0].toFixed(1)}. Times are medians of interleaved runs.`,
);
for (const topic of Deno.args.length ? Deno.args : known) {
  console.log(`\n## ${topic}`);
  try {
    await (await import(`./${topic}.ts`)).default();
  } catch (error) {
    console.error(error);
    misses.push(`${topic} (it failed to run)`);
  }
}
console.log(misses.length ? `\nMissed: ${misses.join("; ")}` : "\nEvery target is met.");
Deno.exitCode = misses.length ? 1 : 0;
