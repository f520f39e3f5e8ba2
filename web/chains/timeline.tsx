import type { Child, FC } from "hono/jsx";
import type { Attempt } from "../../src/chain/attendance.ts";
import type { Chain } from "../../src/chain/chain.ts";
import type { Fact } from "../../src/chain/facts.ts";
import type { Outcome } from "../../src/chain/flows/team/outcome.ts";
import type { Round } from "../../src/chain/review/facts.ts";
import { count } from "../../src/core/text.ts";
import { Badge, Section, type Tone, When } from "../parts.tsx";

const SHOWN_EVENTS = 30;

interface Event {
  tone: Tone;
  what: string;
  more?: Child;
}

function attendance(attempts: Attempt[]): [Tone, string] {
  if (attempts.some(({ sealed }) => sealed)) return ["good", "reported"];
  return attempts.some(({ finished }) => !finished) ? ["busy", "at work"] : ["plain", "open"];
}

function roundEvent({ review }: Chain, round: Round): Event | undefined {
  const number = review.rounds.indexOf(round) + 1, done = review.isComplete(round);
  if (!number) return undefined;
  const found = review.findings.filter((finding) => finding.round === number && finding.fate !== "unsupported");
  const ruled = new Set(round.seats.flatMap(({ rulesOn }) => rulesOn));
  const seats = round.seats.map((seat) => {
    const [tone, word] = attendance(review.spawns.filter((spawn) => spawn.seat === seat));
    return <Badge tone={tone}>{seat.name}{tone !== "good" && `: ${word}`}</Badge>;
  });
  return {
    tone: !done ? "busy" : found.some(({ severity }) => severity === "critical") ? "bad" : "good",
    what: `Round ${number}${done ? `: ${found.length > 0 ? count(found.length, "finding") : "no new finding"}` : ""}`,
    more: (
      <>
        <p class="badges">{seats}</p>
        {ruled.size > 0 && <p class="quiet">Rules on {[...ruled].join(", ")}</p>}
      </>
    ),
  };
}

function eventOf(chain: Chain, fact: Fact): Event | undefined {
  switch (fact.type) {
    case "started":
      return { tone: "plain", what: `Started ${fact.plan.flow}` };
    case "approved":
      return { tone: "plain", what: "You approved the plan" };
    case "round":
      return roundEvent(chain, fact.round);
    case "assigned": {
      const [tone, word] = attendance(chain.crew.spawns.filter(({ id }) => id === fact.spawn));
      // A team's seat says how it went. That it reported is then no good news in itself.
      const status = tone === "good" && chain.crew.work<Partial<Outcome>>(fact.seat.key)?.result?.status;
      if (status === "failure") return { tone: "bad", what: `${fact.seat.name}: reported a failure` };
      if (status === "blocked") return { tone: "warn", what: `${fact.seat.name}: asked a question` };
      return { tone, what: `${fact.seat.name}: ${tone === "plain" ? "left without a report" : word}` };
    }
    case "decided": {
      const { decision, channel, reason } = fact, target = "target" in decision ? ` ${decision.target}` : "";
      return {
        tone: "warn",
        what: `${channel === "daemon" ? "Assay" : "You"} decided: ${decision.action}${target}`,
        more: <p class="quiet">{reason}</p>,
      };
    }
    case "concluded":
      if (chain.opened.aside) return undefined;
      return {
        tone: fact.state === "proven" ? "good" : "warn",
        what: `Tree ${fact.tree.slice(0, 8)} is ${fact.state}`,
      };
    case "ended":
      return { tone: fact.how === "out-of-rounds" ? "bad" : "plain", what: `Ended: ${fact.how.replaceAll("-", " ")}` };
  }
}

export const Timeline: FC<{ chain: Chain }> = ({ chain }) => {
  const events = chain.history.flatMap((fact) => {
    const event = eventOf(chain, fact);
    return event ? [{ ...event, at: fact.at }] : [];
  });
  return (
    <Section title="Timeline">
      {events.length > SHOWN_EVENTS && (
        <p class="footnote">The journal has the {events.length - SHOWN_EVENTS} earlier events.</p>
      )}
      <ol class="timeline">
        {events.slice(-SHOWN_EVENTS).map(({ tone, what, more, at }) => (
          <li class={tone}>
            <p>
              <strong>{what}</strong> <When at={at} />
            </p>
            {more}
          </li>
        ))}
      </ol>
    </Section>
  );
};
