// The review as it would be published: graded findings in the daemon's own layout.
import { count, oneLine } from "../../../core/text.ts";
import type { Review } from "../../../forge/forge.ts";
import { prose } from "../../receipt/markdown.ts";
import { scrubberFor } from "../../receipt/scrub.ts";
import type { ChainRecord } from "../../record.ts";
import { type Finding, placeOf } from "../../review/findings.ts";
import { missingSeats, standingFindings, tally } from "../../review/standalone.ts";
import { entryKind } from "../entries.ts";
import type { Anchor } from "./anchors.ts";
import { requests } from "./request.ts";

/** GitHub takes 65,536 characters in a body, and throttles a review with many comments. */
const BODY_LIMIT = 60_000, MAX_INLINE = 50;

/** What the daemon found out once the panel was done. */
export const preparations = entryKind<{ user: string; anchors: Record<string, Anchor>; reviewedBefore: boolean }>(
  "draft",
);

interface Wishes {
  publish: boolean;
  omit: string[];
  inline: boolean;
}

export const wishes = entryKind<Wishes>("wishes");

export function wishesOf(record: ChainRecord): Wishes {
  const { publish = true, omit = [], inline = true } = wishes.last(record) ?? {};
  return { publish, omit, inline };
}

export const markerFor = (commit: string, chain = ""): string =>
  `<!-- assay-review ${commit} ${chain && `${chain} -->`}`;

export function draftOf(record: ChainRecord): Review {
  const { commit } = requests.last(record)!, { anchors } = preparations.last(record)!, round = record.review.latest!;
  const { omit, inline } = wishesOf(record), scrub = scrubberFor(round.subject!.root!, "");
  const all = standingFindings(record), findings = all.filter(({ id }) => !omit.includes(id));
  const said = ({ claim, otherClaims }: Finding) => prose(scrub.text([claim, ...otherClaims].join(" Also: ")));
  const pinned = findings.filter(({ id }) => inline && anchors[id]).slice(0, MAX_INLINE);
  const items = findings.filter((finding) => !pinned.includes(finding))
    .map((finding) => `- **${finding.severity}**, ${prose(placeOf(finding))}: ${said(finding)}`);
  let room = BODY_LIMIT;
  const listed = items.filter((item) => (room -= item.length + 1) > 0);
  const leftOut = all.length - pinned.length - listed.length;
  const body = [
    `**Review of ${commit.slice(0, 12)}: ${tally(findings)}.**`,
    missingSeats(record),
    listed.join("\n"),
    leftOut > 0 && `Left out: ${count(leftOut, "finding")}.`,
    `Written by ${count(round.seats.length, "model reviewer")} under Assay, which checked that each finding quotes ` +
    "the source. Nothing was run.",
  ].filter(Boolean).join("\n\n");
  const comments = pinned.map((finding) => ({
    ...anchors[finding.id],
    body: `**${finding.severity}**: ${said(finding)}`,
  }));
  return { body, comments };
}

/** Every word that would be published, the gist first. */
export function questionOn(record: ChainRecord, { body, comments }: Review, again: boolean): string {
  const { user, reviewedBefore } = preparations.last(record)!;
  return [
    `Publish this review of ${oneLine(requests.last(record)!.url)} as ${oneLine(user)}, with ${
      count(comments.length, "inline comment")
    }? It neither approves nor blocks.`,
    again && "The last attempt failed, and the forge does not show it.",
    reviewedBefore && "This commit already has a review by Assay. This would be another.",
    body.replaceAll("\n\n", "\n"),
    ...comments.map(({ path, line, oldLine, body }) => `${oneLine(path)}:${line ?? oldLine} ${body}`),
  ].filter(Boolean).join("\n");
}
