// Claims events of the schedules that a round has locked: reads their oldest unfinished events,
// lets `admit` choose, writes the starts, and notes what each schedule waits for next.
import { isHeld } from "../../base/held.js";
import { resolveWindow } from "../../time/windows/window.js";
import type { Change } from "../change/change.js";
import { type Admission, admit, type Candidate, type GroupRoom } from "../decide/admit.js";
import { anchorOf } from "../decide/anchor.js";
import { coverWindow } from "../decide/cover.js";
import { milliseconds } from "../decide/durations.js";
import { lineOf, waitingRow } from "../decide/lines.js";
import { type Asking, isAwaiting, readyEvents } from "../decide/readiness.js";
import { REPORT_TARGET, type Slots, targetOf } from "../decide/slots.js";
import { TOPIC } from "../environment.js";
import { eventStateAfter } from "../lifecycle.js";
import {
  type EventInputs,
  type Frozen,
  isStopped,
  type Schedule,
  type Definition,
} from "../model.js";
import { findAttempts } from "../store/events.js";
import { loadInputs } from "../store/inputs.js";
import { lockUnfinished, type Start, startEvents, type UnfinishedEvent } from "../store/queue.js";
import { removeWaiting, replaceWaiting } from "../store/waiting.js";
import type { WaitingRow } from "../tables.js";
import { checkConditions, hasConditions } from "./conditions.js";
import { LEASE_MS } from "./lease-times.js";

const INSTANT_EVENTS_PER_ROUND = 2000;

export interface Claim {
  schedule: Schedule;
  /** As it is after the claim: `attempts` is this attempt's number. */
  event: UnfinishedEvent & { actual: number };
  inputs: EventInputs;
  target: string;
}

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

type Loaded = Asking["event"];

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
  const loaded = await read(change, schedules, room);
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

async function read(
  { tx, environment: { actions, clock } }: Change,
  schedules: readonly Schedule[],
  { places, groups, slots }: Room,
): Promise<LoadedCandidate[]> {
  const isSideBySide = (schedule: Schedule): boolean => schedule.definition.overlap === "ALLOW";
  const runnable = schedules.filter((schedule) => !isStopped(schedule));
  const [sideBySide, queues] = [
    runnable.filter(isSideBySide),
    runnable.filter((each) => !isSideBySide(each)),
  ];
  const mostStartsOf = ({ definition, requirement }: Schedule): number => {
    const { group, overlap } = definition;
    if (requirement !== null && !actions.provides.includes(requirement)) return 0;
    if (group !== null) return groups.get(group)?.mostStarts ?? 0;
    if (targetOf(definition, actions) === null)
      return Math.ceil(INSTANT_EVENTS_PER_ROUND / schedules.length);
    return overlap === "ALLOW" ? Math.ceil(slots.available / sideBySide.length) : 1;
  };
  const wantedOf = (schedule: Schedule): { id: number; take: number } => ({
    id: schedule.id,
    // Under a queue only one event can start, so there is no need to read a second.
    take: schedule.definition.action && !isSideBySide(schedule) ? 1 : mostStartsOf(schedule) + 1,
  });
  const found = [
    ...(await lockUnfinished(tx, sideBySide.map(wantedOf), { sideBySide: true })),
    ...(await lockUnfinished(tx, queues.map(wantedOf), { sideBySide: false })),
  ];
  const bySchedule = new Map(found.map((events) => [events[0]?.schedule_id, events]));
  const now = clock.now();
  // Jobs and manual runs pass an event that waits for a condition, however many wait behind it.
  const heldUp = queues.filter(({ id }) => bySchedule.get(id)?.some((it) => isAwaiting(it, now)));
  const passing = await lockUnfinished(tx, heldUp.map(wantedOf), { onlyManual: true });
  for (const [index, { id }] of heldUp.entries()) {
    const ofTriggers = (bySchedule.get(id) ?? []).filter(({ origin }) => origin !== "MANUAL");
    bySchedule.set(id, [...ofTriggers, ...(passing[index] ?? [])]);
  }
  const inputsOf = await loadInputs(tx, [...bySchedule.values()].flat());
  return schedules.map((schedule) => {
    const events = (bySchedule.get(schedule.id) ?? []).map((event) =>
      Object.assign(event, { inputs: inputsOf(event) }),
    );
    // An event keeps the report that it was recorded with, which its schedule may no longer have.
    const target =
      targetOf(schedule.definition, actions) ??
      (events.some((event) => needsPreparing(schedule, event, now)) ? REPORT_TARGET : null);
    const place = places.get(schedule.id) ?? Infinity;
    return { schedule, events, target, place, mostStarts: mostStartsOf(schedule) };
  });
}

/** Begins an attempt of each of these events. Returns those whose action must now be called. */
export async function writeStarts(
  change: Change,
  starting: readonly { schedule: Schedule; target: string | null; pending: Loaded }[],
  now: number,
): Promise<Claim[]> {
  const { db, activity } = change.environment;
  // A row has room for one attempt, so a retry first moves the earlier ones into a list.
  const retries = starting.map(({ pending }) => pending).filter(({ attempts }) => attempts > 0);
  const histories = await findAttempts(change.tx, retries);
  const leaseUntil = db.realClock.now() + LEASE_MS;
  const starts: Start[] = [];
  const claims: Claim[] = [];
  for (const { schedule, target, pending } of starting) {
    const isOpen = target === null && schedule.pingDigest !== null;
    const isInstant = target === null && !isOpen;
    const history = pending.attempts > 0 ? JSON.stringify(histories.shift()) : null;
    const event = Object.assign(pending, {
      state: eventStateAfter(isInstant ? "pass" : isOpen ? "open" : "start", pending.state),
      attempts: pending.attempts + 1,
      actual: pending.actual ?? now,
      attempt_started_at: now,
      attempt_finished_at: isInstant ? now : null,
      finished_at: isInstant ? now : null,
      lease_until: target === null ? null : leaseUntil,
      deadline: isOpen ? pingDeadline(schedule.definition, pending, now) : null,
      open_in_group: isOpen ? schedule.definition.group : null,
      earlier_attempts: history,
    });
    if (event.inputs.report) event.frozen ??= freezeWindow(schedule, event);
    else event.frozen = coverWindow(schedule, event.scheduled);
    starts.push(event);
    change.announceEvent(schedule, event);
    change.results.reviewIfTroubled(schedule);
    if (isInstant) change.results.succeeded(schedule, event, now);
    else if (target === null) change.wake(TOPIC.timeOut);
    else claims.push({ schedule, event, inputs: event.inputs, target });
  }
  await startEvents(change.tx, starts);
  change.afterCommit(() => {
    for (const { pending: event } of starting) {
      if (event.attempts === 1) activity.emit("started", now - event.due_at);
      if (event.state === "SUCCEEDED") activity.emit("finished", event.state);
    }
  });
  return claims;
}

/**
 * The watched job began at the trigger's scheduled time, so the timeout counts from then, even if
 * Duly opens the attempt late.
 */
function pingDeadline({ timeout }: Definition, pending: UnfinishedEvent, now: number): number {
  const isTriggered = pending.attempts === 0 && ["ON_TIME", "REPLAY"].includes(pending.origin);
  return (isTriggered ? pending.scheduled : now) + milliseconds(timeout);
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

/** A snapshot takes an attempt of its own, and so does saying why a window cannot be resolved. */
function needsPreparing(schedule: Schedule, event: Loaded, now: number): boolean {
  return (
    event.inputs.report !== null &&
    freezeWindow(schedule, { ...event, actual: event.actual ?? now }) === null
  );
}

function freezeWindow(schedule: Schedule, event: Loaded & { actual: number }): string | null {
  const { report } = event.inputs;
  const window = report?.window
    ? resolveWindow(report.window, anchorOf(schedule, report, event))
    : null;
  return window === null || isHeld(window)
    ? null
    : JSON.stringify({ window, snapshot: null } satisfies Frozen);
}
