import type { Word } from "./effects.ts";

/** Each list holds spellings with their dashes, separated by spaces: "-m -F --message --file". */
export interface OptionSpec {
  /** Options that take a value, attached or as the next word. */
  readonly valued?: string;
  /** Options whose value is optional, and so always attached: `-uno`, `-i.bak`. */
  readonly attached?: string;
  /**
   * Long options without a value. Giving this list switches abbreviations on, as in git: `--har` is `--hard`.
   * List `--force` if you list `--force-with-lease`, or the first is read as short for the second.
   */
  readonly flags?: string;
  /** The first operand ends the options, as for a program that runs another. */
  readonly stopAtOperand?: boolean;
}

export class Options {
  /** In order, with clusters taken apart and abbreviations spelled out. */
  readonly given: { name: string; value?: Word }[] = [];
  readonly operands: Word[] = [];
  /** How many operands came before `--`; undefined without one. */
  separator?: number;

  has(...names: string[]): boolean {
    return this.given.some(({ name }) => names.includes(name));
  }

  values(...names: string[]): Word[] {
    return this.given.flatMap(({ name, value }) => value && names.includes(name) ? [value] : []);
  }

  /** The last value wins. */
  value(...names: string[]): Word | undefined {
    return this.values(...names).at(-1);
  }
}

const lists = (list: string | undefined, name: string): boolean => !!list && ` ${list} `.includes(` ${name} `);

function spellOut(name: string, { valued = "", attached = "", flags }: OptionSpec): string {
  if (flags === undefined) return name;
  const candidates = `${valued} ${attached} ${flags}`.split(" ").filter((option) => option.startsWith(name));
  return candidates.length === 1 ? candidates[0] : name;
}

const tail = ({ text, known }: Word, from: number): Word => ({ text: text.slice(from), known });

/** Reads an argument list the way getopt does. Options that `spec` does not name are flags. */
export function parseOptions(args: readonly Word[], spec: OptionSpec = {}): Options {
  const options = new Options(), { given, operands } = options;
  let ended = false;
  for (let index = 0; index < args.length; index++) {
    const word = args[index], { text } = word;
    if (ended || text[0] !== "-" || text === "-") {
      operands.push(word);
      ended ||= !!spec.stopAtOperand;
    } else if (text === "--") {
      options.separator = operands.length;
      ended = true;
    } else if (text[1] === "-" || lists(spec.valued, text)) {
      const equals = text.indexOf("="), name = spellOut(equals < 0 ? text : text.slice(0, equals), spec);
      const value = equals >= 0 ? tail(word, equals + 1) : lists(spec.valued, name) ? args[++index] : undefined;
      given.push({ name, value });
    } else {
      // Past this length the word is text that happens to start with a dash.
      for (let at = 1; at < Math.min(text.length, 64); at++) {
        const name = `-${text[at]}`, valued = lists(spec.valued, name), takes = valued || lists(spec.attached, name);
        const value = takes && at + 1 < text.length ? tail(word, at + 1) : valued ? args[++index] : undefined;
        given.push({ name, value });
        if (takes) break;
      }
    }
  }
  return options;
}
