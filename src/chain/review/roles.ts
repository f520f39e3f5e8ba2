const CORRECTNESS = "Does the change do what each criterion says, for every input that can reach it? Trace each " +
  "criterion from a real caller to its outcome. Look at edge cases, error paths, concurrency, and callers that the " +
  "change breaks.";

const TESTS = "Would the tests fail if the code were wrong? Look for tests that assert nothing, mocks or fixtures " +
  "that stand in for the code under test, special cases that exist only to pass a test, and criteria without a test.";

const DESIGN = "Does the change fit the code around it? Look for logic that exists already, needless complexity, " +
  "leaks between layers, and edits that the plan does not call for.";

const SECURITY = "Follow untrusted input to where it is used. Look for injection, missing authorisation, leaked " +
  "secrets, unsafe paths or deserialisation, weak cryptography, and data that can be lost.";

/** What each built-in seat is asked to look for. */
export const ROLES: Readonly<Record<string, string>> = {
  correctness: CORRECTNESS,
  design: `${DESIGN}\n\n${TESTS}`,
  security: SECURITY,
  tests: TESTS,
  conventions: "Read the project's own guidance and the neighbouring files. Does the change follow their naming, " +
    "structure and error handling? Are the docs that it makes untrue updated?",
  general: `You are the only reviewer before the judge.\n\n${[CORRECTNESS, TESTS, DESIGN, SECURITY].join("\n\n")}`,
  fixes: "The rest of the change has been reviewed. Review only the diff below, which is all that changed since: " +
    "is it correct, and does it break anything around it? Raise nothing new about code that it does not touch.",
  judge: "You are independent of the author and of the other reviewers. Look for what they missed: a criterion " +
    "that is not really met, parts that are each right but do not work together, new code that nothing calls. " +
    "Do not repeat their findings.",
};
