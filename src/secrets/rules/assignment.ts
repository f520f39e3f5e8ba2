// Credentials with no format of their own are known by the name that they are given.
import { Buffer } from "node:buffer";
import { isDressedUpWords, isTemplate, looksGenerated, variety } from "../realism.ts";
import type { Rule } from "./rule.ts";

const NOUNS = ["key", "secret", "token", "pass", "pwd", "credential", "auth", "bearer", "basic"];

const NAME = String.raw`(?<noun>key|secret|token|pass(?:word|wd|phrase)?|pwd|credentials?|auth|bearer|basic)` +
  String.raw`(?:[_-]?(?:base|base64|b64|value|string|prod|production|live|staging|v?\d))?(?![\w-])`;
const QUOTE = String.raw`\\?["'\x60]`;
const JOINTS = [
  // A declared type, then the value.
  String.raw`(?::? ?&?(?:str|string)\??|\[\]) {0,4}=`,
  // A name and a value as two fields, in YAML, JSON or XML.
  String.raw`,?(?:\r?\n[ \t]{0,40})?"?value"? ?[:=]`,
  // A default: `env.KEY || "…"`, `${KEY:-…}`, `getenv("KEY", "…")`.
  String.raw`\|\||\?\?|\?=|:-|(?<=["']),(?=[^\n,]{10,200}["']\))`,
  String.raw`:=|=>|[=:>]|\((?=["'])|(?<= )`,
].join("|");
const JOINT = String.raw`(?:${QUOTE})?[\])*]{0,2}[ \t]{0,40}(?![ \t])(?<joint>${JOINTS})\*{0,2}[ \t]{0,40}`;
const QUOTED = String.raw`(?:\r?\n[ \t]{1,40})?[br]?(?<quote>${QUOTE})(?!\w{2,12}://)` +
  String.raw`(?<quoted>[^\s"'\x60\\]{10,512})(?=\k<quote>)`;
const BARE = String.raw`(?!\w{2,12}://)(?<bare>[^\s"'\x60\\,;&<>(){}[\]|]{10,512})(?<!\.)(?<code>[([{>])?`;

/** A key is a credential if its name says what it opens. Other keys need the look of an API key. */
const OPENS_SOMETHING = new RegExp(
  "(?:api|access|secret|priv|private|auth|app|application|client|master|signing|encryption|licen[sc]e|account|" +
    "subscription|service|admin|role|hmac|jwt|session|deploy|write)[_. -]?$",
  "i",
);
const HARMLESS = new RegExp(
  "(?:pub|public(?:_?key)?|publishable|site|anon|cache|idempotency|partition|sort|object|gpg|page|next|continuation|sync|cursor|csrf|" +
    "xsrf|request|resume|cancel|lock|change|hashed|encrypted)[_. -]?$|^(?:by|com)$|" +
    "(?:^|[_.-])(?:fake|mock|dummy|example|sample|invalid|expected)",
  "i",
);

/** Values that are no secret, however random. */
const NOT_A_CREDENTIAL = new RegExp([
  // Hashes and ciphertext
  String.raw`^\$(?:\d[abxy]?|argon2\w+|apr1|pbkdf2[\w-]*|scrypt)\$|^(?:sha\d+|md5|pbkdf2\w*)[-:$]|^encrypted:|^ENC\W`,
  // Public keys, addresses and ids. Tokens that start with `eyJ` have their own rule.
  String.raw`^(?:pk|phc|pub|price|prod|tok|pm|cus)[_.]|^0x[\da-fA-F]{40}$|^arn:|^urn:|://|^LS0t|^MI[IG]|^eyJ`,
  // Paths, file names, members and constants
  String.raw`^[.~]{0,2}/[a-z._-]{2,}/|\.[a-z]{2,5}$|^[A-Za-z_$][\w$]{0,24}(?:(?:[?!]?\.|::|->)[A-Za-z_$][\w$]{0,24})+$`,
  String.raw`^[A-Z\d]+(?:_[A-Z\d]+)+$`,
  // Short words and numbers with separators: `oauth2-pkce-s256`, `AWS4-HMAC-SHA256`
  String.raw`^(?=[A-Za-z].*[-_.:/])(?:(?:[A-Z]?[a-z]{1,12}|[A-Z]{1,8})?\d{0,6}(?:[-_.:/]|$))+$`,
  // Names of algorithms: `AES/GCM/PKCS5Padding`, `PBKDF2WithHmacSHA256`
  String.raw`PKCS\d|Padding|PBKDF2|H(?:mac|MAC)|(?:SHA|sha|AES|aes)-?(?:128|256|384|512)|[Pp]oly1305|25519|secp\d{3}`,
  // Values that say what they are for
  String.raw`^(?:[a-z]{2,8}-)?(?:test|demo|e2e)[-_]`,
  // Names of resources, media types and GPG key ids: `shop-tls-7d9f8b6c5d`
  String.raw`^[a-z]{3,12}(?:[-_./][a-z\d]{1,12}){2,}$|^(?:application|text)/|^(?:[\dA-F]{16}|[\dA-F]{40})$`,
  // Options, versions, dates and text outside ASCII
  String.raw`^--[a-z]|^[~^v]?\d+\.\d+\.\d|^\d{4}-\d\d-\d\d|[^!-~]|%[C-E][\dA-F]%[89AB]`,
].join("|"));

const BASE58 = "[1-9A-HJ-NP-Za-km-z]";
/** Solana, Tron, Stellar, 32 bytes of hex (Sui, Aptos, Starknet) and Bech32 (Bitcoin, Cosmos, Cardano). */
const CHAIN_ADDRESS = new RegExp(
  String
    .raw`^(?:${BASE58}{43,44}|T${BASE58}{33}|[CG][A-Z2-7]{55}|0x[\da-fA-F]{63,64}|[a-z]{2,10}1[02-9ac-hj-np-z]{38,})$`,
);
/** A secret can have an address's shape, so the name must be plain `token` or speak of a coin. */
const NAMES_A_COIN = new RegExp(
  "(?:^|[ ._-])(?:base|quote|input|output|from|to|mint|reward|stake|staking|collateral|pool|lp|spl|native|wrapped|" +
    "usd[ct]|w?(?:sol|eth|btc))[_-]?$|(?:^|[ .])$",
  "i",
);
const OBJECT_PATH = /^[a-z][a-z_-]{2,}\d{0,4}\/[^+]*[^+=]$/;

/** A coin is a token too, and a stored object has a key. */
function isPublicId(qualifier: string, noun: string, value: string): boolean {
  if (OPENS_SOMETHING.test(qualifier)) return false;
  if (/^token$/i.test(noun)) return NAMES_A_COIN.test(qualifier) && CHAIN_ADDRESS.test(value);
  return /^key$/i.test(noun) && OBJECT_PATH.test(value);
}

/** `before` is the text in front of the noun. */
function isCredentialName(before: string, noun: string, joint: string, value: string): boolean {
  const qualifier = before.match(/(?:[A-Za-z]+ |[\w.-]*)$/)![0];
  // In `arn:…:secret:name` the noun is one part of a longer id.
  if (HARMLESS.test(qualifier) || joint === ":" && /\w:$/.test(before)) return false;
  if (isPublicId(qualifier, noun, value)) return false;
  if (/^(?:bearer|basic)$/i.test(noun)) return joint === "" || /^bearer$/i.test(noun);
  // A space assigns only in an option, a header, a Dockerfile or a .netrc.
  if (joint === "" && noun !== "password" && !/(?:\s--[\w-]*|\bENV \w*|Authorization\W+)$/.test(before)) return false;
  if (!/^key$/i.test(noun) || OPENS_SOMETHING.test(qualifier)) return true;
  return noun === "KEY" && /^[A-Z\d_]+_$/.test(qualifier) || /^[A-Za-z\d]{32,64}$/.test(value) && variety(value) === 3;
}

function isCredential(value: string, noun: string): boolean {
  const kinds = variety(value), mayBeTyped = /^p|secret/i.test(noun);
  if (kinds < 2 || value.length < (mayBeTyped && kinds >= 3 ? 12 : 16)) return false;
  if (!mayBeTyped && kinds < 3 && /[^\w+/=.:~%-]/.test(value)) return false;
  if (isTemplate(value) || NOT_A_CREDENTIAL.test(value)) return false;
  // Without a digit it is more likely a name in code, unless its letter case changes all the time.
  if (!/\d/.test(value) && (value.match(/[a-z][A-Z]/g)?.length ?? 0) < value.length / 6) return false;
  return looksGenerated(value) && !hidesPlainWords(value) && !(mayBeTyped && isDressedUpWords(value));
}

/** Tests are full of base64 and hex such as that of `user:password`. */
function hidesPlainWords(value: string): boolean {
  const decoded = Buffer.from(value, /^[\da-f]+$/i.test(value) ? "hex" : "base64").toString("latin1");
  return /^[ -~]{8,}$/.test(decoded) && (decoded.length < 16 || !looksGenerated(decoded.replace(/^\w+:/, "")));
}

export const ASSIGNMENT_RULE: Rule = {
  id: "named-credential",
  anchors: NOUNS.flatMap((noun) => [noun, noun.toUpperCase(), noun[0].toUpperCase() + noun.slice(1)]),
  pattern: new RegExp(`${NAME}${JOINT}(?:${QUOTED}|${BARE})`, "iy"),
  measure({ input, index, groups }) {
    const { noun, joint, quoted, bare, code } = groups!, value = quoted ?? bare;
    const real = !code && isCredential(value, noun) &&
      isCredentialName(input.slice(Math.max(0, index - 40), index), noun, joint, value);
    return real ? value.length : undefined;
  },
};
