// The items of one feature's checklist. Each is a pure function of the scene.
import { count, oneLine, someOf } from "../core/text.ts";
import type { CheckItem, FeatureState, Health, SecurityReview } from "./board.ts";
import { plainText } from "./keys.ts";
import type { Links } from "./links.ts";
import { ofType, type TrackerRecord } from "./records.ts";
import { changesSince, profileOf, type Scene, termsOf } from "./scene.ts";
import { criteriaOf, type Feature, needsSecurityReview } from "./schema.ts";

export interface Subject {
  feature: Feature;
  records: readonly TrackerRecord[];
  links: Links;
  scene: Scene;
}

export type Finding = Pick<CheckItem, "met" | "detail">;

const met = (detail: string): Finding => ({ met: true, detail });
const unmet = (detail: string): Finding => ({ met: false, detail });
const day = (at: string): string => at.slice(0, 10);
const few = (paths: readonly string[]): string => someOf(paths, 3);

export function proofOf(
  { feature, records, links, scene }: Subject,
): Finding & Pick<FeatureState, "health" | "testCounts" | "allCriteria"> {
  const proofs = ofType(records, "proof"), again = `Run /assay:implement ${feature.key}`;
  const changes = (proof: (typeof proofs)[number]) => changesSince(proof, links.code, feature, scene);
  const fitting = proofs.filter((proof) => changes(proof).length === 0), current = fitting.at(-1);
  const latest = current ?? proofs.at(-1),
    isWhole = (proof: (typeof proofs)[number]) => proof.receipt && proof.state === "proven";
  const counted = fitting.filter(({ state }) => state === "proven"), own = criteriaOf(feature);
  const shown = new Set(counted.flatMap(({ criteria, inherited = [] }) => [...criteria, ...inherited].map(plainText)));
  const wanted = own.length > 0 ? own : (fitting.findLast(isWhole) ?? proofs.findLast(isWhole))?.criteria ?? [];
  const allCriteria = wanted.map((text) => ({ text, proven: shown.has(plainText(text)) }));
  const open = allCriteria.filter(({ proven }) => !proven).map(({ text }) => `"${oneLine(text, 60)}"`);
  const nowhere = [...feature.sources, ...feature.tests].filter((link) => scene.now.expand(link).length === 0);
  const judge = (): [Health, Finding] => {
    if (!latest) return ["untested", unmet(`no chain has proven it. ${again}`)];
    if (!current) return ["stale", unmet(`${few(changes(latest))} changed after its proof. ${again}`)];
    if (current.state === "failed") return ["failing", unmet(`${few(current.failing)} failed on this version`)];
    if (current.state === "waived") {
      const health = current.failing.length > 0 ? "failing" : "untested";
      return [health, unmet(`chain ${current.chain} rests on waivers, and is no proof. ${again}`)];
    }
    if (current.revision < feature.revisions.length) {
      return ["stale", unmet(`it was revised after its proof. ${again}`)];
    }
    if (open.length > 0) return ["stale", unmet(`no chain has proven ${few(open)}. ${again}`)];
    if (nowhere.length > 0) return ["stale", unmet(`no file matches ${few(nowhere)}. Correct ${feature.file}`)];
    const how = current.receipt ? "proven" : "checked again, without a review,";
    return ["passing", met(`${how} by chain ${current.chain} on ${day(current.at)}`)];
  };
  const [health, finding] = judge(), failsHere = !finding.met && scene.activity.get(feature.key)?.failing;
  return { ...finding, health: failsHere ? "failing" : health, testCounts: latest?.tests, allCriteria };
}

export function acceptanceOf({ feature, records, links, scene }: Subject, committed: boolean): Finding {
  const given = ofType(records, "acceptance"), terms = given.length > 0 && termsOf(feature);
  const faultOf = (acceptance: (typeof given)[number]) => {
    // Without links nothing says which files are the feature's, so all are.
    const changed = links.delivered.length + acceptance.files.length > 0
      ? changesSince(acceptance, links.delivered, feature, scene)
      : acceptance.content === scene.head?.content
      ? []
      : ["the repository"];
    if (changed.length > 0) return `${few(changed)} changed after it was accepted`;
    return acceptance.terms === terms ? undefined : "its criteria changed after it was accepted";
  };
  const current = given.findLast((acceptance) => !faultOf(acceptance));
  if (current) return met(`accepted by ${oneLine(current.by, 60)} on ${day(current.at)}`);
  const why = given.length > 0 ? faultOf(given.at(-1)!) : "nobody has accepted this version";
  return unmet(
    `${why}. ${committed ? "A" : "Once it is committed, a"} person runs: assay feature accept ${feature.key}`,
  );
}

export function docsOf({ feature, records, links, scene }: Subject): Finding & { stale: string[] } {
  const { docs, sources } = links, { now, head, recency } = scene, write = `Run /assay:docs ${feature.key}`;
  const missing = feature.docs.filter((link) => now.expand(link).length === 0);
  if (missing.length > 0) return { ...unmet(`no file matches ${few(missing)}. ${write}`), stale: [] };
  if (docs.length === 0) {
    const required = scene.definitions.product.release.docs === "required";
    return { ...required ? unmet(`the product requires docs. ${write}`) : met("none are linked"), stale: [] };
  }
  const confirmed = ofType(records, "docs").findLast((record) =>
    docs.every((doc) => record.files.some(([path]) => path === doc)) &&
    changesSince(record, sources, feature, scene).length === 0
  );
  if (confirmed) return { ...met(`confirmed by ${oneLine(confirmed.by, 60)} on ${day(confirmed.at)}`), stale: [] };
  const changedAt = (path: string) =>
    now.blobOf(path) === head?.listing.blobOf(path) ? recency?.positions.get(path) ?? 0 : Infinity;
  const newest = sources.reduce((most, path) => Math.max(most, changedAt(path)), 0);
  const stale = docs.filter((doc) => changedAt(doc) < newest);
  if (stale.length > 0) {
    const later = sources.filter((path) => changedAt(path) > changedAt(stale[0]));
    return { ...unmet(`${few(later)} changed after ${few(stale)}. ${write}`), stale };
  }
  return recency?.cut && newest === 1 && docs.some((doc) => changedAt(doc) === 1)
    ? { ...unmet("this clone is too shallow to date them. Run: git fetch --unshallow"), stale }
    : { ...met(`${count(docs.length, "doc is", "docs are")} no older than the sources`), stale };
}

export function securityOf({ feature, records, links, scene }: Subject): { item?: Finding; review?: SecurityReview } {
  const reviews = ofType(records, "security"), again = `Run /assay:security-review ${feature.key}`;
  const current = reviews.filter((review) => {
    // Linking a further file voids an approval, and does not answer a rejection.
    const paths = review.verdict === "approved" ? links.code : review.files.map(([path]) => path);
    return review.profile === profileOf(feature) && changesSince(review, paths, feature, scene).length === 0;
  });
  // Asking seats until one approves gains nothing: a rejection stands until the code changes, or a person overrules it.
  const sincePerson = current.slice(Math.max(current.findLastIndex(({ reviewer }) => reviewer === "person"), 0));
  const ruling = sincePerson.findLast(({ verdict }) => verdict === "rejected") ?? current.at(-1);
  const shown = ruling ?? reviews.at(-1);
  if (!shown) return needsSecurityReview(feature) ? { item: unmet(`it has had no security review. ${again}`) } : {};
  const { verdict, reviewer, by, at, findings, threats, owasp } = shown;
  const review = { verdict, reviewer, by, at, findings, threats, owasp, current: ruling !== undefined };
  const said = `${verdict} by ${oneLine(by, 60)} on ${day(at)}`;
  if (ruling?.verdict === "rejected") return { review, item: unmet(`${said}: ${oneLine(findings[0] ?? "", 200)}`) };
  if (!needsSecurityReview(feature) && verdict === "approved") return { review };
  return { review, item: ruling ? met(said) : unmet(`it changed after its security review. ${again}`) };
}
