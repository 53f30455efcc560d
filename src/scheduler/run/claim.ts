// Claims events of the schedules that a round has locked: reads their oldest unfinished events,
// lets `admit` choose those that start, and notes what each schedule waits for next.
import type { Change } from "../change/change.js";
import { type Admission, admit, type Candidate, type GroupRoom } from "../decide/admit.js";
import { lineOf, waitingRow } from "../decide/lines.js";
import { type Asking, isAwaiting, readyEvents } from "../decide/readiness.js";
import { REPORT_TARGET, type Slots, targetOf } from "../decide/slots.js";
import { TOPIC } from "../environment.js";
import { isStopped, type Schedule } from "../model.js";
import { loadInputs } from "../store/inputs.js";
import { lockUnfinished, type UnfinishedEvent } from "../store/queue.js";
import { removeWaiting, replaceWaiting } from "../store/waiting.js";
import type { WaitingRow } from "../tables.js";
import { checkConditions, hasConditions } from "./conditions.js";
import { type Claim, type Loaded, needsPreparing, writeStarts } from "./start.js";

const INSTANT_EVENTS_PER_ROUND = 2000;

/** What the round has found out about who may start. */
interface Room {
  /** By schedule id, the places of those that were first in a line. */
  places: ReadonlyMap<number, number>;
  groups: ReadonlyMap<string, GroupRoom>;
  slots: Slots;
  lastLine: string;
}

export interface Claimed {
  /** The started events that have an action to call. */
  claims: Claim[];
  /** When they started. */
  at: number;
  groupStarts: Map<string, number>;
  lastLine: string;
  /** An event started, or a schedule left its place in a line. */
  hasMoved: boolean;
  /** One of these schedules still stands in a line. */
  hasWorkLeft: boolean;
  /** The earliest time at which one of them is to be looked at again. */
  nextAt: number;
}

interface LoadedCandidate extends Candidate<Loaded> {
  schedule: Schedule;
}

export async function claimEvents(
  change: Change,
  schedules: readonly Schedule[],
  room: Room,
): Promise<Claimed> {
  const { db, clock } = change.environment;
  // A condition reads other schedules, whose results this round may just have stored.
  if (schedules.some(hasConditions)) await change.flush();
  const loaded = await readCandidates(change, schedules, room);
  // This becomes `actual`, so it is taken as late as it can be.
  const now = clock.now();
  const stopped = await checkConditions(
    change,
    loaded.flatMap((candidate) => askingOf(candidate, now)),
  );
  const candidates = loaded.filter(({ schedule }) => !stopped.has(schedule));
  const { admissions, lastLine } = admit(candidates, room.groups, { ...room, now });
  const starting = admissions.flatMap(({ candidate: { schedule, target }, ready, starts }) =>
    ready.slice(0, starts).map((pending) => ({ schedule, target, pending })),
  );
  const claims = await writeStarts(change, starting, now);
  const waiting = await writeWaiting(change, admissions, now);

  const groupStarts = new Map<string, number>();
  for (const { candidate, starts } of admissions) {
    const { group } = candidate.schedule.definition;
    if (group !== null && starts > 0)
      groupStarts.set(group, (groupStarts.get(group) ?? 0) + starts);
  }
  const hasMoved = admissions.some(({ candidate: { schedule, place }, starts }) => {
    const newPlace = waiting.get(schedule.id)?.place ?? Infinity;
    return (
      starts > 0 ||
      (schedule.definition.group === null ? newPlace === Infinity : newPlace !== place)
    );
  });
  const rows = [...waiting.values()];
  const hasWorkLeft = rows.some(({ line }) => line !== null);
  // Another server may have the slots or the task for what is left, or wait for room in a group.
  if (hasMoved && (hasWorkLeft || room.groups.size > 0))
    change.afterCommit(() => db.broadcast.tellOthers(TOPIC.dispatch, () => []));
  if (admissions.some(({ hasExpired }) => hasExpired)) change.wake(TOPIC.expire);
  const nextAt = Math.min(...rows.map(({ look_at }) => look_at ?? Infinity));
  return { claims, at: now, groupStarts, lastLine, hasMoved, hasWorkLeft, nextAt };
}

function askingOf({ schedule, events, target }: LoadedCandidate, now: number): Asking[] {
  if (!hasConditions(schedule)) return [];
  const { ready } = readyEvents(schedule.definition.overlap, events, target === null, now);
  return ready.filter(({ attempts }) => attempts === 0).map((event) => ({ schedule, event }));
}

type Share = Pick<LoadedCandidate, "schedule" | "target" | "mostStarts">;

async function readCandidates(
  change: Change,
  schedules: readonly Schedule[],
  room: Room,
): Promise<LoadedCandidate[]> {
  const now = change.environment.clock.now();
  const shares = shareOut(change, schedules, room);
  const eventsOf = await lockOldest(change, shares, now);
  const inputsOf = await loadInputs(change.tx, [...eventsOf.values()].flat());
  return shares.map(({ schedule, target, mostStarts }) => {
    const events = (eventsOf.get(schedule.id) ?? []).map((event) =>
      Object.assign(event, { inputs: inputsOf(event) }),
    );
    // An event keeps the report that it was recorded with, which its schedule may no longer have.
    target ??= events.some((event) => needsPreparing(schedule, event, now)) ? REPORT_TARGET : null;
    const place = room.places.get(schedule.id) ?? Infinity;
    return { schedule, events, target, place, mostStarts };
  });
}

function isSideBySide({ definition }: Schedule): boolean {
  return definition.overlap === "ALLOW";
}

/** The most events that each schedule may start in this round, so that no more are read. */
function shareOut(
  { environment: { actions } }: Change,
  schedules: readonly Schedule[],
  { groups, slots }: Room,
): Share[] {
  const sideBySide = schedules.filter((each) => isSideBySide(each) && !isStopped(each)).length;
  const mostStartsOf = (schedule: Schedule, target: string | null): number => {
    const { requirement, definition } = schedule;
    if (isStopped(schedule)) return 0;
    if (requirement !== null && !actions.provides.includes(requirement)) return 0;
    if (definition.group !== null) return groups.get(definition.group)?.mostStarts ?? 0;
    if (target === null) return Math.ceil(INSTANT_EVENTS_PER_ROUND / schedules.length);
    return isSideBySide(schedule) ? Math.ceil(slots.available / sideBySide) : 1;
  };
  return schedules.map((schedule) => {
    const target = targetOf(schedule.definition, actions);
    return { schedule, target, mostStarts: mostStartsOf(schedule, target) };
  });
}

/** By schedule id, the events that may start, and one more to show whether work is left. */
async function lockOldest(
  { tx }: Change,
  shares: readonly Share[],
  now: number,
): Promise<Map<number, UnfinishedEvent[]>> {
  const eventsOf = new Map<number, UnfinishedEvent[]>();
  const lock = async (
    some: readonly Share[],
    which: Parameters<typeof lockUnfinished>[2],
  ): Promise<void> => {
    const wanted = some.map(({ schedule, mostStarts }) => ({
      id: schedule.id,
      // A queue that starts an action's event starts no other before the result, so one is enough.
      take: schedule.definition.action && !isSideBySide(schedule) ? 1 : mostStarts + 1,
    }));
    const found = await lockUnfinished(tx, wanted, which);
    for (const [index, { id }] of wanted.entries()) {
      const ofTriggers = (eventsOf.get(id) ?? []).filter(({ origin }) => origin !== "MANUAL");
      eventsOf.set(id, [...ofTriggers, ...(found[index] ?? [])]);
    }
  };
  const runnable = shares.filter(({ schedule }) => !isStopped(schedule));
  const sideBySide = runnable.filter(({ schedule }) => isSideBySide(schedule));
  const queues = runnable.filter(({ schedule }) => !isSideBySide(schedule));
  await Promise.all([lock(sideBySide, { sideBySide: true }), lock(queues, { sideBySide: false })]);
  // Jobs and manual runs pass an event that waits for a condition, however many wait behind it.
  const heldUp = queues.filter(({ schedule }) =>
    eventsOf.get(schedule.id)?.some((event) => isAwaiting(event, now)),
  );
  await lock(heldUp, { onlyManual: true });
  return eventsOf;
}

/** Puts each schedule in its line, notes when to look at it again, or neither. Returns the rows by id. */
async function writeWaiting(
  { tx, environment }: Change,
  admissions: readonly Admission<LoadedCandidate>[],
  now: number,
): Promise<Map<number, WaitingRow>> {
  const realNow = environment.db.realClock.now();
  const [idle, passedOver, moved]: [number[], WaitingRow[], WaitingRow[]] = [[], [], []];
  for (const { candidate, ready, starts, laterAt } of admissions) {
    const { schedule, target } = candidate;
    const next = ready[starts];
    const row = (lookAt: number | null, place: number | null): WaitingRow =>
      waitingRow(schedule, target, { lookAt, place });
    if (!next && laterAt === null) idle.push(schedule.id);
    else if (!next) moved.push(row(laterAt, null));
    else if (lineOf(schedule, target) === null) moved.push(row(now, null));
    // A group's line goes by scheduled time, so look again when an older event's retry comes due.
    else if (schedule.definition.group !== null) moved.push(row(laterAt, next.scheduled));
    // A schedule that was served goes to the back of its line, and any other keeps its place.
    else (starts > 0 ? moved : passedOver).push(row(null, realNow));
  }
  await removeWaiting(tx, idle);
  await replaceWaiting(tx, passedOver, { keepsPlace: true });
  await replaceWaiting(tx, moved, { keepsPlace: false });
  return new Map([...passedOver, ...moved].map((row) => [row.schedule_id, row]));
}
