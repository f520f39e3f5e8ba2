import { oneLine } from "../core/text.ts";
import { DAY, HOUR, MINUTE } from "./facts.ts";

export function clip(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit - 1).toWellFormed()}…` : text;
}

export const titleOf = (text: string): string => oneLine(clip(text, 300), 100);

/** Long enough to choose a session by. */
export const shortId = (id: string): string => /^[0-9a-f]{8}/.test(id) ? id.slice(0, 8) : id;

export function ago(at: number): string {
  const age = Date.now() - at;
  if (age < MINUTE) return "just now";
  const [unit, name] = age < HOUR ? [MINUTE, "min"] : age < 2 * DAY ? [HOUR, "h"] : [DAY, "days"];
  return `${Math.floor(age / unit)} ${name} ago`;
}

export const isoTime = (at: number): string => new Date(Math.abs(at) < 8e15 ? at : 0).toISOString();

/** Without accents, and with ligatures and full-width forms spelled plainly. */
export function unaccented(text: string): string {
  return text.normalize("NFKD").replace(/[\u0300-\u036f\ufe0f]/g, "").normalize("NFC");
}

export const isAscii = (text: string): boolean => !/[\x80-\uffff]/.test(text);

export const folded = (text: string): string => (isAscii(text) ? text : unaccented(text)).toLowerCase();
