import { isHeld } from "../../base/held.js";
import { resolveWindow } from "../../time/windows/window.js";
import type { Change } from "../change/change.js";
import { type Line, lineUp } from "../decide/overlap.js";
import { type Capacity, dealSlots } from "../decide/slots.js";
import { TOPIC } from "../environment.js";
import { attemptsOf } from "../event.js";
import {
  type EventInputs,
  type Frozen,
  isStopped,
  type Report,
  type Schedule,
  taskOf,
} from "../model.js";
import { findEvents } from "../store/events.js";
import { loadInputs } from "../store/inputs.js";
import { findFronts, type FrontEvent, type Start, startEvents } from "../store/queue.js";
import { updateTurns } from "../store/schedules.js";

/** Renewed long before it ends, and short enough that a dead worker's is taken over within 30 s. */
export const LEASE_MS = 15_000;
const INSTANT_EVENTS_PER_BATCH = 2000;

export interface Claim {
  schedule: Schedule;
  /** As it is after the claim: `attempts` is this attempt's number. */
  event: FrontEvent & { actual: number };
  inputs: EventInputs;
}

export interface Claimed {
  claims: Claim[];
  /** False if looking again at once would find the same. */
  progressed: boolean;
}

interface Turn extends Line<FrontEvent> {
  schedule: Schedule;
  /** Its events have nothing to run, so they succeed as they start and need no slot. */
  isInstant: boolean;
  /** How many it may start. Its front holds one more, to tell whether any are left. */
  share: number;
}

/** Starts what may start among these locked schedules, and notes when to look at each again. */
export async function claimEvents(
  change: Change,
  schedules: Schedule[],
  capacity: Capacity,
  runningOf: (id: number) => number,
): Promise<Claimed> {
  const { tx, environment } = change;
  const now = environment.clock.now();
  const realNow = environment.db.realClock.now();
  const canRunHere = (schedule: Schedule): boolean => {
    const task = taskOf(schedule.definition);
    return !isStopped(schedule) && (task === null || environment.actions.provides.includes(task));
  };
  for (const schedule of schedules) if (!canRunHere(schedule)) change.offerWork(schedule, now);
  const waitingLongest = schedules
    .filter(canRunHere)
    .sort(
      (left, right) =>
        Math.min(left.runAt ?? now, now) - Math.min(right.runAt ?? now, now) ||
        Number(left.runAt === null) - Number(right.runAt === null) ||
        left.servedAt - right.servedAt,
    );

  const { turns, inputsOf } = await lineUpAll(change, waitingLongest, capacity, now);
  const slots = dealSlots(
    capacity,
    turns.map(({ schedule, ready, isInstant, share }) => ({
      running: runningOf(schedule.id),
      wants: isInstant ? 0 : Math.min(ready.length, share),
    })),
  );
  const taken: (Claim & { isInstant: boolean })[] = [];
  const moved: Schedule[] = [];
  turns.forEach(({ schedule, ready, laterAt, isInstant, share }, index) => {
    const starting = ready.slice(0, isInstant ? share : slots[index]);
    for (const event of starting) {
      taken.push({
        schedule,
        isInstant,
        inputs: inputsOf(event),
        event: Object.assign(event, { actual: event.actual ?? now }),
      });
    }
    const keptPlace = starting.length === 0 ? Math.min(schedule.runAt ?? now, now) : now;
    const runAt = starting.length < ready.length ? keptPlace : laterAt;
    if (runAt === schedule.runAt && (runAt === null || starting.length === 0)) return;
    Object.assign(schedule, { runAt, servedAt: realNow } satisfies Partial<Schedule>);
    moved.push(schedule);
  });
  await start(change, taken, now, realNow);
  await updateTurns(tx, moved);
  if (taken.length > 0 && moved.some(({ runAt }) => runAt !== null && runAt <= now)) {
    change.afterCommit(() => environment.db.broadcast.tellOthers(TOPIC.dispatch, () => []));
  }
  return {
    claims: taken.filter((claim) => !claim.isInstant),
    progressed: taken.length + moved.length > 0,
  };
}

async function lineUpAll(
  { tx }: Change,
  schedules: Schedule[],
  capacity: Capacity,
  now: number,
): Promise<{ turns: Turn[]; inputsOf: (event: FrontEvent) => EventInputs }> {
  const isSideBySide = (schedule: Schedule): boolean => schedule.definition.overlap === "ALLOW";
  const sideBySide = schedules.filter(isSideBySide);
  const shareOf = (schedule: Schedule): number => {
    const { action, report } = schedule.definition;
    if (action === null && !report?.snapshotFilter)
      return Math.ceil(INSTANT_EVENTS_PER_BATCH / schedules.length);
    return isSideBySide(schedule) ? Math.max(1, Math.ceil(capacity.free / sideBySide.length)) : 1;
  };
  const wanted = (schedule: Schedule): { id: number; take: number } => ({
    id: schedule.id,
    // A running event holds the rest of its queue, so one beyond it tells nothing.
    take:
      schedule.definition.action !== null && !isSideBySide(schedule) ? 1 : shareOf(schedule) + 1,
  });
  const found = [
    ...(await findFronts(tx, sideBySide.map(wanted), true)),
    ...(await findFronts(
      tx,
      schedules.filter((schedule) => !isSideBySide(schedule)).map(wanted),
      false,
    )),
  ];
  const fronts = new Map(found.map((front) => [front[0]?.schedule_id, front]));
  const inputsOf = await loadInputs(tx, found.flat());
  const turns = schedules.map((schedule): Turn => {
    const front = fronts.get(schedule.id) ?? [];
    const { action, overlap } = schedule.definition;
    const isInstant =
      action === null &&
      front.every((event) => !needsPreparing(inputsOf(event).report, event, now));
    return {
      schedule,
      isInstant,
      share: shareOf(schedule),
      ...lineUp(overlap, front, isInstant, now),
    };
  });
  return { turns, inputsOf };
}

async function start(
  change: Change,
  taken: (Claim & { isInstant: boolean })[],
  now: number,
  realNow: number,
): Promise<void> {
  const retries = taken.map(({ event }) => event).filter((event) => event.attempts > 0);
  const stored = await findEvents(change.tx, retries);
  const histories = new Map(
    stored.map((row, index) => [retries[index], row && JSON.stringify(attemptsOf(row))]),
  );
  const starts = taken.map(({ event, inputs, isInstant }): Start => {
    event.attempts++;
    event.lease_until = isInstant ? null : realNow + LEASE_MS;
    event.frozen ??= freezeWindow(inputs.report, event);
    change.announceEvent(event);
    return {
      scheduled: event.scheduled,
      schedule_id: event.schedule_id,
      serial: event.serial,
      attempts: event.attempts,
      state: isInstant ? "SUCCEEDED" : "RUNNING",
      lease_until: event.lease_until,
      actual: event.actual,
      attempt_started_at: now,
      attempt_finished_at: isInstant ? now : null,
      finished_at: isInstant ? now : null,
      error: null,
      http_status: null,
      earlier_attempts: histories.get(event) ?? null,
      frozen: event.frozen,
    };
  });
  await startEvents(change.tx, starts);
  change.afterCommit(() => {
    const { activity } = change.environment;
    for (const { event, isInstant } of taken) {
      if (event.attempts === 1) activity.emit("started", now - event.due_at);
      if (isInstant) activity.emit("finished", "SUCCEEDED");
    }
  });
}

export function anchorOf({ anchor }: Report, event: Claim["event"]): number {
  return anchor === "SCHEDULED" ? event.scheduled : event.actual;
}

/** A snapshot takes an attempt of its own, and so does saying why a window cannot be resolved. */
function needsPreparing(report: Report | null, event: FrontEvent, now: number): boolean {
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
