import { type Card, DAY, MINUTE, type ProcessId, type Registration, type Sighting, type State } from "./facts.ts";

/** A session whose process cannot be checked counts as running for this long after its last sign of life. */
const UNVERIFIED_FOR = DAY;
const SILENT_AFTER = 15 * MINUTE;
/** The longest usage limit lasts a week. */
const STALLED_FOR = 7 * DAY;

export interface Evidence {
  card?: Card;
  sighting?: Sighting;
  registrations?: Registration[];
  /** A person moved its work elsewhere, or archived it, at this time. */
  retiredAt?: number;
}

export interface Standing {
  state: State;
  /** "unverified" when the process is out of sight, as in another container. */
  live: boolean | "unverified";
  pid?: number;
  waitingFor?: string;
}

type IsRunning = (process: ProcessId) => boolean;

function liveness({ card, sighting }: Evidence, registrations: Registration[], isRunning: IsRunning, now: number) {
  const isRecent = (at: number) => now - Math.max(at, card?.lastAt ?? 0) < UNVERIFIED_FOR;
  const own = registrations.find(({ foreign, process }) => !foreign && isRunning(process));
  if (own) return { live: true, registration: own, pid: own.process.pid };
  const open = sighting && sighting.state !== "ended" ? sighting : undefined;
  if (open?.process && isRunning(open.process)) return { live: true, pid: open.process.pid };
  const registration = registrations.find(({ foreign, updatedAt }) => foreign && isRecent(updatedAt));
  if (registration) return { live: "unverified" as const, registration };
  // With no pid from the hooks, a dead process in the registry settles it.
  const unchecked = open && !open.process && registrations.length === 0 && isRecent(open.stateAt);
  return { live: unchecked ? "unverified" as const : false };
}

export function standingOf(evidence: Evidence, isRunning: IsRunning, now: number): Standing {
  const { card, sighting, retiredAt = 0 } = evidence;
  const saidGoodbye = ({ process, updatedAt }: Registration) =>
    sighting?.state === "ended" && sighting.process?.pid === process.pid && sighting.stateAt >= updatedAt;
  const registrations = evidence.registrations?.filter((entry) => !saidGoodbye(entry)) ?? [];
  const { live, registration, pid } = liveness(evidence, registrations, isRunning, now);

  const hooked = sighting?.state === "ended" ? undefined : sighting;
  // A call that runs in parallel fires hooks while a permission prompt is open.
  const hookIsNewer = hooked && hooked.stateAt > (registration?.updatedAt ?? 0) &&
    !(registration?.state === "waiting" && hooked.state === "working" &&
      hooked.stateAt - registration.updatedAt < MINUTE);
  const latest = hookIsNewer || !registration?.state ? hooked : registration;
  const latestAt = latest === hooked ? hooked?.stateAt ?? 0 : registration!.updatedAt;

  const stalledAt = Math.max(
    card?.limit && !card.limit.recovered ? card.limit.at : 0,
    hooked?.state === "stalled" && hooked.stateAt >= (card?.lastAt ?? 0) ? hooked.stateAt : 0,
  );
  const triesAgain = live && (latest?.state === "working" || latest?.state === "waiting") && latestAt > stalledAt;
  if (stalledAt > retiredAt && now - stalledAt < STALLED_FOR && !triesAgain) return { state: "stalled", live, pid };
  if (!live) return { state: "ended", live };
  const inTurn = card?.turnOpen && now - (card.lastAt ?? 0) < SILENT_AFTER;
  const state = latest?.state && latest.state !== "stalled" ? latest.state : inTurn ? "working" : "idle";
  return { state, live, pid, waitingFor: state === "waiting" ? latest?.waitingFor : undefined };
}

/** Whether another session can take over without the two getting in each other's way. It warns, and never locks. */
export function availabilityOf(
  { state, live }: Standing,
  lastAt: number,
  now: number,
): "free" | "probably-free" | "busy" {
  if (!live) return "free";
  const inTurn = state === "working" || state === "waiting";
  return inTurn && (live === true || now - lastAt < SILENT_AFTER) ? "busy" : "probably-free";
}
