export const CODE_MINUTES = 5;

/** Where `assay open` was run. */
export interface Origin {
  cwd: string;
  /** Only what says where Claude Code keeps its sessions. */
  env: Record<string, string>;
}

/** A browser that has signed in. It is known only to this daemon, so nothing that leaks outlives the port. */
export interface Visitor extends Origin {
  cookie: string;
  /**
   * A browser sends its cookies to every port of a host. So a decision also takes this key, which the browser keeps
   * in storage that belongs to this port alone.
   */
  key: string;
}

const codes = new Map<string, Origin>();
const visitors = new Map<string, Visitor>();

const secret = (): string => crypto.getRandomValues(new Uint8Array(24)).toHex();

export function issueCode(origin: Origin): string {
  const code = secret();
  codes.set(code, origin);
  setTimeout(() => codes.delete(code), CODE_MINUTES * 60_000);
  return code;
}

/** Each code works once. */
export function redeemCode(code: string): Visitor | undefined {
  const origin = codes.get(code);
  if (!origin) return undefined;
  codes.delete(code);
  const visitor = { ...origin, cookie: secret(), key: secret() };
  visitors.set(visitor.cookie, visitor);
  return visitor;
}

export const visitorWith = (cookie = ""): Visitor | undefined => visitors.get(cookie);
