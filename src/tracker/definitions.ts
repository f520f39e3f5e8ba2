import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { messageOf } from "../core/errors.ts";
import { entryAt, isFolder } from "../core/files.ts";
import { BUILT_AT } from "../core/self.ts";
import { giveWay } from "../core/turns.ts";
import { FILE_CLOCK_TICK_MS } from "../git/snapshot.ts";
import { FEATURES, JOURNEYS, PRODUCT_FILE } from "../git/tracker-files.ts";
import { redactAll } from "../secrets/redact.ts";
import { despiteStoreFault } from "../store/fault.ts";
import { KEY } from "./keys.ts";
import { brokenReferences } from "./references.ts";
import { type Feature, type Journey, type Kind, type Product, productSchema, SCHEMAS } from "./schema.ts";
import type { Shelf } from "./shelf.ts";
import type { Reading } from "./yaml-reading.ts";

const MAX_BYTES = 256 << 10, YAML = /\.ya?ml$/i;

export interface Problem {
  file: string;
  line: number;
  message: string;
}

/** What the worktree's YAML files say. A file that cannot be read is among the problems, and the rest still load. */
export interface Definitions {
  product: Product;
  productFile: string;
  features: Feature[];
  journeys: Journey[];
  problems: Problem[];
}

export type Indexed = { stamp: string } & Reading<object>;

export const describeProblem = ({ file, line, message }: Problem): string => `${file}:${line}: ${message}`;
export const keyOfFile = (file: string): string => basename(file).replace(YAML, "").toLowerCase();

function filesOf(root: string): [file: string, kind: Kind][] {
  const list = (folder: string, kind: Kind, wanted: RegExp) =>
    (isFolder(`${root}/${folder}`) ? readdirSync(`${root}/${folder}`) : []).filter((name) => wanted.test(name)).sort()
      .map((name): [string, Kind] => [`${folder}/${name}`, kind]);
  // Editors leave hidden files and backups. A folder would hide what is in it, so it is reported.
  const definition = /^[^.#](.*\.ya?ml|[^.~]*)$/i;
  return [
    ...list(".assay", "product", /^product\.ya?ml$/i),
    ...list(FEATURES, "feature", definition),
    ...list(JOURNEYS, "journey", definition),
  ];
}

async function read(root: string, file: string, kind: Kind): Promise<Reading<object>> {
  const path = `${root}/${file}`, entry = entryAt(path), bad = (message: string, line = 1) => ({ line, message });
  if (!entry?.isFile() || !YAML.test(file) || entry.size > MAX_BYTES) {
    return bad("a definition is a plain .yaml file of at most 256 KB, not a folder or a link");
  }
  if (!KEY.test(keyOfFile(file))) return bad("its name is its key: use up to 60 of a-z, 0-9, - and _");
  try {
    const text = new TextDecoder().decode(readFileSync(path)), foreign = text.search(/[\0\ufffd]/);
    if (foreign >= 0) return bad("it is not UTF-8; save it as that", text.slice(0, foreign).split("\n").length);
    const { readYaml } = await import("./yaml-reading.ts");
    return redactAll(readYaml<object>(text, SCHEMAS[kind]));
  } catch (error) {
    return bad(messageOf(error));
  }
}

interface Read {
  file: string;
  kind: Kind;
  indexed: Indexed;
}

function assemble(files: Read[]): Definitions {
  const found: Definitions = {
    product: productSchema.parse({}),
    productFile: files.find(({ kind }) => kind === "product")?.file ?? PRODUCT_FILE,
    features: [],
    journeys: [],
    problems: [],
  };
  const taken = new Map<string, string>(), lines = new Map<string, Record<string, number>>();
  for (const { file, kind, indexed } of files) {
    const key = keyOfFile(file), twin = taken.getOrInsert(`${kind} ${key}`, file);
    if (twin !== file) found.problems.push({ file, line: 1, message: `it has the same key as ${twin}; keep one` });
    else if ("message" in indexed) found.problems.push({ file, line: indexed.line, message: indexed.message });
    else {
      lines.set(file, indexed.lines);
      if (kind === "product") found.product = indexed.value as Product;
      else (found[`${kind}s`] as object[]).push({ key, file, ...indexed.value });
    }
  }
  for (const { file, field, message } of brokenReferences(found)) {
    found.problems.push({ file, line: lines.get(file)?.[field] ?? 1, message });
  }
  return found;
}

/** Reads a worktree's definitions, parsing only the files that have changed since they were indexed. */
export class DefinitionIndex {
  private known?: Map<string, Indexed>;
  private last?: Definitions;

  constructor(private readonly root: string, private readonly shelf: Shelf<Indexed>) {}

  /** The same object comes back until a file changes. */
  async load(): Promise<Definitions> {
    const known = this.known ??= await this.shelf.all(), files: Read[] = [], fresh: [string, Indexed][] = [];
    for (const [file, kind] of filesOf(this.root)) {
      const entry = entryAt(`${this.root}/${file}`);
      const stamp = `${BUILT_AT} ${entry?.ino} ${entry?.size} ${entry?.mtimeMs} ${entry?.ctimeMs}`;
      let indexed = known.get(file);
      if (indexed?.stamp !== stamp) {
        // A file this fresh could change again without getting a new time, so it is read again.
        const settled = entry && entry.mtimeMs < Date.now() - FILE_CLOCK_TICK_MS;
        indexed = { stamp: settled ? stamp : "", ...await read(this.root, file, kind) };
        fresh.push([file, indexed]);
        await giveWay();
      }
      if (files.push({ file, kind, indexed }) % 500 === 0) await giveWay();
    }
    if (this.last && fresh.length === 0 && files.length === known.size) return this.last;
    this.known = new Map(files.map(({ file, indexed }) => [file, indexed]));
    this.last = assemble(files);
    // It is only an index, so a database that is full or locked stops nothing.
    await this.shelf.remove(new Set(known.keys()).difference(this.known)).catch(despiteStoreFault);
    await this.shelf.put(...fresh).catch(despiteStoreFault);
    return this.last;
  }
}
