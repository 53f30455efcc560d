// One extra event, outside the ledger.
import { conflict, type Held, isHeld } from "../../base/held.js";
import { checkName } from "../../base/limits.js";
import type { Session } from "../../db/session.js";
import { definePayload, sameInputs } from "../decide/definition.js";
import { expiresAt } from "../decide/retry.js";
import type { Asked } from "../environment.js";
import { newSerial } from "../event.js";
import { eventStateAfter } from "../lifecycle.js";
import type { Schedule } from "../model.js";
import { findByRunKey, findEvents } from "../store/events.js";
import { insertInputs, loadInputs, nextOneOffRevision } from "../store/inputs.js";
import type { EventSummary } from "../tables.js";
import { refuseRun } from "./allowed.js";
import { changeSchedule } from "./settle.js";

export interface ManualRun {
  key?: string | null;
  /** In place of the schedule's own. */
  payload?: unknown;
}

export async function runSchedule(
  environment: Asked,
  name: string,
  { key: runKey = null, payload: given }: ManualRun,
): Promise<EventSummary | Held> {
  const badKey = runKey === null ? null : checkName("key", runKey);
  if (badKey) return badKey;
  const payload = given == null ? null : definePayload(given);
  if (isHeld(payload)) return payload;
  return changeSchedule(environment, name, async (change, schedule) => {
    const refusal = await refuseRun(change.tx, environment, schedule);
    if (refusal) return refusal;
    const earlier =
      runKey === null ? undefined : await findByRunKey(change.tx, schedule.id, runKey);
    if (earlier) return (await checkSamePayload(change.tx, earlier, payload)) ?? earlier;
    const now = environment.clock.now();
    const key = {
      scheduled: now,
      schedule_id: schedule.id,
      serial: newSerial(),
    };
    change.addEvent(schedule, {
      ...key,
      origin: "MANUAL",
      revision:
        payload === null
          ? schedule.inputsRevision
          : await storePayload(change.tx, schedule, payload, now),
      state: eventStateAfter("queue"),
      due_at: now,
      wake_at: null,
      run_key: runKey,
      nominal: null,
      expires_at: expiresAt(schedule.definition, now),
    });
    change.noteEvent(schedule, key);
    await change.flush();
    return (await findEvents(change.tx, [key]))[0] as EventSummary;
  });
}

/** A key with another payload is another request, which must not be answered as if it had run. */
async function checkSamePayload(
  tx: Session,
  earlier: EventSummary,
  payload: string | null,
): Promise<Held | null> {
  if (payload === null) return null;
  const stored = (await loadInputs(tx, [earlier]))(earlier);
  if (sameInputs(stored, { ...stored, payload })) return null;
  return conflict(
    "key",
    "An event with this key has another payload. Use a new key for a new event.",
  );
}

/** Stores a payload for one event, and returns its revision. */
async function storePayload(
  tx: Session,
  schedule: Schedule,
  payload: string,
  now: number,
): Promise<number> {
  const revision = await nextOneOffRevision(tx, schedule.id, now);
  await insertInputs(tx, [
    { schedule_id: schedule.id, revision, payload, report: schedule.definition.report },
  ]);
  return revision;
}
