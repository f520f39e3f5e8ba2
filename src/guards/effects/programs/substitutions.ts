const COMMAND = /(?<![a-zA-Z_$\\])s([^\w\s\\;])|(?:^|[;\n/$\d])[ \t]{0,8}[aic](?:\\\n?|[ \t])/g;
const CLOSERS: Record<string, string> = { "{": "}", "(": ")", "[": "]", "<": ">" };

function endOf(script: string, from: number, delimiter: string): number {
  let at = from;
  while (at < script.length && script[at] !== delimiter) at += script[at] === "\\" ? 2 : 1;
  return at;
}

/** The text that a sed or perl script puts in, and the text that it looks for. */
export function substitutionsIn(script: string): { added: string; removed: string } {
  const added: string[] = [], removed: string[] = [], command = new RegExp(COMMAND);
  for (let found; (found = command.exec(script));) {
    const start = command.lastIndex, [, opener] = found;
    if (!opener) {
      added.push(script.slice(start));
      break;
    }
    const closer = CLOSERS[opener] ?? opener, middle = endOf(script, start, closer);
    const from = middle + (closer === opener ? 1 : 2), end = endOf(script, from, closer);
    removed.push(script.slice(start, middle));
    added.push(script.slice(from, end));
    command.lastIndex = end + 1;
  }
  const plain = (pieces: string[]) => pieces.join("\n").replace(/\\(.)/gs, (_, next) => next === "n" ? "\n" : next);
  return { added: plain(added), removed: plain(removed) };
}
