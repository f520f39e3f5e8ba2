const START = "<!-- assay:receipt -->", END = "<!-- /assay:receipt -->";
/** Markers count only on lines of their own, which no text inside a receipt has. */
const SECTION = /^<!-- assay:receipt -->$[^]*?^<!-- \/assay:receipt -->$/m;
/** GitHub's limit, less the markers. */
const LONGEST_BODY = 65_400;
const CUT = "\n\nThe rest is too long for this page. `assay receipt` prints all of it.";

/** `body` with `receipt` in place of the one that it has, or at its end. What people wrote around it stays. */
export function withReceipt(body: string, receipt: string): string {
  const room = LONGEST_BODY - body.replace(SECTION, "").length;
  const fitted = receipt.length <= room
    ? receipt
    : receipt.slice(0, Math.max(0, receipt.lastIndexOf("\n", room - CUT.length))) + CUT;
  const section = `${START}\n${fitted}\n${END}`;
  return SECTION.test(body)
    ? body.replace(SECTION, () => section)
    : [body.trimEnd(), section].filter(Boolean).join("\n\n");
}
