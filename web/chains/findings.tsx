import type { FC } from "hono/jsx";
import type { Grade, Severity } from "../../src/chain/review/facts.ts";
import { type Finding, placeOf } from "../../src/chain/review/findings.ts";
import { choice, isDecidable } from "../../src/daemon/page/chains/choices.ts";
import type { ShownFinding } from "../../src/daemon/page/chains/sources.ts";
import type { ChainSummary } from "../../src/daemon/page/chains/summary.ts";
import type { Link } from "../../src/daemon/page/waiting/source.ts";
import { redact } from "../../src/secrets/redact.ts";
import { Badge, Buttons, Empty, Facts, Meta, Prose, Section, type Tone } from "../parts.tsx";

const SEVERITIES: Record<Severity, Tone> = { critical: "bad", important: "warn", suggestion: "plain" };
const FATES: Record<Finding["fate"], Tone> = {
  standing: "busy",
  fixed: "good",
  dismissed: "plain",
  waived: "warn",
  unsupported: "plain",
};
const GRADES: Record<Grade, string> = {
  verified: "quote verified",
  moved: "quote verified, at another line",
  unsupported: "quote not in the code",
};

const Source: FC<ShownFinding> = ({ finding, excerpt }) => (
  <figure class="source">
    <figcaption>
      <code>{finding.foundIn === "criteria" ? "a criterion of the plan" : placeOf(finding)}</code>
      <span>{GRADES[finding.grade]}</span>
    </figcaption>
    <div class="code">
      {excerpt?.map(({ number, before, quoted, after }) => (
        <div data-line={number} class={quoted ? "cited" : undefined}>
          <span>{before}{quoted && <mark>{quoted}</mark>}{after}</span>
        </div>
      )) ?? (
        <div>
          <span>{redact(finding.quote)}</span>
        </div>
      )}
    </div>
  </figure>
);

export const FindingCard: FC<ShownFinding & { choices?: Link[] }> = ({ finding, excerpt, choices = [] }) => {
  const { id, severity, fate, claim, seats, round, otherClaims = [], reproduction, dispute, ruling } = finding;
  return (
    <li id={id && `finding-${id}`} class="finding card">
      <div class="body">
        <p class="badges">
          {id && <strong>{id}</strong>}
          <Badge tone={SEVERITIES[severity]}>{severity}</Badge>
          {fate && <Badge tone={FATES[fate]}>{fate}</Badge>}
        </p>
        {[claim, ...otherClaims].map((text) => (
          <p class="lines">
            <Prose text={text} />
          </p>
        ))}
        <Meta of={[`found by ${seats.join(", ")}`, round && `round ${round}`]} />
        <Facts
          of={{
            Reproduce: reproduction && <code>{redact(reproduction)}</code>,
            Dispute: dispute && <Prose text={dispute.argument} />,
            Ruling: ruling !== fate && ruling,
          }}
        />
        <Buttons links={choices} about={id} />
      </div>
      <Source finding={finding} excerpt={excerpt} />
    </li>
  );
};

function choicesAbout({ finding: { id, fate } }: ShownFinding, { chain, parked }: ChainSummary): Link[] {
  return id && fate === "standing" && isDecidable(chain) && !parked
    ? [choice(chain, "Waive", "waive", { target: id })]
    : [];
}

const weightOf = ({ finding: { fate = "standing", severity } }: ShownFinding): number =>
  Object.keys(FATES).indexOf(fate) * 10 + Object.keys(SEVERITIES).indexOf(severity);

export const Findings: FC<{ summary: ChainSummary; findings: ShownFinding[] }> = ({ summary, findings }) => (
  <Section title="Findings" count={findings.length}>
    {findings.length === 0
      ? <Empty title="No findings" text="What a reviewer reports appears here, beside the source that it quotes." />
      : (
        <ul class="stack">
          {findings.toSorted((a, b) => weightOf(a) - weightOf(b)).map((shown) => (
            <FindingCard {...shown} choices={choicesAbout(shown, summary)} />
          ))}
        </ul>
      )}
  </Section>
);
