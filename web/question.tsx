import type { Child, FC } from "hono/jsx";
import { REASON_LIMIT } from "../src/chain/decision-actions.ts";
import type { Link } from "../src/daemon/page/waiting/source.ts";
import { Prose } from "./parts.tsx";

interface Props {
  back: Link;
  /** Its gist on the first line. */
  question: string;
  verb: string;
  /** It gives something up. */
  grave?: boolean;
  field: "reason" | "answer";
  /** Names what is being shown, so that the yes applies to nothing else. */
  seen: string;
  reason?: string;
  problem?: string;
  children?: Child;
}

/** One decision, on a page that holds still. The form goes back to the same address. */
export const Question: FC<Props> = ({ back, question, verb, grave, field, seen, reason = "", problem, children }) => {
  const [gist, ...rest] = question.split("\n");
  return (
    <form class="question" method="post">
      <p class="crumb">
        <a href={back.href}>{back.label}</a>
      </p>
      {problem && <p class="notice lines" role="alert">{problem}</p>}
      <h1>
        <Prose text={gist} />
      </h1>
      {/* Word for word: a command in it is about to be approved, backticks and all. */}
      {rest.length > 0 && <p class="card lines">{rest.join("\n")}</p>}
      {children}
      <input type="hidden" name="seen" value={seen} />
      <label for="reason">
        {field === "answer" ? "Your answer" : (
          <>
            Reason <span class="quiet">(optional; it goes on the record)</span>
          </>
        )}
      </label>
      <textarea id="reason" name="reason" rows={3} maxlength={REASON_LIMIT} required={field === "answer"}>
        {reason}
      </textarea>
      <div class="buttons">
        <button type="submit" class={grave ? "grave" : "primary"}>{verb}</button>
        <a class="button" href={back.href}>Cancel</a>
      </div>
    </form>
  );
};
