import { bullets } from "../../../core/text.ts";

/** Every plan gets these seats. */
const CORE = {
  completeness: "Does the plan deliver its goal? Match each requirement to a step. Look for gaps, unstated " +
    "assumptions, error paths that are left out, and an end that nobody could check.",
  feasibility: "Will it work in this codebase? Check that each file, function, option and dependency that it relies " +
    "on exists and behaves as it assumes, and that it does not rebuild what is there or cut across the layers.",
  testing: "Would the planned tests fail if the work were wrong? Look for requirements without a test, missing edge " +
    "cases, and existing tests that the work would break.",
  sceptic: "Assume that the plan fails, and find out why. Name the one assumption that it rests on most, and check " +
    "it. Is there a much simpler way?",
};

/** These join when the plan's words call for them. */
const SPECIALISTS = {
  security: {
    words:
      /\b(o?auth[nz]?|authenti\w+|authori[sz]\w+|log ?in|passwords?|secrets?|tokens?|permissions?|uploads?|encrypt\w*|payments?|tenants?|webhooks?|endpoints?)\b/gi,
    task: "For each new way in, who may use it, and on whose data? Follow untrusted input, secrets and personal data.",
  },
  data: {
    words: /\b(migrat\w+|schemas?|databases?|\w*sql\w*|columns?|tables?|backfill\w*)\b/gi,
    task:
      "Is stored data safe? Look at the order of migrations, running them twice, constraints, indexes and old rows.",
  },
  rollout: {
    words: /\b(deploy\w*|roll ?(out|back)s?|production|breaking|downtime|feature flags?|releases?)\b/gi,
    task: "What happens when old and new run side by side, or a step is left half done? Can it be taken back?",
  },
  integration: {
    words: /\b(apis?|contracts?|protocols?|payloads?|consumers?|sdks?|queues?|third.party)\b/gi,
    task: "Find every caller and consumer of what changes. Does the plan account for each?",
  },
  performance: {
    words: /\b(performance|latency|throughput|cach\w+|scal(e|ing)|paginat\w+|concurren\w+|hot path)\b/gi,
    task: "What does it cost at the real size of the data? Look for work per item, full scans, races and stale caches.",
  },
  interface: {
    words: /\b(ui|ux|css|[jt]sx|front.?end|screens?|buttons?|dialogs?|forms?|accessib\w+)\b/gi,
    task: "What does a user see while loading, on an error and with no data? Check accessibility, translation and " +
      "the fit with the existing components.",
  },
  sequencing: {
    words: /^ *([7-9]|\d\d)[.)] |\b(phases?|milestones?)\b/gim,
    task: "Can the steps be done in this order, each leaving the project working? What could be dropped or wait?",
  },
};

type Specialist = keyof typeof SPECIALISTS;

export const SPECIALIST_NAMES = Object.keys(SPECIALISTS) as Specialist[];

const UNASKED_SPECIALISTS = 4;

const JUDGE = "You are independent of the author and of the other reviewers. Look for what they missed: steps that " +
  "are each sound but do not add up to the goal. Do not repeat their findings.";

/** Roles with their tasks: the core, those `asked` for, the specialists whose words the plan uses most, and the judge. */
export function aspectsFor(plan: string, asked: readonly Specialist[]): [string, string][] {
  const called = SPECIALIST_NAMES.map((name) => ({ name, hits: plan.match(SPECIALISTS[name].words)?.length ?? 0 }))
    .filter(({ name, hits }) => hits > 0 && !asked.includes(name))
    // Security is never crowded out.
    .sort((one, other) => Number(other.name === "security") - Number(one.name === "security") || other.hits - one.hits);
  const joining = new Set([...asked, ...called.slice(0, UNASKED_SPECIALISTS).map(({ name }) => name)]);
  const specialists = [...joining].map((name): [string, string] => [name, SPECIALISTS[name].task]);
  // Keywords miss another language and other words, so what has no seat falls to the judge.
  const rest = SPECIALIST_NAMES.filter((name) => !joining.has(name)).map((name) =>
    `${name}: ${SPECIALISTS[name].task}`
  );
  const unseated = rest.length > 0 ? `\n\nNo seat has these. Check each that the plan touches:\n${bullets(rest)}` : "";
  return [...Object.entries(CORE), ...specialists, ["judge", JUDGE + unseated]];
}
