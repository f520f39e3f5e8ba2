/** Where a credential stands in a text. */
export interface Finding {
  readonly rule: string;
  readonly start: number;
  readonly end: number;
}

export interface Rule {
  readonly id: string;
  /** The rule is tried only where the text holds one of these, which is what keeps a scan fast. */
  readonly anchors: readonly string[];
  /** The anchor must begin a word. */
  readonly wordStart?: boolean;
  /** Sticky, and matched at the anchor. The match ends where the credential does. It fails within a short stretch. */
  readonly pattern: RegExp;
  /** How many characters before the end of the match the credential starts; undefined if it is not a real one. */
  measure(match: RegExpExecArray): number | undefined;
}
