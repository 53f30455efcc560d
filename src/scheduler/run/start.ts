// Stores the start of attempts, in a transaction that has locked their schedules. An event with an
// action becomes RUNNING, one that waits for a ping becomes OPEN, and any other succeeds at once.
import { isHeld } from "../../base/held.js";
import { resolveWindow } from "../../time/windows/window.js";
import type { Change } from "../change/change.js";
import { anchorOf } from "../decide/anchor.js";
import { coverWindow } from "../decide/cover.js";
import { milliseconds } from "../decide/durations.js";
import type { Asking } from "../decide/readiness.js";
import { TOPIC } from "../environment.js";
import { eventStateAfter } from "../lifecycle.js";
import type { Definition, EventInputs, Frozen, Schedule } from "../model.js";
import { findAttempts } from "../store/events.js";
import { type Start, startEvents, type UnfinishedEvent } from "../store/queue.js";
import { LEASE_MS } from "./lease-times.js";

export type Loaded = Asking["event"];

export interface Claim {
  schedule: Schedule;
  /** As it is after the claim: `attempts` is this attempt's number. */
  event: UnfinishedEvent & { actual: number };
  inputs: EventInputs;
  target: string;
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

/** A snapshot takes an attempt of its own, and so does saying why a window cannot be resolved. */
export function needsPreparing(schedule: Schedule, event: Loaded, now: number): boolean {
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
