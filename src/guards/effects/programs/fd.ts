import { literal, textsOf } from "../effects.ts";
import { parseOptions } from "../options.ts";
import type { Stream } from "../shell/stream.ts";
import { find } from "./find.ts";
import type { Run } from "./run.ts";

/** `fd`, as the `find` that selects the same files. */
export function fd(run: Run): Stream {
  const exec = run.args.findIndex(({ text }) => /^(-[xX]|--exec(-batch)?)$/.test(text));
  const options = parseOptions(exec < 0 ? run.args : run.args.slice(0, exec), {
    valued: "-e -t -d -E --extension --type --max-depth --exclude",
  });
  const [pattern = literal("."), ...roots] = options.operands, command = exec < 0 ? [] : run.args.slice(exec + 1);
  const anyOf = (test: string, values: string[]) =>
    values.length > 0 ? ["(", ...values.flatMap((value) => ["-o", test, value]).slice(1), ")"] : [];
  const simple = pattern.known && /^[\w.-]*$/.test(pattern.text) ? `*${pattern.text.replaceAll(".", "?")}*` : undefined;
  const name = options.has("-g", "--glob") ? pattern.text : simple;
  const unknownFilter = !name || options.given.some(({ name }) => /^(-S|--size|--changed)/.test(name));
  const pruned = [...textsOf(options.values("-E", "--exclude")), ...options.has("-H", "--hidden", "-u") ? [] : [".?*"]];
  const expression = [
    ...["-mindepth", "1", "-maxdepth", options.value("-d", "--max-depth")?.text ?? "Infinity"],
    ...pruned.length > 0 ? [...anyOf("-name", pruned), "-prune", "-o"] : [],
    ...unknownFilter ? ["-regex", pattern.text] : ["-iname", name],
    ...anyOf("-iname", textsOf(options.values("-e", "--extension")).map((extension) => `*.${extension}`)),
    ...anyOf("-type", textsOf(options.values("-t", "--type")).map(([kind]) => kind)),
    exec < 0 ? "-print" : "-exec",
  ];
  const implied = exec < 0 || command.some(({ text }) => text.includes("{")) ? [] : [literal("{}")];
  return find({ ...run, args: [...roots, ...expression.map(literal), ...command, ...implied] });
}
