import { normalize } from "node:path";
import * as z from "zod";
import { digest } from "../../../../core/digest.ts";
import { isWithin } from "../../../../core/paths.ts";
import { oneLine } from "../../../../core/text.ts";
import { prose } from "../outcome.ts";

const trackSchema = z.object({
  name: z.string().trim().toLowerCase().regex(/^[a-z\d][a-z\d-]{0,29}$/, "takes up to 30 letters, digits and dashes"),
  task: prose(3000),
  paths: z.array(prose(300)).max(100).default([]),
});

export const tracksSchema = z.array(trackSchema).max(8);

/** A part of the implementation, for one builder. */
export type Track = z.infer<typeof trackSchema>;

/** An amended plan keeps the work of each track whose task is the same. */
export const keyOf = ({ name, task }: Track): string => `${name} ${digest(task).slice(0, 8)}`;

export const nameIn = (key: string): string => key.split(" ")[0];

const absolute = (path: string): string => normalize(`/${path.replace(/\/\*\*$/, "")}/.`).toLowerCase();

const overlap = (one: string, other: string): boolean =>
  isWithin(absolute(one), absolute(other)) || isWithin(absolute(other), absolute(one));

/** Why these cannot be worked on side by side. */
export function faultIn(tracks: readonly Track[]): string | undefined {
  if (tracks.length === 0) return "Give at least one of the `tracks`.";
  for (const [index, { name, paths }] of tracks.entries()) {
    if (tracks.length > 1 && paths.length === 0) return `Give the \`paths\` of the track ${name}.`;
    for (const other of tracks.slice(0, index)) {
      if (other.name === name) return `Two tracks are named ${name}. Rename one.`;
      const shared = paths.find((path) => other.paths.some((theirs) => overlap(path, theirs)));
      if (shared) {
        return `The tracks ${other.name} and ${name} both change ${oneLine(shared)}, so they are not independent. ` +
          "Join them, or give it to one.";
      }
    }
  }
}
