import { liveAddress } from "../address.ts";

export const SECTIONS = {
  "/": "Overview",
  "/chains": "Chains",
  "/sessions": "Sessions",
  "/features": "Features",
  "/gates": "Gates",
};

export const sectionOf = (path: string): string => `/${path.split("/")[1]}`;

/** The address of one of the page's paths. It carries no sign-in code, so the model may see it. */
export function pageLink(home: string, path: string): string {
  return `http://127.0.0.1:${liveAddress(home)?.port}${path}`;
}

/** A link for a message. It ends with this daemon, so the command that always works stands beside it. */
export function pageHint(home: string, path: string): string {
  return `${pageLink(home, path)} (or \`assay open ${path}\`)`;
}
