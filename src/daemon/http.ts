import { assayHome } from "../core/paths.ts";
import type { Address } from "./address.ts";
import { CALLER_KEY_HEADER, readCallerKey } from "./caller-key.ts";

const clients: Record<number, Deno.HttpClient> = {};

export function post({ port, token }: Address, path: string, body: string, signal?: AbortSignal): Promise<Response> {
  // Naming the transport keeps HTTP_PROXY out of the way. No idle connection is kept: its daemon may be gone by then.
  const proxy = { transport: "tcp", hostname: "127.0.0.1", port } as const;
  const client = clients[port] ??= Deno.createHttpClient({ proxy, poolMaxIdlePerHost: 0 });
  const headers = new Headers({ authorization: `Bearer ${token}` });
  if (path.startsWith("/operations/")) headers.set(CALLER_KEY_HEADER, readCallerKey(assayHome()));
  return fetch(`http://127.0.0.1:${port}${path}`, { method: "POST", body, headers, signal, client });
}
