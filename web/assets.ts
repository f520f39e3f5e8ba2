import htmx from "htmx.org/dist/htmx.min.js" with { type: "text" };
import base from "./assets/base.css" with { type: "text" };
import chains from "./assets/chains.css" with { type: "text" };
import controls from "./assets/controls.css" with { type: "text" };
import features from "./assets/features.css" with { type: "text" };
import frame from "./assets/frame.css" with { type: "text" };
import icon from "./assets/icon.svg" with { type: "text" };
import script from "./assets/page.js" with { type: "text" };
import pages from "./assets/pages.css" with { type: "text" };
import parts from "./assets/parts.css" with { type: "text" };

/** All that a browser loads besides the pages. */
export const ASSETS = {
  "page.css": { type: "text/css; charset=utf-8", text: base + frame + parts + controls + chains + features + pages },
  "page.js": { type: "text/javascript; charset=utf-8", text: script },
  "htmx.js": { type: "text/javascript; charset=utf-8", text: htmx },
  "icon.svg": { type: "image/svg+xml", text: icon },
};
