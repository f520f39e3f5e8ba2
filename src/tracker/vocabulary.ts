export const PRIORITIES = ["low", "medium", "high", "critical"] as const;
export const STATUSES = ["planned", "in progress", "testing", "released"] as const;
/** Weakest first. */
export const HEALTHS = ["failing", "untested", "stale", "passing"] as const;
export const CLASSES = ["public", "internal", "confidential", "restricted"] as const;
export const DATA_KINDS = ["pii", "financial", "health", "credentials"] as const;
export const JOURNEY_TYPES = ["critical", "happy-path", "edge-case", "error-path", "onboarding"] as const;
export const STRIDE = [
  "spoofing",
  "tampering",
  "repudiation",
  "information-disclosure",
  "denial-of-service",
  "elevation-of-privilege",
] as const;

/** The OWASP Top 10 of 2021. */
export const OWASP = {
  a01: "Broken access control",
  a02: "Cryptographic failures",
  a03: "Injection",
  a04: "Insecure design",
  a05: "Security misconfiguration",
  a06: "Vulnerable and outdated components",
  a07: "Identification and authentication failures",
  a08: "Software and data integrity failures",
  a09: "Security logging and monitoring failures",
  a10: "Server-side request forgery",
} as const;
export const OWASP_IDS = Object.keys(OWASP) as (keyof typeof OWASP)[];
export const OWASP_ANSWERS = ["ok", "open", "n/a"] as const;
