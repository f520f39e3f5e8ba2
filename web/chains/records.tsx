import type { FC } from "hono/jsx";
import type { JournalEntry } from "../../src/chain/journal.ts";
import { redact } from "../../src/secrets/redact.ts";
import type { LedgerEntry } from "../../src/store/ledger.ts";
import { Badge, Empty, localTime, Meta, Pager, Prose, Section, When } from "../parts.tsx";

const PAGE_SIZE = 100;
const FOLDED_CHARACTERS = 600;

const Words: FC<{ text: string }> = ({ text }) =>
  text.length > FOLDED_CHARACTERS
    ? (
      <details>
        <summary>{text.slice(0, 100).toWellFormed()}…</summary>
        <blockquote class="lines">{text}</blockquote>
      </details>
    )
    : <blockquote class="lines">{text}</blockquote>;

export const Journal: FC<{ entries: JournalEntry[]; page: number }> = ({ entries, page }) => (
  <Section title="Journal" count={entries.length} aside={<span class="quiet">Word for word, newest first.</span>}>
    <ol class="rows journal">
      {[...entries.entries()].reverse().slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE).map((
        [number, { at, by, what, text }],
      ) => (
        <li id={`entry-${number}`}>
          <time title={localTime(at)}>{localTime(at).slice(5)}</time>
          <div class="body">
            <p>
              <strong>{by}</strong> <Prose text={what} />
            </p>
            {text && <Words text={redact(text)} />}
          </div>
        </li>
      ))}
    </ol>
    <Pager page={page} hasMore={entries.length > page * PAGE_SIZE} />
  </Section>
);

export const Ledger: FC<{ entries: LedgerEntry[] }> = ({ entries }) => (
  <Section title="Ledger" count={entries.length}>
    {entries.length === 0 && (
      <Empty
        title="Nothing was let through without proof"
        text="Each waiver, acceptance, pause and release is entered here, with its reason."
      />
    )}
    <ol class="rows">
      {entries.toReversed().map(({ at, action, subject, reason, channel }) => (
        <li>
          <div class="body">
            <p>
              <Badge tone="warn">{action}</Badge>{" "}
              <strong>
                <Prose text={subject} />
              </strong>
            </p>
            <p class="lines">{reason}</p>
            <Meta of={[`channel: ${channel}`, <When at={at} />]} />
          </div>
        </li>
      ))}
    </ol>
  </Section>
);
