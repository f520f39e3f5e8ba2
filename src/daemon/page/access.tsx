import type { MiddlewareHandler } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { secureHeaders } from "hono/secure-headers";
import { SignedOut } from "../../../web/signed-out.tsx";
import { digest } from "../../core/digest.ts";
import type { Services } from "../services.ts";
import { POLL_HEADER } from "./respond.tsx";
import { CODE_MINUTES, redeemCode, visitorWith } from "./sign-in.ts";
import type { PageEnv } from "./visit.ts";

const SELF = ["'self'"], NONE = ["'none'"];

export const strictHeaders: MiddlewareHandler = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    imgSrc: SELF,
    connectSrc: SELF,
    formAction: SELF,
    baseUri: NONE,
    frameAncestors: NONE,
  },
  // With no referrer at all, a browser sends forms with the origin "null".
  referrerPolicy: "same-origin",
  strictTransportSecurity: false,
  xFrameOptions: "DENY",
});

/** Refuses a name that was pointed at this machine, and whatever another site or another port asks for. */
export function ownOriginOnly(port: number): MiddlewareHandler {
  return async (c, next) => {
    const { host = "", origin, "sec-fetch-site": site = "none", "sec-fetch-dest": destination } = c.req.header();
    const reads = c.req.method === "GET" || c.req.method === "HEAD";
    const isOwn = [`127.0.0.1:${port}`, `localhost:${port}`].includes(host) &&
      (origin === undefined || origin === `http://${host}`) &&
      (site === "none" || site === "same-origin" || reads && destination === "document");
    return isOwn ? await next() : c.text("Assay answers only its own page. Run `assay open`.", 403);
  };
}

/** Trades a code for a cookie, and lets through only those who have one. */
export function signedInOnly(services: Services): MiddlewareHandler<PageEnv> {
  // Named for the state folder, so that the next daemon's cookie replaces this one.
  const cookie = `assay-${digest(services.home).slice(0, 8)}`;
  return async (c, next) => {
    c.header("cache-control", "no-store");
    const url = new URL(c.req.url), code = c.req.method === "GET" ? url.searchParams.get("code") : null;
    const newcomer = code ? redeemCode(code) : undefined, visitor = newcomer ?? visitorWith(getCookie(c, cookie));
    if (!visitor) return c.html(SignedOut({ usedLink: code !== null, minutes: CODE_MINUTES }), 401);
    if (code !== null) {
      url.searchParams.delete("code");
      setCookie(c, cookie, visitor.cookie, { httpOnly: true, sameSite: "Strict" });
      // A fragment is sent to no server. The page's script moves the key from there into storage.
      const path = url.pathname.replace(/^\/+/, "/");
      return c.redirect(`${path}${url.search}${newcomer ? `#key=${newcomer.key}` : ""}`, 303);
    }
    if (c.req.method === "POST" && (await c.req.parseBody()).key !== visitor.key) {
      return c.text(
        "This browser may look, but not decide. Run `assay open` and try again, with scripts allowed.",
        403,
      );
    }
    c.set("visit", { services, cwd: visitor.cwd, env: visitor.env, polling: c.req.header(POLL_HEADER) !== undefined });
    await next();
  };
}
