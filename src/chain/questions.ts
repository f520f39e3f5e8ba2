const CLAIMS_DONE =
  /(?<!\b(?:not|is it|be|before|until|once|when) )\b(done|complete[d]?|finished|implemented|tests (all |now )?pass)\b/i;
const COURTESY = /\banything else\b|\bany (other|further|more) questions|\bhow (else )?can i help/i;

/** After a claim that the work is done, these offer a next step or fish for thanks. Nothing waits for the answer. */
const SIGN_OFF = new RegExp(
  "\\banything\\b|\\bready (to|for)\\b|\\b(sounds?|looks?) (good|ok|right)|\\bmakes? sense\\W*$|\\bthoughts\\b|" +
    "\\b(me|i) (to )?(also|commit|push|open|run|continue|proceed|go ahead|create (a|the) (pr|pull))\\b",
  "i",
);

const REQUEST = /\bplease (paste|provide|send|share|confirm|choose|tell)\b|\bi need .{0,80}\b(from you|to continue)\b/i;
const LIST_ITEM = /^([-*•|]|\(?\w[.)]) /;
const QUESTION_END = /[?？؟][*_)"]*$/;

/** Whether a reply ends by asking the person something that the work is waiting for. */
export function asksQuestion(message: string): boolean {
  const ending = message.slice(-3000).replace(/```[^]*?```/g, "");
  // The choices may follow a question, and a few lines that weigh them.
  const lines = ending.split("\n").map((line) => line.trim())
    .filter((line) => line && (!LIST_ITEM.test(line) || QUESTION_END.test(line))).slice(-4);
  const sentences = lines.flatMap((line, index) => {
    const parts = line.split(/(?<=[.!?？][*_)"]*)\s+/);
    return index === lines.length - 1 ? parts : parts.slice(-1);
  });
  const done = CLAIMS_DONE.test(ending);
  return sentences.some((sentence) =>
    QUESTION_END.test(sentence)
      ? !COURTESY.test(sentence) && !(done && SIGN_OFF.test(sentence))
      : !done && REQUEST.test(sentence)
  );
}
