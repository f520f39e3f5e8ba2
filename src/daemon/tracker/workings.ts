// What only a repository that tracks features needs. It is loaded then, and spares every other daemon its schemas.
export { deliveredBy } from "../../tracker/capture.ts";
export { findDefined } from "../../tracker/changes.ts";
export { versionsOf } from "../../tracker/derive.ts";
export { addRecord } from "../../tracker/records.ts";
export { criteriaOf } from "../../tracker/schema.ts";
export { Survey } from "../../tracker/survey.ts";
export { recordAside, recordProof, recoverProof } from "./outcomes.ts";
export { provenChecks, renewalNote } from "./renewal.ts";
