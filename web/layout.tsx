import { raw } from "hono/html";
import type { Child, FC } from "hono/jsx";
import { printable } from "../src/core/text.ts";
import { SECTIONS } from "../src/daemon/page/link.ts";

/** An update keeps what the person has unfolded. Each page has its own address, so the browser keeps the history. */
const HTMX_CONFIG = JSON.stringify({
  history: false,
  includeIndicatorCSS: false,
  morphIgnore: ["data-htmx-powered", "open"],
});

/** Makes an element's request bring the page up to date in place. */
export const UPDATES_MAIN = { "hx-target": "#main", "hx-select": "#main", "hx-swap": "outerMorph" };

/** JSX escapes every text. This also spells out the characters that could reorder or hide what a person reads. */
export const markupOf = (content: Child): string =>
  printable(String(<div>{content}</div>).slice("<div>".length, -"</div>".length));

/** `assets` is the way to that folder. */
export const Document: FC<{ title: string; assets?: string; head?: Child; children: Child }> = (
  { title, assets = "/assets", head, children },
) => (
  <>
    {raw("<!doctype html>")}
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        {head}
        <title>{`${title} · Assay`}</title>
        <link rel="icon" href={`${assets}/icon.svg`} />
        <link rel="stylesheet" href={`${assets}/page.css`} />
      </head>
      <body>{children}</body>
    </html>
  </>
);

export const Masthead: FC<{ links: Record<string, string>; current: string; assets?: string; children?: Child }> = (
  { links, current, assets = "/assets", children },
) => (
  <header class="masthead">
    <a class="skip" href="#main">Skip to the content</a>
    <span class="brand">
      <img src={`${assets}/icon.svg`} alt="" width="22" height="22" />Assay
    </span>
    <nav aria-label="Pages">
      {Object.entries(links).map(([href, label]) => (
        <a href={href} aria-current={href === current ? "page" : undefined}>{label}</a>
      ))}
    </nav>
    {children}
  </header>
);

export const Layout: FC<{ title: string; section: string; main: string; version: string; live: boolean }> = (
  { title, section, main, version, live },
) => (
  <Document
    title={title}
    head={
      <>
        <meta name="htmx-config" content={HTMX_CONFIG} />
        {/* Not deferred: a form that is sent before it has run would lack its key. */}
        <script src="/assets/page.js" />
        <script src="/assets/htmx.js" defer />
      </>
    }
  >
    <Masthead links={SECTIONS} current={section}>
      {live && (
        <span
          id="live"
          hx-get="/"
          hx-trigger="every 1500ms, visibilitychange from:document"
          hx-sync="body:abort"
          {...UPDATES_MAIN}
        >
          Live
        </span>
      )}
    </Masthead>
    <p id="connection" role="status" />
    <main id="main" data-version={version}>{raw(main)}</main>
  </Document>
);
