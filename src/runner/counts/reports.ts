import { basename, relative } from "node:path";
import { isWithin } from "../../core/paths.ts";
import { Lines } from "../lines.ts";
import { drain } from "../process.ts";
import { LogReader } from "./log.ts";
import type { Place } from "./named-paths.ts";
import { reportStamps } from "./report-paths.ts";
import { type Tally, tally } from "./tally.ts";

const LARGEST_REPORT_MB = 100;
const LARGEST_PRINTED = 8 * 1024 * 1024;
const JUNIT_START = /^\s*(?:<\?[^>]*>\s*|<!--[^]*?-->\s*|<!DOCTYPE[^>]*>\s*)*<testsuites?\b/;
const ANNOUNCED = /(?:generated xml file: |JUNIT report written to )(.+?)(?: -+)?$/;

/** The reports that one run writes: to files, or as XML in its log. */
export class Reports {
  private readonly announced = new Set<string>();
  private readonly printed: string[] = [];
  private printedSize = 0;
  /** The tag that will close the report which the log is printing. */
  private closingTag?: string;
  private readonly startedAt = Date.now();

  private constructor(private readonly place: Place, private readonly before: Map<string, string>) {}

  static async watch(place: Place): Promise<Reports> {
    return new Reports(place, await reportStamps(place));
  }

  line(text: string): void {
    const opened = !this.closingTag && /^(?:<\?xml[^>]*>)?<(testsuites?)\b/.exec(text)?.[1];
    if (opened && this.printedSize < LARGEST_PRINTED) this.closingTag = `</${opened}>`, this.printed.push("");
    if (this.closingTag) {
      if ((this.printedSize += text.length) < LARGEST_PRINTED) this.printed[this.printed.length - 1] += `${text}\n`;
      if (text.includes(this.closingTag)) this.closingTag = undefined;
    } else if (/^[-J]/.test(text) && this.announced.size < 1000) {
      const path = ANNOUNCED.exec(text)?.[1];
      if (path) this.announced.add(path);
    }
  }

  /** `logHasRuns`: XML in a log that has a runner's own summary is something that a test printed. */
  async read(logHasRuns: boolean): Promise<Tally[]> {
    const after = await reportStamps(this.place);
    const written = [...after].filter(([path, stamp]) => stamp && stamp !== this.before.get(path)).map(([it]) => it);
    const runs: Tally[] = [], seen = new Set<string>();
    const addXml = async (xml: string, name: string): Promise<void> => {
      // A copy of a report is the same run.
      if (seen.has(xml.trim())) return;
      seen.add(xml.trim());
      runs.push(await (await import("./junit.ts")).readJUnit(xml, name));
    };
    for (const path of new Set([...written, ...[...this.announced].filter((it) => !after.has(it))])) {
      const found = await Deno.stat(path).catch(() => undefined);
      // An announced path was not known before the run, so only its date can tell a replayed log from a fresh one.
      if (!found?.isFile || !after.has(path) && Number(found.mtime) < this.startedAt) continue;
      const name = isWithin(path, this.place.root) ? relative(this.place.root, path) : basename(path);
      if (found.size > LARGEST_REPORT_MB * 1024 * 1024) {
        const error = `The report ${name} is larger than ${LARGEST_REPORT_MB} MB.`;
        if (isNamedLikeReport(path)) runs.push(tally("junit", { partial: true, error }));
        continue;
      }
      const text = (await Deno.readTextFile(path)).replace(/^\uFEFF/, "");
      const isCutShort = isNamedLikeReport(path) && !/<[\w:-]+[\s/>]/.test(text.slice(0, 4096));
      if (isCutShort || JUNIT_START.test(text.slice(0, 4096))) await addXml(text, name);
      else if (!path.endsWith(".xml")) runs.push(...await runsIn(text));
    }
    if (logHasRuns || runs.length > 0 || this.printedSize >= LARGEST_PRINTED) return runs;
    for (const xml of this.printed) await addXml(xml, "in the log");
    return runs;
  }
}

function isNamedLikeReport(path: string): boolean {
  return /(junit|report|result|^TEST-).*\.xml$/i.test(basename(path));
}

/** TAP or console output that the command sent to a file. */
async function runsIn(text: string): Promise<Tally[]> {
  const log = new LogReader(), lines = new Lines((line) => log.line(line));
  await drain(new Blob([text]).stream().getReader(), (slice) => lines.write(slice));
  lines.end();
  return log.end();
}
