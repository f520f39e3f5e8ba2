import { liveAddress } from "../address.ts";

/** The address of one of the page's paths. It carries no sign-in code, so the model may see it. */
export function pageLink(home: string, path: string): string {
  return `http://127.0.0.1:${liveAddress(home)?.port}${path}`;
}

/** A link for a message. It ends with this daemon, so the command that always works stands beside it. */
export function pageHint(home: string, path: string): string {
  return `${pageLink(home, path)} (or \`assay open ${path}\`)`;
}
