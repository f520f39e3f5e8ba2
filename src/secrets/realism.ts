// Tells values that a machine generated from those that someone typed to stand in for one.

const STAND_INS = [
  ...["example", "sample", "dummy", "placeholder", "changeme", "redacted", "replace", "insert", "invalid"],
  ...["your", "fake", "mock", "xxxxx", "deadbeef", "notreal", "foobar", "testing", "testkey", "testtoken"],
];
// Only in the letter cases that people type, so that a random body seldom spells one.
const STAND_IN = new RegExp(
  STAND_INS.flatMap((word) => [word, word.toUpperCase(), word[0].toUpperCase() + word.slice(1)]).join("|") +
    String.raw`|\.\.\.|…|\*\*\*|•`,
);

/**
 * Parts of the samples in well-known manuals: jwt.io, Stripe, Azure's emulators, GitHub, Telegram, OAuth, UUIDs,
 * one-time passwords, reCAPTCHA, Hardhat, xkcd, WebSocket, ULID, and the test vectors of hashes and AES.
 */
const PUBLISHED = new RegExp(
  "SflKxwRJSMeK|4eC39HqLyjWD|Eby8vdM02xNO|C2y6yDjf5/R|16C7e42F292c|AAHdqTcvCH1v|" +
    "2YotnFZFEjr1|tGzv3JOkF0XG|czZCaGRSa3F0|550e8400-e29b|123e4567-e89b|" +
    "JBSWY3DP|GEZDGNBVGY3T|6LeIxAcTAAAA|ac0974bec39a|Tr0ub4dor|dBjftJeZ4CVP|dozjgNryP4J3|f47ac10b-58cc|" +
    "d41d8cd98f00|e3b0c44298fc|5f4dcc3b5aa7|2b7e151628ae|258EAFA5-E914|7Fjfp0ZBr1Kt|01ARZ3NDEKTS|9b1deb4d-3b7d",
);

/** Each letter, then the letters that commonly follow it in English and in identifiers. */
const COMMON_PAIRS = "abcdgiklmnprstuy baeilou caehiklortu dadeilorsu eacdefglmnpqrstvxy faefiloru geiors haeiot " +
  "iabcdefglmnoprstvz kei ladeilostuy maeiopsuy nacdefgiknostuv obcdgklmnoprstuvw paeiloprtu qu racdegimnorstuvy " +
  "sacehiloptsuwy tacehiloprstuy ubcefilmnprst vaei waeior xpt yps ze";
const FOLLOWERS = new Map(COMMON_PAIRS.split(" ").map((entry) => [entry[0], entry.slice(1)]));

/** Enough of a long value to judge it by. */
const SAMPLE_LENGTH = 120;

const isDigit = (character: string): boolean => character >= "0" && character <= "9";
const isLower = (character: string): boolean => character >= "a" && character <= "z";
const isUpper = (character: string): boolean => character >= "A" && character <= "Z";

/** Whether it reads as words: `your-api-key`, `Sha256WithRsa`. Random text has a third of such pairs at most. */
function isWordy(value: string): boolean {
  const lower = value.toLowerCase();
  let pairs = 0, common = 0;
  for (let at = 1; at < value.length; at++) {
    const left = value[at - 1], right = value[at];
    const isBreak = "-_./: ".includes(left) || "-_./: ".includes(right) || isLower(left) && isUpper(right);
    if (isBreak || isDigit(left) && isDigit(right)) continue;
    pairs++;
    if (FOLLOWERS.get(lower[at - 1])?.includes(lower[at])) common++;
  }
  return pairs >= 5 && common >= pairs * 0.66;
}

/** Its rows and its columns. */
const KEYBOARD = "qwertyuiop asdfghjkl zxcvbnm !@#$%^&* 1qaz2wsx3edc4rfv5tgb 1q2w3e4r5t6y7u8i zaq1 xsw2";

/** Whether most of it follows from what came before: `0000`, `abc123def456`, `a1b2c3`, `xyzxyzxyz`, `qwerty`. */
function isPatterned(value: string): boolean {
  const lower = value.toLowerCase().replace(/[-_.:]|\W+$/g, "");
  const step = (at: number, back: number) => lower.charCodeAt(at) - lower.charCodeAt(at - back);
  const isWalk = (from: number) =>
    from >= 0 && from + 3 <= lower.length && KEYBOARD.includes(lower.slice(from, from + 3));
  let surprises = 0;
  for (let at = 0; at < lower.length; at++) {
    const counts = Math.abs(step(at, 1)) <= 1 || step(at, 2) === 1 || step(at, 2) === 0 && step(at, 4) === 0;
    const walks = isWalk(at - 2) || isWalk(at - 1);
    if (!counts && !walks && !(at >= 3 && lower.indexOf(lower.slice(at - 2, at + 1)) < at - 2)) surprises++;
  }
  return surprises < Math.min(lower.length * 0.4, 18);
}

const LOOK_ALIKES: Record<string, string> = { "0": "o", "1": "i", "3": "e", "4": "a", "5": "s", "@": "a", "$": "s" };

/** Whether it is words dressed up to meet a password policy, as tests have them: `S3cur3P@ssw0rd!`, `Welcome#2024`. */
export function isDressedUpWords(value: string): boolean {
  const letters = value.slice(0, SAMPLE_LENGTH).replace(/[^A-Za-z]+$/, "").replace(
    /(?<=[A-Za-z])[01345@$]/g,
    (sign) => LOOK_ALIKES[sign],
  );
  const words = letters.match(/[A-Z]?[a-z]{2,}/g) ?? [];
  return (variety(value) >= 3 || /[-_]/.test(value)) &&
    words.join("").length >= letters.replace(/[-_]|\d{3,}/g, "").length * 0.8 && isWordy(words.join(" "));
}

export function namesItselfAStandIn(value: string): boolean {
  return STAND_IN.test(value.slice(0, SAMPLE_LENGTH)) || PUBLISHED.test(value);
}

export function looksGenerated(value: string): boolean {
  const sample = value.slice(0, SAMPLE_LENGTH);
  return !isWordy(sample) && !isPatterned(sample) && !namesItselfAStandIn(value);
}

/** How many of lower case, upper case, digits and symbols it uses. Separators are not symbols. */
export function variety(value: string): number {
  return [/[a-z]/, /[A-Z]/, /\d/, /[^\w./:-]/].filter((kind) => kind.test(value)).length;
}

const VARIABLE = /^\$(?:env:)?(?:[A-Za-z_]+\d?|[A-Z_\d]+)(?:$|@[a-z.-]+\.[a-z])/;

/** Whether a template, format string or pattern fills it in: `${PASSWORD}`, `<password>`, `%s`, `[^@]+`. */
export function isTemplate(value: string): boolean {
  return VARIABLE.test(value) ||
    /\$[{(]|\}\}$|^#?\{.*\}$|\{[\w.[\]{ ]*\}|<[\w .-]+>|^%\w+%$|%[sv(]|^[[(].*[\])+*]$|\\[dws]/
      .test(value);
}
