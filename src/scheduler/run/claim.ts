// Claiming, in a transaction that has locked the schedules: read their oldest unfinished events,
// let `admit` decide, and write the starts.
import { isHeld } from "../../base/held.js";
import type { Session } from "../../db/session.js";
import { resolveWindow } from "../../time/windows/window.js";
import type { Change } from "../change/change.js";
import { type Admission, admit, type Candidate, type OpenGroup } from "../decide/admit.js";
import { type Ahead, LONGEST_WAIT_MS } from "../decide/pace.js";
import { dependencyIn, type Load, REPORT_TARGET, Slots, targetOf } from "../decide/slots.js";
import { TOPIC } from "../environment.js";
import { eventStateAfter } from "../lifecycle.js";
import { type EventInputs, type Frozen, isStopped, type Report, type Schedule } from "../model.js";
import { findAttempts } from "../store/events.js";
import { loadInputs } from "../store/inputs.js";
import { findUnfinished, type Start, startEvents, type UnfinishedEvent } from "../store/queue.js";
import { updateRunTimes } from "../store/runnable.js";

/** Renewed long before it ends, and short enough that a dead worker's is taken over within 30 s. */
export const LEASE_MS = 15_000;
const INSTANT_EVENTS_PER_BATCH = 2000;

export interface Claim {
  schedule: Schedule;
  /** As it is after the claim: `attempts` is this attempt's number. */
  event: UnfinishedEvent & { actual: number };
  inputs: EventInputs;
  target: string;
  /** It has no slot yet: see `ahead.ts`. */
  isAhead: boolean;
}

export interface Claimed {
  /** Those that have something to run. */
  claims: Claim[];
  /** False if looking again at once would find the same. */
  progressed: boolean;
  /** When they started. */
  at: number;
  /** How many started in each group. */
  groupStarts: Map<string, number>;
}

interface LoadedCandidate extends Candidate<UnfinishedEvent & { inputs: EventInputs }> {
  schedule: Schedule;
}

/** Starts what may start among these locked schedules, and notes when to look at each again. */
export async function claimEvents(
  change: Change,
  schedules: readonly Schedule[],
  groups: readonly OpenGroup[],
  load: Load,
  ahead: Ahead,
): Promise<Claimed> {
  const { clock, actions } = change.environment;
  const canRunHere = (schedule: Schedule): boolean => {
    const { requirement } = schedule;
    return !isStopped(schedule) && (requirement === null || actions.provides.includes(requirement));
  };
  for (const schedule of schedules) {
    if (!canRunHere(schedule)) change.offerWork(schedule, clock.now());
  }
  const candidates = await read(change, schedules.filter(canRunHere), groups, load, ahead);
  // This becomes `actual`, so it is taken as late as it can be.
  const now = clock.now();
  return write(change, admit(candidates, groups, load, now, ahead.most), now);
}

async function read(
  { tx, environment }: Change,
  schedules: readonly Schedule[],
  groups: readonly OpenGroup[],
  load: Load,
  ahead: Ahead,
): Promise<LoadedCandidate[]> {
  const now = environment.clock.now();
  const groupStarts = new Map(groups.map(({ name, mostStarts }) => [name, mostStarts]));
  const isSideBySide = (schedule: Schedule): boolean => schedule.definition.overlap === "ALLOW";
  const isQuick = ({ target, definition }: Schedule): boolean =>
    target !== null && definition.group === null && ahead.quick.has(dependencyIn(target));
  const sideBySide = schedules.filter(isSideBySide);
  const slotsEach = Math.ceil(new Slots(load).available / sideBySide.length);
  const aheadEach = Math.ceil(ahead.most / sideBySide.filter(isQuick).length);
  const mostStartsOf = (schedule: Schedule): number => {
    const { action, report, group } = schedule.definition;
    if (group !== null) return groupStarts.get(group) ?? 0;
    if (action === null && !report?.snapshotFilter)
      return Math.ceil(INSTANT_EVENTS_PER_BATCH / schedules.length);
    if (!isSideBySide(schedule)) return 1;
    return Math.max(1, slotsEach) + (isQuick(schedule) ? aheadEach : 0);
  };
  const find = (wanted: Schedule[], isAllowed: boolean): Promise<UnfinishedEvent[][]> =>
    findUnfinished(
      tx,
      wanted.map((schedule) => ({
        id: schedule.id,
        // A running event blocks the rest of its queue, so one beyond it tells nothing.
        take: schedule.definition.action !== null && !isAllowed ? 1 : mostStartsOf(schedule) + 1,
      })),
      isAllowed,
    );
  const queues = schedules.filter((schedule) => !isSideBySide(schedule));
  const found = [...(await find(sideBySide, true)), ...(await find(queues, false))];
  const inputsOf = await loadInputs(tx, found.flat());
  const bySchedule = new Map(found.map((events) => [events[0]?.schedule_id, events]));
  return schedules.map((schedule) => {
    const events = (bySchedule.get(schedule.id) ?? []).map((event) =>
      Object.assign(event, { inputs: inputsOf(event) }),
    );
    // An event keeps the report that it was recorded with, which its schedule may no longer have.
    const target =
      targetOf(schedule.definition, environment.actions) ??
      (events.some((event) => needsPreparing(event.inputs.report, event, now))
        ? REPORT_TARGET
        : null);
    const mayWait = isQuick(schedule) && events.every((event) => canWait(event, now));
    return { schedule, events, target, mostStarts: mostStartsOf(schedule), mayWait };
  });
}

/** Only a plain first attempt can begin a moment after its claim, or be undone, with no harm. */
function canWait(event: LoadedCandidate["events"][number], now: number): boolean {
  const { attempts, inputs, expires_at } = event;
  return attempts === 0 && !inputs.report && (expires_at ?? Infinity) > now + 2 * LONGEST_WAIT_MS;
}

async function write(
  change: Change,
  admissions: readonly Admission<LoadedCandidate>[],
  now: number,
): Promise<Claimed> {
  const { db } = change.environment;
  const claims = await writeStarts(change, admissions, now);
  const moved = admissions.filter(
    ({ candidate: { schedule, target }, starting, runAt, groupOrder }) =>
      runAt !== schedule.runAt ||
      groupOrder !== schedule.groupOrder ||
      target !== schedule.target ||
      (runAt !== null && starting.length > 0),
  );
  const servedAt = db.realClock.now();
  await updateRunTimes(
    change.tx,
    moved.map(({ candidate: { schedule, target }, runAt, groupOrder }) =>
      Object.assign(schedule, { runAt, groupOrder, target, servedAt }),
    ),
  );
  const groupStarts = new Map<string, number>();
  for (const { candidate, starting } of admissions) {
    const { group } = candidate.schedule.definition;
    if (group !== null && starting.length > 0)
      groupStarts.set(group, (groupStarts.get(group) ?? 0) + starting.length);
  }
  const hasStarted = admissions.some(({ starting }) => starting.length > 0);
  const progressed = hasStarted || moved.length > 0;
  // Another server may have the slots, or the task, for what is left.
  const isWorkLeft = ({ candidate, runAt }: Admission<LoadedCandidate>): boolean =>
    candidate.schedule.definition.group !== null || (hasStarted && (runAt ?? Infinity) <= now);
  if (admissions.some(isWorkLeft))
    change.afterCommit(() => db.broadcast.tellOthers(TOPIC.dispatch, () => []));
  if (admissions.some(({ hasExpired }) => hasExpired)) change.wake(TOPIC.expire);
  return { claims, progressed, at: now, groupStarts };
}

async function writeStarts(
  change: Change,
  admissions: readonly Admission<LoadedCandidate>[],
  now: number,
): Promise<Claim[]> {
  const { db, activity } = change.environment;
  const histories = await readHistories(
    change.tx,
    admissions.flatMap(({ starting }) => starting),
  );
  const leaseUntil = db.realClock.now() + LEASE_MS;
  const starts: Start[] = [];
  const claims: Claim[] = [];
  const delays: number[] = [];
  for (const { candidate, starting, ahead } of admissions) {
    const { schedule, target } = candidate;
    const isInstant = target === null;
    for (const [index, pending] of starting.entries()) {
      const event = Object.assign(pending, {
        state: eventStateAfter(isInstant ? "pass" : "start", pending.state),
        attempts: pending.attempts + 1,
        actual: pending.actual ?? now,
        attempt_started_at: now,
        lease_until: isInstant ? null : leaseUntil,
      });
      event.frozen ??= freezeWindow(event.inputs.report, event);
      starts.push({
        scheduled: event.scheduled,
        schedule_id: event.schedule_id,
        serial: event.serial,
        attempts: event.attempts,
        state: event.state,
        lease_until: event.lease_until,
        actual: event.actual,
        frozen: event.frozen,
        attempt_started_at: now,
        attempt_finished_at: isInstant ? now : null,
        finished_at: isInstant ? now : null,
        earlier_attempts: histories.get(event) ?? null,
      });
      change.announceEvent(event);
      const isAhead = index >= starting.length - ahead;
      if (event.attempts === 1 && !isAhead) delays.push(now - event.due_at);
      if (!isInstant) claims.push({ schedule, event, inputs: event.inputs, target, isAhead });
    }
    if (isInstant && starting.length > 0) change.succeeded(schedule, now);
  }
  await startEvents(change.tx, starts);
  change.afterCommit(() => {
    for (const delay of delays) activity.emit("started", delay);
    for (const { state } of starts) if (state === "SUCCEEDED") activity.emit("finished", state);
  });
  return claims;
}

/** A row has room for one attempt, so a retry first moves the earlier ones into a list. */
async function readHistories(
  tx: Session,
  events: readonly UnfinishedEvent[],
): Promise<Map<UnfinishedEvent | undefined, string | null>> {
  const retries = events.filter(({ attempts }) => attempts > 0);
  const histories = await findAttempts(tx, retries);
  return new Map(histories.map((attempts, index) => [retries[index], JSON.stringify(attempts)]));
}

export function anchorOf({ anchor }: Report, event: Claim["event"]): number {
  return anchor === "SCHEDULED" ? (event.nominal ?? event.scheduled) : event.actual;
}

/** A snapshot takes an attempt of its own, and so does saying why a window cannot be resolved. */
function needsPreparing(report: Report | null, event: UnfinishedEvent, now: number): boolean {
  return (
    report !== null && freezeWindow(report, { ...event, actual: event.actual ?? now }) === null
  );
}

function freezeWindow(report: Report | null, event: Claim["event"]): string | null {
  const window = report?.window ? resolveWindow(report.window, anchorOf(report, event)) : null;
  return window === null || isHeld(window)
    ? null
    : JSON.stringify({ window, snapshot: null } satisfies Frozen);
}
