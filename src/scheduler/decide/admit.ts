// Decides which events start now. Free slots go to the lines in turn, and within a line to its
// schedules in turn, so that no backlog starves another schedule. `run/claim.ts` reads the input
// and writes the result.
import { inScheduledOrder } from "../event.js";
import type { Definition, Schedule } from "../model.js";
import { groupIn, lineOf } from "./lines.js";
import { type Readiness, readyEvents, type Unfinished } from "./readiness.js";
import type { Slots } from "./slots.js";

/** A locked schedule that this server can run. */
export interface Candidate<Event extends Unfinished = Unfinished> {
  schedule: Pick<Schedule, "id" | "requirement"> & {
    definition: Pick<Definition, "overlap" | "group">;
  };
  /** Its oldest unfinished events: at least one more than may start, unless there are no more. */
  events: readonly Event[];
  /** Null if its events have nothing to run, so that they succeed as they start and need no slot. */
  target: string | null;
  mostStarts: number;
  /** Its place in its line. Infinity if it was not among the first there. */
  place: number;
}

/** What a locked group allows. The schedules of any other group start nothing. */
export interface GroupRoom {
  mostStarts: number;
  /**
   * No event scheduled after this may start, because a schedule outside this round has an older
   * one.
   */
  latestScheduled: number;
}

export interface Admission<Given extends Candidate> extends Readiness<Given["events"][number]> {
  candidate: Given;
  /** How many of `ready` start. */
  starts: number;
}

/** One event that asks to start. It is its schedule's `turn`th in this round. */
interface Request {
  admission: Admission<Candidate>;
  event: Unfinished;
  turn: number;
}

/** Returns one admission for each candidate, and the line that got the last slot. */
export function admit<Given extends Candidate>(
  candidates: readonly Given[],
  groups: ReadonlyMap<string, GroupRoom>,
  { slots, lastLine, now }: { slots: Slots; lastLine: string; now: number },
): { admissions: Admission<Given>[]; lastLine: string } {
  const admissions = candidates
    .toSorted((left, right) => left.place - right.place || left.schedule.id - right.schedule.id)
    .map((candidate): Admission<Given> => {
      const { schedule, events, target } = candidate;
      const readiness = readyEvents(schedule.definition.overlap, events, target === null, now);
      return { ...readiness, candidate, starts: 0 };
    });

  const requestsOf = new Map<string, Request[]>();
  for (const admission of admissions) {
    const { schedule, target, mostStarts } = admission.candidate;
    const events = admission.ready.slice(0, mostStarts);
    const line = lineOf(schedule, target);
    if (line === null) {
      admission.starts = events.length;
      continue;
    }
    const requests = requestsOf.get(line) ?? [];
    requests.push(...events.map((event, turn) => ({ admission, event, turn })));
    requestsOf.set(line, requests);
  }

  const names = [...requestsOf.keys()].sort();
  let unserved = [
    ...names.filter((name) => name > lastLine),
    ...names.filter((name) => name <= lastLine),
  ].map((line) => ({ line, starts: startsIn(line, requestsOf.get(line) ?? [], groups, slots) }));
  let lastServed = lastLine;
  while (unserved.length > 0) {
    unserved = unserved.filter(({ starts }) => !starts.next().done);
    lastServed = unserved.at(-1)?.line ?? lastServed;
  }
  return { admissions, lastLine: lastServed };
}

/** Starts one of a line's events at each step. */
function* startsIn(
  line: string,
  requests: Request[],
  groups: ReadonlyMap<string, GroupRoom>,
  slots: Slots,
): Generator<void> {
  const group = groupIn(line);
  const inOrder =
    group === null
      ? requests.sort((left, right) => left.turn - right.turn)
      : allowedIn(groups.get(group), requests);
  for (const { admission } of inOrder) {
    const { schedule, target } = admission.candidate;
    if (target === null || slots.take({ scheduleId: schedule.id, target })) {
      admission.starts++;
      yield;
    } else if (group !== null) {
      // A group keeps its order, so nothing passes an event that has no slot.
      return;
    }
  }
}

function allowedIn(room: GroupRoom | undefined, requests: Request[]): Request[] {
  if (!room) return [];
  return requests
    .filter(({ event }) => event.scheduled <= room.latestScheduled)
    .sort((left, right) => inScheduledOrder(left.event, right.event))
    .slice(0, room.mostStarts);
}
