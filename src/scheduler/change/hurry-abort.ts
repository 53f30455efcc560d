// What an operator does to an event that is under way: start its retry at once, or stop it.
import { setTimeout as sleep } from "node:timers/promises";
import { conflict, type Held, isHeld } from "../../base/held.js";
import { stopwatch } from "../../time/clock.js";
import { ABORTED } from "../decide/retry.js";
import { type Asked, TOPIC } from "../environment.js";
import { statusOf } from "../event.js";
import { eventStateAfter } from "../lifecycle.js";
import { endOpenAttempts } from "../run/open.js";
import { hurryEvent, requestAbort } from "../store/endings.js";
import { findEvents } from "../store/events.js";
import type { EventSummary } from "../tables.js";
import { refuseRetry } from "./allowed.js";
import { changeEvent, moveEvent } from "./retry-cancel.js";

/**
 * Long enough for the attempt's server to notice the request, and for a command's five seconds to
 * exit.
 */
const ABORT_PATIENCE_MS = 10_000;
const ABORT_POLL_MS = 25;

/** Makes an event due now. A failed or cancelled one is retried first. */
export async function retryEventNow(environment: Asked, id: string): Promise<EventSummary | Held> {
  const hurried = await hurry(environment, id);
  if (hurried) return hurried;
  const retried = await moveEvent(environment, "retry", id);
  const isForLater = !isHeld(retried) && retried.due_at > environment.clock.now();
  return (isForLater && (await hurry(environment, id))) || retried;
}

/** Null unless the event is pending. */
function hurry(environment: Asked, id: string): Promise<EventSummary | Held | null> {
  return changeEvent(environment, id, async (change, schedule, event) => {
    if (statusOf(event) !== "PENDING") return null;
    const refusal = await refuseRetry(change.tx, environment, schedule, event);
    if (refusal) return refusal;
    const due_at = Math.min(event.due_at, environment.clock.now());
    const isEarly = event.state === "QUEUED" && due_at < event.scheduled;
    const state = isEarly ? eventStateAfter("hurry", event.state) : event.state;
    await hurryEvent(change.tx, { ...event, state, due_at });
    if (due_at < event.due_at) change.noteEvent(schedule, event);
    change.announceEvent(schedule, event);
    change.offerWork(schedule, due_at);
    return { ...event, state, due_at };
  });
}

/** Returns once the attempt has ended, or with the event still RUNNING if its server is silent. */
export async function abortEvent(environment: Asked, id: string): Promise<EventSummary | Held> {
  const aborted = await changeEvent(environment, id, async (change, schedule, event) => {
    const status = statusOf(event);
    if (status !== "RUNNING") {
      const advice = status === "PENDING" ? " Use cancelEvent." : "";
      return conflict(
        "id",
        `The event is ${status}. Only a running event can be aborted.${advice}`,
      );
    }
    await requestAbort(change.tx, event);
    change.noteEvent(schedule, event);
    if (event.state === "RUNNING") change.wake(TOPIC.abort);
    else await endOpenAttempts(change, [{ schedule, event, ending: ABORTED }]);
    return event;
  });
  if (isHeld(aborted)) return aborted;
  for (const deadline = stopwatch() + ABORT_PATIENCE_MS; ; await sleep(ABORT_POLL_MS)) {
    const [event] = await findEvents(environment.db.read, [aborted]);
    if (event?.state !== "RUNNING" || stopwatch() > deadline) return event ?? aborted;
  }
}
