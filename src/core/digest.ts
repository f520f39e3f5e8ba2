/** SHA-256, in hex. */
export function digest(text: string | Uint8Array): string {
  // An import would be hoisted in the bundle, and cost every command 5 ms.
  return process.getBuiltinModule("node:crypto").createHash("sha256").update(text).digest("hex");
}
