import { literal } from "../effects.ts";
import type { Run } from "./run.ts";

/** Records the edits of a unified diff that reaches `patch` or `git apply` as literal input. */
export function applyPatch(run: Run, cwd: string | undefined = run.cwd): void {
  if (run.args.some(({ text }) => /^(--dry-run|--check|--stat|-R|--reverse)$/.test(text))) return;
  for (const section of run.invocation.stdin?.split(/^\+\+\+ /m).slice(1) ?? []) {
    const [header, ...lines] = section.split("\n"), name = header.split("\t")[0].replace(/^b\//, "");
    const marked = (mark: string) => lines.filter((line) => line[0] === mark).map((line) => line.slice(1)).join("\n");
    run.file("edit", literal(name), { added: marked("+"), removed: marked("-"), cwd });
  }
}
