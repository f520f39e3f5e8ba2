import type { Address } from "./address.ts";

export function post({ port, token }: Address, path: string, body: string, signal?: AbortSignal): Promise<Response> {
  // Naming the transport keeps HTTP_PROXY out of the way.
  const client = Deno.createHttpClient({ proxy: { transport: "tcp", hostname: "127.0.0.1", port } });
  const headers = { authorization: `Bearer ${token}` };
  return fetch(`http://127.0.0.1:${port}${path}`, { method: "POST", body, headers, signal, client });
}
