import type { Child, FC } from "hono/jsx";
import type { Link } from "../src/daemon/page/waiting/source.ts";
import { redact } from "../src/secrets/redact.ts";
import { ago, isoTime } from "../src/trail/text.ts";
import { UPDATES_MAIN } from "./layout.tsx";

export type Tone = "good" | "bad" | "warn" | "busy" | "plain";

export const Badge: FC<{ tone?: Tone; children: Child }> = ({ tone = "plain", children }) => (
  <span class={`badge ${tone}`}>{children}</span>
);

const MARKS = {
  good: "m5.5 10.5 3 3 6-7",
  bad: "m6.5 6.5 7 7m0-7-7 7",
  warn: "M10 5.5v5.5m0 3v.2",
  busy: "M10 5.5V10l3 2",
  plain: "",
};

/** A shape as well as a colour. Words beside it say the same. */
export const Mark: FC<{ tone: Tone }> = ({ tone }) => (
  <svg class={`mark ${tone}`} viewBox="0 0 20 20" aria-hidden="true">
    <circle cx="10" cy="10" r="9" />
    <path d={MARKS[tone]} />
  </svg>
);

/** Anyone's words, as text. A part in backticks is set as code, and that is all the markup there is. */
export const Prose: FC<{ text: string }> = ({ text }) => (
  <>{redact(text).split(/`([^`\n]+)`/).map((part, at) => at % 2 ? <code>{part}</code> : part)}</>
);

export const localTime = (at: number): string =>
  new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace("T", " ");

export const When: FC<{ at: number }> = ({ at }) => <time datetime={isoTime(at)} title={localTime(at)}>{ago(at)}</time>;

export const amount = (value: number): string => String(value).replace(/\B(?=(\d{3})+$)/g, ",");

export const duration = (ms: number): string =>
  ms < 1000 ? `${Number(ms.toPrecision(ms < 10 ? 2 : 3))} ms` : `${(ms / 1000).toFixed(1)} s`;

/** Small facts on one line. Those that are missing leave no gap. */
export const Meta: FC<{ of: Child[] }> = ({ of }) => (
  <p class="meta">{of.filter(Boolean).map((fact) => <span>{fact}</span>)}</p>
);

export const Facts: FC<{ of: Record<string, Child> }> = ({ of }) => (
  <dl class="facts">
    {Object.entries(of).filter(([, value]) => value).map(([name, value]) => (
      <div>
        <dt>{name}</dt>
        <dd>{value}</dd>
      </div>
    ))}
  </dl>
);

export const Section: FC<{ title: string; count?: number; aside?: Child; children: Child }> = (
  { title, count, aside, children },
) => (
  <section id={title.toLowerCase().replaceAll(" ", "-")}>
    <header>
      <h2>{title}{count ? <span class="count">{amount(count)}</span> : ""}</h2>
      {aside}
    </header>
    {children}
  </section>
);

/** Where there is nothing to show, `text` says what to do next. */
export const Empty: FC<{ title: string; text: string }> = ({ title, text }) => (
  <div class="empty">
    <strong>{title}</strong>
    <p>
      <Prose text={text} />
    </p>
  </div>
);

export const Notice: FC<{ text: string }> = ({ text }) => (
  <p class="notice">
    <Prose text={text} />
  </p>
);

export const Outcome: FC<{ title: string; text: string; back?: Link }> = ({ title, text, back }) => (
  <div class="narrow">
    <h1>{title}</h1>
    <p class="lines">
      <Prose text={text} />
    </p>
    <p>
      <a class="button" href={back?.href ?? "/"}>{back?.label ?? "Go to the overview"}</a>
    </p>
  </div>
);

/** `about` tells links with the same label apart, for those who hear the page. */
export const Buttons: FC<{ links: Link[]; about?: string; urgent?: boolean }> = ({ links, about, urgent }) => (
  <div class="buttons">
    {links.map(({ label, href, grave }, at) => (
      <a
        class={urgent && at === 0 && !grave ? "button primary" : "button"}
        href={href}
        aria-label={about && `${label}: ${about}`}
      >
        {label}
      </a>
    ))}
  </div>
);

export const Copyable: FC<{ text: string }> = ({ text }) => (
  <div class="copyable">
    <code>{text}</code>
    <button type="button" data-copy>Copy</button>
  </div>
);

export const Pager: FC<{ page: number; hasMore: boolean }> = ({ page, hasMore }) => (
  <Buttons
    links={[
      ...page > 1 ? [{ label: "Previous page", href: `?page=${page - 1}` }] : [],
      ...hasMore ? [{ label: "Next page", href: `?page=${page + 1}` }] : [],
    ]}
  />
);

/** A form that updates the page as it is filled in. An update leaves the form itself alone. */
export const Filters: FC<{ action: string; children: Child }> = ({ action, children }) => (
  <form
    id="filters"
    class="filters"
    role="search"
    action={action}
    hx-get={action}
    hx-trigger="input delay:120ms, submit"
    hx-sync="body:replace"
    hx-morph-skip
    {...UPDATES_MAIN}
  >
    {children}
  </form>
);

export const Select: FC<{ name: string; label: string; value?: string; options: string[][] }> = (
  { name, label, value = "", options },
) => (
  <select name={name} aria-label={label}>
    {options.map(([option, text = option]) => <option value={option} selected={option === value}>{text}</option>)}
  </select>
);

/** A query for a link, without what is unset. */
export function queryOf(values: Record<string, string | number | undefined>): string {
  return `?${new URLSearchParams(
    Object.entries(values).flatMap(([name, value]) => value ? [[name, String(value)]] : []),
  )}`;
}
