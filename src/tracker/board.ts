// What the tracker knows, as plain data: the command line, the page and the skills all show this.
import type { Problem } from "./definitions.ts";
import type { Feature, Journey, Owasp, Product, Threat } from "./schema.ts";
import type { HEALTHS, STATUSES } from "./vocabulary.ts";

export type Status = (typeof STATUSES)[number];
export type Health = (typeof HEALTHS)[number];

export interface CheckItem {
  id: "proof" | "acceptance" | "docs" | "security" | "journey" | "definition";
  /** A feature's or a journey's key, or a file. */
  subject: string;
  met: boolean;
  /** The evidence, or what is missing and how to supply it. */
  detail: string;
}

/** One clean commit made for a goal. */
export interface Version {
  /** The feature's key, or the id of a goal that has no feature. */
  subject: string;
  number: number;
  /** The commit's tree without the definitions: what tells one version from another. */
  content: string;
  commit: string;
  at: string;
  goal: { id: string; title: string; criteria: string[] };
  changed: string[];
  accepted?: { by: string; at: string };
}

export interface SecurityReview {
  verdict: "approved" | "rejected";
  reviewer: "seat" | "person";
  by: string;
  at: string;
  /** It is about the feature as it is now. */
  current: boolean;
  findings: string[];
  threats: Threat[];
  owasp: Owasp;
}

export interface FeatureState extends Feature {
  status: Status;
  /** The newest release tag, if it holds the feature as it is now. */
  releasedIn?: string;
  health: Health;
  /** The suite's counts at the latest proof. */
  testCounts?: { passed: number; failed: number; skipped: number };
  /** Its own criteria and those of its revisions; without any, those of its latest proof. */
  allCriteria: { text: string; proven: boolean }[];
  /** The linked files that exist, with those from proven chains. */
  files: { sources: string[]; tests: string[]; docs: string[] };
  staleDocs: string[];
  children: string[];
  /** The open chain that works on it, on this machine. */
  chain?: string;
  needsSecurityReview: boolean;
  securityReview?: SecurityReview;
  /** Oldest first. */
  versions: Version[];
  /** The commit to accept it at. Absent while its files have uncommitted changes. */
  commit?: string;
  accepted: boolean;
  /** Its own items. `releaseChecklist` adds its children and its journeys. */
  checklist: CheckItem[];
}

export interface JourneyState extends Omit<Journey, "steps"> {
  steps: (Journey["steps"][number] & { health: Health })[];
  health: Health;
  /** The key of the feature that gives it that health, unless all pass. */
  weakest?: string;
}

export interface Board {
  product: Product;
  features: FeatureState[];
  journeys: JourneyState[];
  /** The versions of goals that have no feature. */
  goalVersions: Version[];
  /** The latest version of each feature or goal, where nobody has accepted it. */
  waiting: Version[];
  problems: Problem[];
}
