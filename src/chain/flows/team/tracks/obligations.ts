import { bullets, count, oneLine, someOf } from "../../../../core/text.ts";
import type { Assignment } from "../../../crew/persona.ts";
import { staffing } from "../../../crew/staffing.ts";
import { withWaiver } from "../../../flow.ts";
import {
  type Action,
  awaiting,
  met,
  type Obligation,
  type Situation,
  type Verdict,
} from "../../../obligations/obligation.ts";
import type { ChainRecord } from "../../../record.ts";
import { developerSeat } from "../delegation.ts";
import { type Outcome, outcomeLine } from "../outcome.ts";
import { type Merge, merges, mergeTrack } from "./merge.ts";
import { keyOf, nameIn, type Track } from "./track.ts";
import { closeWorktree, openings, openWorktree, openWorktrees } from "./worktrees.ts";

const ID = "implementation";

const acting = (detail: string, act: Action): Verdict => awaiting({ kind: "act", act }, detail);

export const tracksOf = ({ plan }: ChainRecord): Track[] => (plan.details as { tracks?: Track[] })?.tracks ?? [];

/** A track stays where it began. A new one gets a worktree unless it is alone. */
function isApart(record: ChainRecord, track: Track): boolean {
  if (openings.all(record).some((place) => place.track === keyOf(track))) return true;
  return tracksOf(record).length > 1 && record.crew.attemptsAt(`track ${keyOf(track)} #1`).length === 0;
}

function seatOf(record: ChainRecord, track: Track): Assignment {
  const files = track.paths.length > 0
    ? `\n\nYour files:\n${bullets(track.paths.map((path) => oneLine(path)), 100)}`
    : "";
  const root = openings.all(record).findLast((place) => place.track === keyOf(track))?.root;
  return developerSeat(record, `track ${keyOf(track)}`, `track ${track.name}`, { task: track.task + files }, root);
}

/** After an attempt that came to nothing, its worktree may be gone. */
function needsWorktree(record: ChainRecord, track: Track): boolean {
  const seat = seatOf(record, track), place = openWorktrees(record).get(keyOf(track));
  if (!isApart(record, track) || !record.crew.isOpen(seat)) return false;
  return !place || record.crew.attemptsAt(seat.key).some(({ at }) => at > place.at);
}

/** What the first builder found in the track's worktree. Whatever was put there earlier is no builder's work. */
function startOf(record: ChainRecord, track: string): string {
  const places = openings.all(record).filter((place) => place.track === track), { root, tree } = places.at(-1)!;
  const since = places.find((place) => place.root === root && place.tree === tree)!.at;
  return record.crew.spawns.find(({ seat, at, from }) => from && seat.root === root && at >= since)?.from ?? tree;
}

function resolution(situation: Situation, { track, conflicts }: Merge): Verdict | undefined {
  const name = nameIn(track);
  const task = `Assay has merged the track ${name} into the others' work, with conflicts in:\n` +
    `${bullets(conflicts.map((path) => oneLine(path)), 100)}\nResolve each so that both sides' intent survives. A ` +
    "file without markers is binary, or was deleted or renamed by one side.";
  const seat = developerSeat(situation.record, `merge ${track}`, `merge ${name}`, { task, mends: "merge", conflicts });
  const verdict = conflicts.length > 0 ? staffing(situation, ID, [seat]) : undefined;
  return verdict && { ...verdict, detail: `conflicts in ${someOf(conflicts)}` };
}

function verdict(situation: Situation): Verdict {
  const { record } = situation,
    tracks = tracksOf(record),
    homeless = tracks.find((track) => needsWorktree(record, track));
  if (homeless) return acting(`${homeless.name} has no worktree yet`, (chain) => openWorktree(chain, keyOf(homeless)));
  const building = staffing(situation, ID, tracks.map((track) => seatOf(record, track)));
  if (building) return building;
  const workOf = (track: Track) => record.crew.work<Outcome>(seatOf(record, track).key)!;
  for (const track of tracks.filter((track) => isApart(record, track))) {
    const key = keyOf(track), merge = merges.all(record).find((made) => made.track === key);
    const work = { from: startOf(record, key), to: workOf(track).to };
    const open = merge
      ? resolution(situation, merge)
      : acting(`${track.name} is not merged`, (chain) => mergeTrack(chain, key, work));
    if (open) return open;
  }
  const reports = tracks.map((track) => `${track.name}, ${outcomeLine(workOf(track).result)}`);
  return met(tracks.length > 1 ? `${count(tracks.length, "track")} merged. ${reports.join(" ")}` : reports[0]);
}

/** Each track is built and merged. Its worktree goes before anything runs, or a test runner would find it. */
export function implementation(situation: Situation): Obligation[][] {
  const { record } = situation, wanted = tracksOf(record).map(keyOf);
  const built = withWaiver({ id: ID, basis: wanted.join(), ...verdict(situation) }, situation);
  const spent = [...openWorktrees(record).values()].find(({ track, root }) =>
    (built.status !== "unmet" || !wanted.includes(track)) && !record.crew.working.some(({ seat }) => seat.root === root)
  );
  if (!spent) return [[built]];
  const removal = acting(`${spent.root} is still there`, (chain, { config }) => closeWorktree(chain, spent, config));
  return [[{ id: "worktrees", ...removal }], [built]];
}
