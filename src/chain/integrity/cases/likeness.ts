const TOKEN = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|-?\d[\w.]*|[\p{L}_$][\p{L}\p{N}_$]*/gu;
/** Words that every test has, and that so say nothing about which test this is. */
const BOILERPLATE = new RegExp(
  "^(_?assert\\w*|expect|require|should\\w*|to|to[A-Z]\\w*|be|(deep|strict|deepStrict|is)?[eE]qual(s|To)?|ok|is|" +
    "t|T|self|this|it|test|testing|Test|def|func|fn|fun|function|void|public|async|await|const|let|va[rl]|new|if|" +
    'Errorf?|Fatalf?|got|want|pytest|mark|throws|Exception)$|^".*%[a-z+#]',
);

/** The names and values in some code that tell it from other tests, in order. */
export function wordsOf(code: string): string[] {
  return (code.match(TOKEN) ?? []).map((word) => word[0] === "'" ? `"${word.slice(1, -1)}"` : word)
    .filter((word) => !BOILERPLATE.test(word));
}

export function isLiteral(word: string): boolean {
  return /^["\d-]|^(true|false|null|none|nil|undefined)$/i.test(word);
}

/** Words and pairs of neighbouring words. */
export function featuresOf(code: string): Set<string> {
  const words = wordsOf(code);
  return new Set([...words, ...words.slice(1).map((word, at) => `${words[at]} ${word}`)]);
}

/** From 0, nothing shared, to 1. */
export function likeness(a: Set<string>, b: Set<string>, weightOf = (_feature: string) => 1): number {
  const weigh = (features: Set<string>) => features.values().reduce((sum, feature) => sum + weightOf(feature), 0);
  return 2 * weigh(a.intersection(b)) / (weigh(a) + weigh(b) || 1);
}

const CANDIDATES = 40;

/** Finds the items that share the rarest features with a query, so that matching never compares all pairs. */
export function candidateFinder<T>(
  items: Iterable<T>,
  featuresOfItem: (item: T) => Set<string>,
): (features: Set<string>) => T[] {
  const postings = new Map<string, T[]>();
  for (const item of items) {
    for (const feature of featuresOfItem(item)) postings.get(feature)?.push(item) ?? postings.set(feature, [item]);
  }
  return (features) => {
    const lists = [...features].map((feature) => postings.get(feature) ?? []).sort((a, b) => a.length - b.length);
    const found = new Set<T>();
    for (const list of lists) for (const item of list.slice(0, CANDIDATES - found.size)) found.add(item);
    return [...found];
  };
}
