import { Document, markupOf } from "./layout.tsx";

export const SignedOut = ({ usedLink, minutes }: { usedLink: boolean; minutes: number }): string =>
  markupOf(
    <Document title="Sign in">
      <main class="narrow">
        <img src="/assets/icon.svg" alt="" width="40" height="40" />
        <h1>{usedLink ? "This link no longer works" : "Sign in from your terminal"}</h1>
        <p>
          Run <code>assay open</code> to get in.
        </p>
        <p class="quiet">
          Its link works once, within {minutes} minutes. You then stay signed in until the daemon stops.
        </p>
      </main>
    </Document>,
  );
