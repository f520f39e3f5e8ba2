// Credentials with no format of their own are known by the name that they are given.
import { isTemplate, looksGenerated, variety } from "../realism.ts";
import type { Rule } from "./rule.ts";

const NOUNS = ["key", "secret", "token", "pass", "pwd", "credential", "auth", "bearer", "basic"];

const NAME = String.raw`(?<noun>key|secret|token|pass(?:word|wd|phrase)?|pwd|credentials?|auth|bearer|basic)` +
  String.raw`(?:[_-]?(?:base|base64|b64|hex|value|string|prod|production|live|staging|v?\d))?(?![\w-])`;
const QUOTE = String.raw`\\?["'\x60]`;
const JOINTS = [
  // A declared type, then the value.
  String.raw`(?::? {1,4}&?(?:str|string)\??|\[\]) {0,4}=`,
  // A default: `env.KEY || "…"`, `getenv("KEY", "…")`, `${KEY:-…}`.
  String.raw`\|\||\?\?|\?=|:-|(?<=["'] ?),`,
  String.raw`:=|=>|[=:>]|\((?=["'])`,
  // A name and a value as two fields, in YAML, JSON or XML.
  String.raw`,?\s{0,40}"?value"? ?[:=]`,
].join("|");
const JOINT = String.raw`(?:${QUOTE})?[\])*]{0,2}[ \t]{0,40}(?<joint>${JOINTS}|(?<= ))\*{0,2}[ \t]{0,40}`;
const VALUE = String
  .raw`(?:(?:\r?\n[ \t]{1,40})?[br]?(?<quote>${QUOTE})(?!\w{2,12}://)(?<quoted>[^\s"'\x60\\]{10,512})(?=\k<quote>)` +
  String.raw`|(?!\w{2,12}://)(?<bare>[^\s"'\x60\\,;&<>(){}[\]|]{10,512})(?<code>[([{>])?)`;

const SECRET_KEY =
  /(?:api|access|secret|priv|private|auth|app|client|master|signing|encryption|licen[sc]e|account|subscription|service|admin|role|hmac|jwt|session|consumer|deploy|write)[_. -]?$/i;
const HARMLESS =
  /(?:pub|public|publishable|site|anon|cache|idempotency|partition|sort|gpg|page|next|continuation|sync|cursor|csrf|xsrf|request|resume|cancel|lock|change|by|com|hashed)[_.-]?(?:key[_.-]?)?$/i;
const MADE_UP = /(?:^|[_.-])(?:fake|mock|dummy|example|sample|invalid|expected)/i;

/** Values that are not secret, however random: hashes, ciphertext, public keys, addresses, paths, references. */
const NOT_A_CREDENTIAL = new RegExp(
  [
    String
      .raw`^\$(?:\d[abxy]?|argon2\w+|apr1|pbkdf2[\w-]*|scrypt)\$|^(?:sha\d+|md5|pbkdf2\w*)[-:$]|^\{\w+\}|^ENC[[(]|^encrypted:`,
    String.raw`^(?:pk|phc|pub|price|prod|tok|pm|cus)[_.]|^0x[\da-fA-F]{40}$|^arn:|^urn:|://|^LS0t|^MI[IG]|^eyJ`,
    String.raw`^[.~]{0,2}/[a-z._-]{2,}/|\.[a-z]{2,5}$|^[A-Za-z_$][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_$][\w$]{0,24})+$`,
    String.raw`^\d{4}-\d\d-\d\d|[^!-~]`,
  ].join("|"),
);

function isCredentialName(qualifier: string, noun: string, joint: string): boolean {
  if (HARMLESS.test(qualifier) || MADE_UP.test(qualifier)) return false;
  if (/^(?:bearer|basic)$/i.test(noun)) return joint === "" || noun.length > "basic".length;
  // A space assigns only in an option, a Dockerfile or a .netrc.
  if (joint === "" && !/^--|^[A-Z\d_]+_$/.test(qualifier) && noun !== "password") return false;
  if (/^key$/i.test(noun)) return SECRET_KEY.test(qualifier) || noun === "KEY" && /^[A-Z\d_]+_$/.test(qualifier);
  return true;
}

function isCredential(value: string, isPassword: boolean, isBare: boolean): boolean {
  const kinds = variety(value);
  if (kinds < 2 || isTemplate(value) || NOT_A_CREDENTIAL.test(value)) return false;
  if (
    isPassword ? value.length < (kinds >= 3 ? 12 : 16) : value.length < 16 || /[^\w+/=.:~%-]/.test(value) && kinds < 4
  ) {
    return false;
  }
  // Without a digit it is more likely a name in code, unless its letter case changes all the time.
  if (!/\d/.test(value) && (value.match(/[a-z][A-Z]/g)?.length ?? 0) < value.length / (isBare ? 5 : 7)) return false;
  return looksGenerated(value);
}

export const ASSIGNMENT_RULE: Rule = {
  id: "named-credential",
  anchors: NOUNS.flatMap((noun) => [noun, noun.toUpperCase(), noun[0].toUpperCase() + noun.slice(1)]),
  pattern: new RegExp(NAME + JOINT + VALUE, "iy"),
  measure({ input, index, groups }) {
    const { noun, joint, quoted, bare, code } = groups!, value = quoted ?? bare;
    if (code || !isCredential(value, /^p|secret/i.test(noun), !quoted)) return undefined;
    const qualifier = input.slice(Math.max(0, index - 40), index).match(/[\w.-]*$|\bapi $/i)![0];
    return isCredentialName(qualifier, noun, joint) ? value.length : undefined;
  },
};
