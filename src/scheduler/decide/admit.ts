// Which events start now. The rule is pure: `run/claim.ts` reads its input and writes its result.
import type { Definition, Schedule } from "../model.js";
import { type Readiness, readyEvents, type Unfinished } from "./overlap.js";
import { type Load, Slots } from "./slots.js";

/** A locked schedule that this server can run. */
export interface Candidate<Event extends Unfinished = Unfinished> {
  schedule: Pick<Schedule, "id" | "runAt" | "servedAt"> & {
    definition: Pick<Definition, "overlap">;
  };
  /** Its oldest unfinished events: at least one more than may start, unless there are no more. */
  events: readonly Event[];
  /** Its events have nothing to run, so they succeed as they start and need no slot. */
  isInstant: boolean;
  mostStarts: number;
}

export interface Admission<Given extends Candidate> {
  candidate: Given;
  /** Oldest first. */
  starting: Given["events"][number][];
  /** When to look at the schedule again. Null if only a finish or a new event gives it work. */
  runAt: number | null;
}

type Request<Given extends Candidate> = Readiness<Given["events"][number]> &
  Omit<Admission<Given>, "runAt">;

/** Returns one admission for each candidate, in the order in which their events should start. */
export function admit<Given extends Candidate>(
  candidates: readonly Given[],
  load: Load,
  now: number,
): Admission<Given>[] {
  const requests = candidates
    .toSorted(longestWaitingFirst(now))
    .map((candidate): Request<Given> => ({
      candidate,
      starting: [],
      ...readyEvents(
        candidate.schedule.definition.overlap,
        candidate.events,
        candidate.isInstant,
        now,
      ),
    }));
  shareSlots(requests, new Slots(load));
  return requests.map((request) => ({
    candidate: request.candidate,
    starting: request.starting,
    runAt: nextLook(request, now),
  }));
}

/** Of those that came due together, the one that was served last goes last. */
function longestWaitingFirst(now: number): (left: Candidate, right: Candidate) => number {
  return ({ schedule: left }, { schedule: right }) =>
    Math.min(left.runAt ?? now, now) - Math.min(right.runAt ?? now, now) ||
    Number(left.runAt === null) - Number(right.runAt === null) ||
    left.servedAt - right.servedAt;
}

/** Round robin, so that a backlog starves nobody. Schedules with nothing running here go first. */
function shareSlots<Given extends Candidate>(requests: Request<Given>[], slots: Slots): void {
  const startOne = ({ candidate, ready, starting }: Request<Given>): boolean => {
    const event = starting.length < candidate.mostStarts ? ready[starting.length] : undefined;
    if (!event || !(candidate.isInstant || slots.take(candidate.schedule.id))) return false;
    starting.push(event);
    return true;
  };
  for (const request of requests) {
    if (!slots.isBusy(request.candidate.schedule.id)) startOne(request);
  }
  for (let unserved = requests; unserved.length > 0;) unserved = unserved.filter(startOne);
}

/** A schedule that got nothing keeps the time since which it has waited, and so its priority. */
function nextLook(
  { candidate, ready, starting, laterAt }: Request<Candidate>,
  now: number,
): number | null {
  if (starting.length === ready.length) return laterAt;
  return starting.length > 0 ? now : Math.min(candidate.schedule.runAt ?? now, now);
}
