import { someOf } from "../../core/text.ts";
import type { Grants } from "../../store/grants.ts";
import { effectsOf } from "../effects/effects-of.ts";
import type { Guard, GuardContext, ToolCall } from "../guard.ts";
import { loginsRead } from "./logins.ts";
import { mayBrowse, originsOf, playwrightWords } from "./origins.ts";

const GRANT = "origin";
const MAX_ORIGINS_SHOWN = 20;
const SHOWS_COOKIES = /^cookie-(list|get)$|_(cookie_(list|get)|get_?cookies)$/i;

const isAllowed = (origin: string, session: string, grants: GuardContext["grants"]): boolean =>
  grants.has(GRANT, `${session} ${origin}`);

/** While a chain is open, a person decides where a browser goes. Saved logins are never readable. It has no switch. */
export const browserGuard: Guard = {
  name: "browser",
  check(call, effects, { chainOpen, sessionId, grants }) {
    const logins = loginsRead(effects);
    if (logins) {
      const reason = `${logins} holds saved browser logins, which would let its reader act as the user. ` +
        "Sign in with a test account, or let Playwright load its storage state without showing it.";
      return { verdict: "deny", reason };
    }
    if (!chainOpen || !mayBrowse(call)) return undefined;
    const fresh = originsOf(call, effects).filter((origin) => !isAllowed(origin, sessionId, grants));
    if (fresh.length > 0) {
      const reason =
        `Let this session's browser open ${someOf(fresh, MAX_ORIGINS_SHOWN)}? It can read, click and submit there, ` +
        "signed in as whoever the browser is. A yes holds for the rest of the session.";
      return { verdict: "ask", reason };
    }
    const verbs = [call.tool, ...effects.invocations.map((invocation) => playwrightWords(invocation)?.[0] ?? "")];
    if (!verbs.some((verb) => SHOWS_COOKIES.test(verb))) return undefined;
    return {
      verdict: "ask",
      reason: "This shows the browser's cookies to the model. Say no if it holds a real login.",
    };
  },
};

/** A call that has run was approved, and so are its origins. One that hid behind a variable may differ next time. */
export async function rememberOrigins(call: ToolCall, context: GuardContext, grants: Grants): Promise<void> {
  if (!context.chainOpen) return;
  for (const origin of originsOf(call, effectsOf(call, context)).slice(0, MAX_ORIGINS_SHOWN)) {
    if (!/[$`]/.test(origin)) await grants.add(GRANT, `${context.sessionId} ${origin}`);
  }
}
