import type { Child } from "hono/jsx";
import type { Receipt } from "../../src/chain/receipt/format.ts";
import type { Board } from "../../src/tracker/board.ts";
import { ASSETS } from "../assets.ts";
import { BoardPage } from "../features/board.tsx";
import { FeaturePage } from "../features/feature.tsx";
import { Document, markupOf, Masthead } from "../layout.tsx";
import { Section } from "../parts.tsx";
import { ReceiptList, ReceiptPage, ReceiptRows } from "./receipts.tsx";

/** A host of static files sends no policy of ours, so each page carries its own. */
const POLICY = "default-src 'none'; style-src 'self' file:; img-src 'self' file:; base-uri 'none'; form-action 'none'";

export interface Site {
  project: string;
  board: Board;
  /** Latest first. */
  receipts: Receipt[];
  /** Says what it was made from, and when. */
  edition: string;
}

const linksFrom = (top: string) => ({
  board: `${top}index.html`,
  subject: (key: string) => `${top}features/${key}.html`,
});

/** Each file's path and text. Links are relative, so the site works in any folder. */
export function* siteFiles({ project, board, receipts, edition }: Site): Generator<[string, string]> {
  function page(path: string, title: string, content: Child): [string, string] {
    const top = path.includes("/") ? "../" : "", features = `${top}index.html`, list = `${top}receipts.html`;
    return [
      path,
      markupOf(
        <Document
          title={title}
          assets={`${top}assets`}
          head={<meta http-equiv="Content-Security-Policy" content={POLICY} />}
        >
          <Masthead
            links={{ [features]: "Features", [list]: "Receipts" }}
            current={path.startsWith("receipts") ? list : features}
            assets={`${top}assets`}
          />
          <main id="main">
            {content}
            <p class="edition">{edition}</p>
          </main>
        </Document>,
      ),
    ];
  }

  for (const name of ["page.css", "icon.svg"] as const) yield [`assets/${name}`, ASSETS[name].text];
  yield page(
    "index.html",
    board.product.name ?? project,
    <BoardPage board={board} project={project} links={linksFrom("")} whole />,
  );
  yield page("receipts.html", "Receipts", <ReceiptList receipts={receipts} />);
  const byFeature = Map.groupBy(receipts, ({ plan }) => plan.feature);
  for (const feature of board.features) {
    const own = byFeature.get(feature.key);
    yield page(
      `features/${feature.key}.html`,
      feature.title,
      <FeaturePage board={board} feature={feature} links={linksFrom("../")}>
        {own && (
          <Section title="Receipts" count={own.length}>
            <ReceiptRows receipts={own} top="../" />
          </Section>
        )}
      </FeaturePage>,
    );
  }
  for (const receipt of receipts) {
    yield page(`receipts/${receipt.tree}.html`, receipt.plan.title, <ReceiptPage receipt={receipt} />);
  }
}
