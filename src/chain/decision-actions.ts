/** What a person can decide about a chain. Apart from the schema, so that the command line need not load zod. */
export const DECISION_ACTIONS = {
  "waive": "let an unmet obligation or a standing finding pass",
  "accept": "accept the listed changes to the tests",
  "confirm": "confirm what only a person can, or answer a question with --reason",
  "approve": "let a finding's reproduction run",
  "extend": "grant more review rounds",
  "pause": "hold no turn until the work goes on",
  "abandon": "end the chain without proof",
  "take-over": "move the chain to this branch, for the next session that works on it",
  "tdd-on": "switch strict TDD on for this chain",
  "tdd-off": "switch strict TDD off for this chain",
} as const;

/** A reason is also how a person answers a question, perhaps with a pasted log. */
export const REASON_LIMIT = 10_000;
