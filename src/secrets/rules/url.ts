import { unescape } from "node:querystring";
import { isDressedUpWords, isTemplate, looksGenerated, namesItselfAStandIn, variety } from "../realism.ts";
import type { Rule } from "./rule.ts";

const LOOPBACK = /^(?:(?:.*\.)?localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\]|host\.docker\.internal)$/i;
/** A container's name, or a name reserved for manuals and tests. */
const PERHAPS_MADE_UP = /^[^.]*$|(?:^|\.)(?:example|test|invalid|local|host|hostname|domain|foo|bar)(?:\.[a-z]+)?$/i;
const STOCK_PASSWORD =
  /p[a@4][s$5]{2}|word|pwd|s[e3]cr[e3]t|token|^(?:admin|root|test|user|guest|hunter|abc|qwerty)?\d*!?$/i;

function isStrong(password: string): boolean {
  return password.length >= 12 && variety(password) >= 2 && !isTemplate(password) && looksGenerated(password);
}

function isRealPassword(password: string, host: string): boolean {
  if (LOOPBACK.test(host) || isTemplate(password) || namesItselfAStandIn(password)) return false;
  const kinds = variety(password);
  if (PERHAPS_MADE_UP.test(host) || isTemplate(host)) {
    return (isStrong(password) || password.length >= 10 && kinds === 4) && !isDressedUpWords(password);
  }
  if (isStrong(password)) return true;
  return password.length >= 8 && kinds >= 2 && (/[^A-Za-z_-]/.test(password) || looksGenerated(password)) &&
    (kinds === 4 || !STOCK_PASSWORD.test(password));
}

export const URL_RULE: Rule = {
  id: "url-password",
  anchors: ["://"],
  pattern:
    /:\/\/[^\s:/"'`<>]{0,100}:(?<password>[^\s/"'`<>\\]{6,200})(?=@(?<host>\[[\da-f:]{2,40}\]|[\w.${}-]{1,200}))/y,
  measure({ groups }) {
    const { password, host } = groups!;
    return isRealPassword(unescape(password), host) ? password.length : undefined;
  },
};

const LOGIN_OPTIONS = [
  String.raw`(?:-u|--user) ["']?[\w@.-]{1,100}:`,
  String.raw`(?:(?:mysql|mariadb)[^\n|;&]{0,200}? -p|sshpass -p ?|redis-cli[^\n|;&]{0,200}? -a )["']?`,
].join("|");

/** `curl -u name:password`, `mysql -ppassword` */
export const LOGIN_OPTION_RULE: Rule = {
  id: "login-option",
  anchors: ["-u ", "--user ", "mysql", "mariadb", "sshpass", "redis-cli"],
  wordStart: true,
  pattern: new RegExp(String.raw`(?:${LOGIN_OPTIONS})(?<password>[^\s"'\x60\\|]{12,200})`, "y"),
  measure: ({ groups }) => isStrong(groups!.password) ? groups!.password.length : undefined,
};
