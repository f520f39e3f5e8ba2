import { looksGenerated } from "../realism.ts";
import { isInsideBlob } from "./providers.ts";
import type { Rule } from "./rule.ts";

/** How the tokens that secretlint's recommended preset knows begin. URLs and PEM keys have wider rules of our own. */
const PREFIXES = ("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- npm_ xox xapp- sk- sk_ rk_ gsk_ hf_ lin_api_ ntn_ SG. " +
  "shp glc_ glsa_ ops_ hvs. hvb. hvr. vcp_ vci_ vca_ vcr_ vck_ dapi dckr_pat_ figd_ cfk_ cfut_ cfat_ tskey-").split(
    " ",
  );

/** Marks text that the preset could match, so that it is loaded and run for nothing else. */
export const PRESET_LEAD: Rule = {
  id: "possible-token",
  anchors: PREFIXES,
  wordStart: true,
  pattern: new RegExp(`(?:${PREFIXES.map(RegExp.escape).join("|")})(?<body>[\\w.-]{20,})`, "y"),
  measure(match) {
    const { body } = match.groups!;
    return /[A-Za-z\d]{16}/.test(body) && looksGenerated(body) && !isInsideBlob(match) ? match[0].length : undefined;
  },
};
