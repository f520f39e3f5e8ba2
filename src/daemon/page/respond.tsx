import type { Context } from "hono";
import type { Child } from "hono/jsx";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { Layout, markupOf } from "../../../web/layout.tsx";
import { digest } from "../../core/digest.ts";
import { sectionOf } from "./link.ts";

/** An open page asks again every so often, and names in this header the version that it shows. */
export const POLL_HEADER = "assay-shown";

interface Options {
  /** It must stay as the person found it, as a question must. */
  still?: boolean;
  status?: ContentfulStatusCode;
}

/** Answers with a whole page, or with nothing if the browser shows just this already. */
export function respond(c: Context, title: string, content: Child, { still, status = 200 }: Options = {}): Response {
  const main = markupOf(content), version = digest(main).slice(0, 16);
  if (c.req.header(POLL_HEADER) === version) return c.body(null, 204);
  return c.html(
    markupOf(<Layout title={title} section={sectionOf(c.req.path)} main={main} version={version} live={!still} />),
    status,
  );
}
