// Which events start now. The rule is pure: `run/claim.ts` reads its input and writes its result.
import { inScheduledOrder } from "../event.js";
import type { Definition, Schedule } from "../model.js";
import { type Readiness, readyEvents, type Unfinished } from "./overlap.js";
import { type Load, Slots } from "./slots.js";

/** A locked schedule that this server can run. */
export interface Candidate<Event extends Unfinished = Unfinished> {
  schedule: Pick<Schedule, "id" | "runAt" | "servedAt"> & {
    definition: Pick<Definition, "overlap" | "group">;
  };
  /** Its oldest unfinished events: at least one more than may start, unless there are no more. */
  events: readonly Event[];
  /** Null if its events have nothing to run, so that they succeed as they start and need no slot. */
  target: string | null;
  mostStarts: number;
  /** Its events may be claimed ahead of a free slot. */
  mayWait?: boolean;
}

/** A locked group that may start events. The schedules of any other group start nothing. */
export interface OpenGroup {
  name: string;
  mostStarts: number;
  /** An event that was scheduled after this must wait for an older one, which no candidate has. */
  latestScheduled: number;
  lastStartAt: number | null;
}

export interface Admission<Given extends Candidate> {
  candidate: Given;
  /** Oldest first. */
  starting: Given["events"][number][];
  /** So many of the last of those have no slot yet. */
  ahead: number;
  /** When to look at the schedule again. Null if only a finish or a new event gives it work. */
  runAt: number | null;
  /** The scheduled time of its oldest event that is left waiting for its group. */
  groupOrder: number | null;
  /** It starts nothing until its expired events are cancelled, which gives it another look. */
  hasExpired: boolean;
}

type Request<Given extends Candidate> = Readiness<Given["events"][number]> &
  Pick<Admission<Given>, "candidate" | "starting" | "ahead" | "hasExpired">;

/** One share of the round robin: a schedule, or a whole group. */
interface Queue<Given extends Candidate> {
  waitingSince: number;
  /** In the order in which they must start. */
  entries: { request: Request<Given>; event: Given["events"][number] }[];
}

/** Returns one admission for each candidate. */
export function admit<Given extends Candidate>(
  candidates: readonly Given[],
  groups: readonly OpenGroup[],
  load: Load,
  now: number,
  mostAhead = 0,
): Admission<Given>[] {
  const requests = candidates.toSorted(leastRecentlyServed).map((candidate): Request<Given> => {
    const { schedule, events, target } = candidate;
    const hasExpired = events.some(
      ({ state, expires_at }) => state !== "RUNNING" && (expires_at ?? Infinity) <= now,
    );
    const live = hasExpired ? [] : events;
    const readiness = readyEvents(schedule.definition.overlap, live, target === null, now);
    return { candidate, starting: [], ahead: 0, hasExpired, ...readiness };
  });
  const queues = queuesOf(requests, groups, now);
  shareSlots(
    queues.sort((left, right) => left.waitingSince - right.waitingSince),
    new Slots(load),
  );
  shareAhead(queues, mostAhead);
  return requests.map((request) => admissionOf(request, now));
}

/** One that has only just finished an attempt was not waiting at all, and goes last. */
function leastRecentlyServed(
  { schedule: left }: Candidate,
  { schedule: right }: Candidate,
): number {
  return (
    Number(left.runAt === null) - Number(right.runAt === null) || left.servedAt - right.servedAt
  );
}

function waitingSince({ schedule }: Candidate, now: number): number {
  return Math.min(schedule.runAt ?? now, now);
}

function queuesOf<Given extends Candidate>(
  requests: readonly Request<Given>[],
  groups: readonly OpenGroup[],
  now: number,
): Queue<Given>[] {
  const queues: Queue<Given>[] = [];
  const entriesOf = new Map(groups.map(({ name }) => [name, [] as Queue<Given>["entries"]]));
  for (const request of requests) {
    const { candidate, ready } = request;
    const { group } = candidate.schedule.definition;
    const entries = ready.slice(0, candidate.mostStarts).map((event) => ({ request, event }));
    if (group === null) queues.push({ waitingSince: waitingSince(candidate, now), entries });
    else entriesOf.get(group)?.push(...entries);
  }
  for (const { name, mostStarts, latestScheduled, lastStartAt } of groups) {
    const entries = (entriesOf.get(name) ?? [])
      .filter(({ event }) => event.scheduled <= latestScheduled)
      .sort((left, right) => inScheduledOrder(left.event, right.event))
      .slice(0, mostStarts);
    queues.push({ waitingSince: Math.min(lastStartAt ?? 0, now), entries });
  }
  return queues;
}

/** Round robin, so that a backlog starves nobody. Schedules with nothing running here go first. */
function shareSlots<Given extends Candidate>(queues: Queue<Given>[], slots: Slots): void {
  const startOne = ({ entries }: Queue<Given>): boolean => {
    const [next] = entries;
    if (!next) return false;
    const { schedule, target } = next.request.candidate;
    if (target !== null && !slots.take({ scheduleId: schedule.id, target })) return false;
    next.request.starting.push(next.event);
    entries.shift();
    return true;
  };
  for (const queue of queues) {
    const [next] = queue.entries;
    if (next && !slots.isBusy(next.request.candidate.schedule.id)) startOne(queue);
  }
  for (let unserved = queues; unserved.length > 0;) unserved = unserved.filter(startOne);
}

function shareAhead<Given extends Candidate>(queues: Queue<Given>[], most: number): void {
  let left = most;
  const addOne = ({ entries }: Queue<Given>): boolean => {
    const [next] = entries;
    if (left === 0 || !next?.request.candidate.mayWait) return false;
    next.request.starting.push(next.event);
    next.request.ahead++;
    entries.shift();
    left--;
    return true;
  };
  for (let unserved = queues; unserved.length > 0;) unserved = unserved.filter(addOne);
}

function admissionOf<Given extends Candidate>(
  { candidate, ready, starting, ahead, laterAt, hasExpired }: Request<Given>,
  now: number,
): Admission<Given> {
  const admission = { candidate, starting, ahead, hasExpired, runAt: laterAt, groupOrder: null };
  const left = ready[starting.length];
  if (!left) return admission;
  if (candidate.schedule.definition.group !== null)
    return { ...admission, groupOrder: left.scheduled };
  // A schedule that got nothing keeps the time since which it has waited, and so its priority.
  return { ...admission, runAt: starting.length > 0 ? now : waitingSince(candidate, now) };
}
