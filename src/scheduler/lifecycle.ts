// Every way in which a schedule or an event changes state. No other file chooses a state: each
// names a transition here. This says only what may follow what; when it does is up to the caller.
// docs/schedules.md and docs/contributing.md draw the two tables, and a test keeps them true.
import type { EventState, Schedule, ScheduleState } from "./model.js";

export interface Transition<State> {
  /** Empty where the transition creates the schedule or event. */
  readonly from: readonly State[];
  readonly to: State;
}

export const SCHEDULE_TRANSITIONS = {
  create: { from: [], to: "ACTIVE" },
  pause: { from: ["ACTIVE", "ENDED"], to: "PAUSED" },
  /** An attempt that was running at a pause, or after the last trigger, can still cause a hold. */
  hold: { from: ["ACTIVE", "PAUSED", "ENDED"], to: "HELD" },
  resume: { from: ["PAUSED", "HELD"], to: "ACTIVE" },
  /** The cursor has passed the last trigger. */
  runOut: { from: ["ACTIVE"], to: "ENDED" },
  /** A new cadence gives it triggers again. */
  extend: { from: ["ENDED"], to: "ACTIVE" },
  /** By a person. No save extends it then. */
  end: { from: ["ACTIVE", "PAUSED", "HELD"], to: "ENDED" },
  /** A resume of one that a person ended. */
  reopen: { from: ["ENDED"], to: "ACTIVE" },
} as const satisfies Record<string, Transition<ScheduleState>>;

export const EVENT_TRANSITIONS = {
  queue: { from: [], to: "QUEUED" },
  /** Where events run side by side, one with a short jitter must not queue behind a long one. */
  delay: { from: [], to: "WAITING" },
  /** A job is to run before its time, so it leaves the queue of those that are due in order. */
  hurry: { from: ["QUEUED"], to: "WAITING" },
  start: { from: ["QUEUED", "WAITING"], to: "RUNNING" },
  /** A condition, such as `after`, does not let it begin yet. */
  await: { from: ["QUEUED", "WAITING"], to: "WAITING" },
  /** A condition cannot be met, so it fails with no attempt. */
  failUnmet: { from: ["QUEUED", "WAITING"], to: "FAILED" },
  /** It has nothing to run, so it succeeds as it starts. */
  pass: { from: ["QUEUED", "WAITING"], to: "SUCCEEDED" },
  /** It has nothing to run, and waits for a ping. */
  open: { from: ["QUEUED", "WAITING"], to: "OPEN" },
  /** Its action has handed the work over, and waits to hear how it ended. */
  defer: { from: ["RUNNING"], to: "OPEN" },
  /** A ping has come after the attempt timed out. */
  hearLate: { from: ["FAILED"], to: "OPEN" },
  succeed: { from: ["RUNNING", "OPEN"], to: "SUCCEEDED" },
  /** The attempt failed or was cut short, and another will follow. */
  backOff: { from: ["RUNNING", "OPEN"], to: "WAITING" },
  fail: { from: ["RUNNING", "OPEN"], to: "FAILED" },
  cancel: { from: ["QUEUED", "WAITING"], to: "CANCELLED" },
  /** Its schedule's `expireAfter` has passed. */
  expire: { from: ["QUEUED", "WAITING"], to: "CANCELLED" },
  /** The same, after an attempt that was interrupted, so that its work may be half done. */
  expireInterrupted: { from: ["QUEUED", "WAITING"], to: "FAILED" },
  /** The attempt was taken for interrupted, and then its success arrived. */
  succeedLate: { from: ["QUEUED", "WAITING", "FAILED", "CANCELLED"], to: "SUCCEEDED" },
  /** The attempt has ended, after someone asked to abort it. */
  abort: { from: ["RUNNING", "OPEN"], to: "CANCELLED" },
  /** Someone has seen the failure, so it no longer asks for attention. */
  dismiss: { from: ["FAILED"], to: "FAILED" },
  retry: { from: ["FAILED", "CANCELLED"], to: "QUEUED" },
} as const satisfies Record<string, Transition<EventState>>;

export type ScheduleTransition = keyof typeof SCHEDULE_TRANSITIONS;
export type EventTransition = keyof typeof EVENT_TRANSITIONS;

export function scheduleCan(name: ScheduleTransition, { state }: Schedule): boolean {
  const { from }: Transition<ScheduleState> = SCHEDULE_TRANSITIONS[name];
  return from.includes(state);
}

/** Returns false, and changes nothing, where the schedule's state does not allow it. */
export function transitionSchedule(name: ScheduleTransition, schedule: Schedule): boolean {
  if (!scheduleCan(name, schedule)) return false;
  schedule.state = SCHEDULE_TRANSITIONS[name].to;
  return true;
}

/** Throws where `from` does not allow it. Leave `from` out for an event that is being created. */
export function eventStateAfter(name: EventTransition, from?: EventState): EventState {
  const transition: Transition<EventState> = EVENT_TRANSITIONS[name];
  if (from ? transition.from.includes(from) : transition.from.length === 0) return transition.to;
  throw new Error(`An event that is ${from ?? "new"} cannot ${name}.`);
}
