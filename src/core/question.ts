/** The client shows ten wrapped rows of a question, and its own heading takes two of them in an 80-column terminal. */
const ROWS = 8;
const WRAPPED_ROW = /.{1,72}(?: +|$)|.{72}/g;

export function fitsQuestionBox(question: string): boolean {
  return question.split("\n").flatMap((line) => line.match(WRAPPED_ROW)).length <= ROWS;
}

/** The client shows a call's arguments whole, so a question that it would cut points there first. */
export function withPointer(question: string): string {
  return question.replace(/$/m, "\nThis box is cut short: the rest is in the arguments above (PageUp).");
}
