import type { FC } from "hono/jsx";
import type { Receipt } from "../../src/chain/receipt/format.ts";
import { describeOutcome } from "../../src/chain/receipt/markdown.ts";
import { nameOf } from "../chains/checklist.tsx";
import { FindingCard } from "../chains/findings.tsx";
import { Progress, StateBadge } from "../chains/state.tsx";
import { duration, Empty, Mark, Meta, Prose, Section } from "../parts.tsx";

const TONES = { met: "good", waived: "warn", unmet: "bad" } as const;

const obligationsOf = (
  { criteria, obligations }: Receipt,
) => [...criteria.flatMap(({ evidence }) => evidence), ...obligations];

/** `top` is the way from the page to the top of the site. */
export const ReceiptRows: FC<{ receipts: Receipt[]; top: string }> = ({ receipts, top }) => (
  <ul class="rows">
    {receipts.map((receipt) => (
      <li>
        <div class="body">
          <a class="title" href={`${top}receipts/${receipt.tree}.html`}>{receipt.plan.title}</a>
          <Meta of={[receipt.concludedAt?.slice(0, 10), receipt.plan.feature, `tree ${receipt.tree.slice(0, 8)}`]} />
        </div>
        <div class="standing">
          <Progress obligations={obligationsOf(receipt)} />
          <StateBadge state={receipt.state} />
        </div>
      </li>
    ))}
  </ul>
);

export const ReceiptList: FC<{ receipts: Receipt[] }> = ({ receipts }) => (
  <>
    <h1>Receipts</h1>
    <p class="lede">What was run and reviewed for each change, as its author's Assay recorded it.</p>
    <Section title="Latest first" count={receipts.length}>
      {receipts.length > 0
        ? <ReceiptRows receipts={receipts} top="" />
        : <Empty title="No receipts yet" text="Each proven change leaves one. `assay receipt --push` shares them." />}
    </Section>
  </>
);

export const ReceiptPage: FC<{ receipt: Receipt }> = ({ receipt }) => {
  const { plan, state, tree, commands, findings, testChanges, waivers, sensitive } = receipt;
  const remarks = [
    ...waivers.map(({ target, reason }) => `Waived \`${target}\`: ${reason}`),
    ...testChanges.map(({ path, detail, accepted }) =>
      `${accepted ? "Accepted" : "Not accepted"} in \`${path}\`: ${detail}`
    ),
    ...sensitive.map((path) => `Sensitive: \`${path}\``),
  ];
  return (
    <>
      <p class="crumb">
        <a href="../receipts.html">Receipts</a>
      </p>
      <h1>
        {plan.title} <StateBadge state={state} />
      </h1>
      <Meta
        of={[
          receipt.concludedAt?.slice(0, 10),
          plan.flow,
          `tree ${tree.slice(0, 12)}`,
          <>
            <code>assay verify</code> checks it
          </>,
        ]}
      />
      <div class="split">
        <Section title="Obligations">
          <ul class="rows checklist">
            {obligationsOf(receipt).map(({ id, status, detail }) => (
              <li>
                <Mark tone={TONES[status]} />
                <div class="body">
                  <p>
                    <strong>{nameOf(id, receipt)}</strong> <span class={`word ${TONES[status]}`}>{status}</span>
                  </p>
                  <p class="quiet">
                    <Prose text={detail} />
                  </p>
                </div>
              </li>
            ))}
          </ul>
        </Section>
        <div>
          <Section title="Commands">
            {commands.length === 0 && <Empty title="No commands" text="The approved plan had none." />}
            <ul class="rows">
              {commands.map((run) => (
                <li>
                  <div class="body">
                    <code class="title">{run.command}</code>
                    <Meta of={[describeOutcome(run), duration(run.durationMs), run.flaky && "flaky"]} />
                  </div>
                </li>
              ))}
            </ul>
          </Section>
          {remarks.length > 0 && (
            <Section title="Worth a look">
              <ul class="rows">
                {remarks.map((text) => (
                  <li>
                    <p class="body">
                      <span>
                        <Prose text={text} />
                      </span>
                    </p>
                  </li>
                ))}
              </ul>
            </Section>
          )}
        </div>
      </div>
      {findings.length > 0 && (
        <Section title="Findings" count={findings.length}>
          <ul class="stack">
            {findings.map((finding) => (
              <FindingCard
                finding={{ ...finding, grade: finding.fate === "unsupported" ? "unsupported" : "verified" }}
              />
            ))}
          </ul>
        </Section>
      )}
    </>
  );
};
