import { mapTexts } from "../core/text.ts";
import { Search } from "./search.ts";

/** `text` with every credential in it masked. All text passes through here before it is stored or shown. */
export function redact(text: string): string {
  let masked = "", position = 0;
  for (const { rule, start, end } of new Search(text).advance().findings()) {
    masked += `${text.slice(position, start)}[redacted ${rule}]`;
    position = end;
  }
  return masked + text.slice(position);
}

/** A copy of plain data, with every text in it redacted. */
export function redactAll<Data>(data: Data): Data {
  return data && mapTexts(data, redact);
}
