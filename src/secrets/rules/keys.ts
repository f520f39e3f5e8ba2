import { Buffer } from "node:buffer";
import { looksGenerated, namesItselfAStandIn, variety } from "../realism.ts";
import type { Rule } from "./rule.ts";

/** What source code, JSON and YAML put between the lines of a key. */
const LINE_JOINT = String.raw`(?:\\[rn]|[\s"'\x60+,;#>*\\]|//\s|\bb(?=["'])){1,120}?`;
const KEY_HEADER = String.raw`(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\"]{1,100}(?=[\n\\"])`;

const privateKey: Rule = {
  id: "private-key",
  anchors: ["BEGIN "],
  pattern: new RegExp(
    String.raw`(?<=-)BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)? ?-{4,5}(?:${LINE_JOINT}${KEY_HEADER}){0,3}` +
      String.raw`(?:${LINE_JOINT})?(?<material>[A-Za-z\d+/]{40}[A-Za-z\d\s+/="'\x60,;#>*\\]{0,16000})`,
    "y",
  ),
  measure({ groups }) {
    const { material } = groups!;
    // Every key of a type opens alike, so the far end says whether this one is real.
    const letters = material.replace(/\\[rn]|[^A-Za-z\d+/]/g, "");
    const real = letters.length >= 60 && !material.includes("EXAMPLE") &&
      [letters.slice(-60), letters.slice(-180, -120)].some((part) => variety(part) >= 3 && looksGenerated(part));
    return real ? material.length : undefined;
  },
};

/** A PEM key encoded once more, as Kubernetes and CI settings hold them. */
const encodedPrivateKey: Rule = {
  id: "encoded-private-key",
  anchors: ["LS0tLS1CRUdJTi"],
  wordStart: true,
  pattern: /LS0tLS1CRUdJTi[A-Za-z\d+/]{120,}/y,
  measure: ([text]) => atob(text.slice(0, 56)).includes("PRIVATE KEY") ? text.length : undefined,
};

const jwt: Rule = {
  id: "jwt",
  anchors: ["eyJ"],
  wordStart: true,
  pattern: /eyJ[\w-]{10,}(?:\.(?<claims>[\w-]{10,})={0,2}\.(?<signature>[\w-]{20,}))?/y,
  measure({ 0: text, groups }) {
    const { claims, signature } = groups!;
    if (!signature || !looksGenerated(signature)) return undefined;
    // Local stacks such as Supabase's sign the same demo tokens for everyone.
    return /"iss": ?"[\w-]*demo"/.test(Buffer.from(claims, "base64url").toString()) ? undefined : text.length;
  },
};

/** It has no prefix of its own, but travels with its key id: in a CSV row, or as the next argument. */
const awsSecretKey: Rule = {
  id: "aws-secret-key",
  anchors: ["AKIA", "ASIA"],
  wordStart: true,
  pattern: /A[KS]IA[A-Z\d]{16}\b[^]{0,120}?(?<![\w+/])(?<secret>[A-Za-z\d+/]{40})(?![\w+/=])/y,
  measure({ 0: text, groups }) {
    const { secret } = groups!;
    return variety(secret) >= 3 && looksGenerated(secret) && !namesItselfAStandIn(text) ? secret.length : undefined;
  },
};

export const KEY_RULES: readonly Rule[] = [privateKey, encodedPrivateKey, jwt, awsSecretKey];
