// Checks payloads against their task's schema before they are stored. That runs a user's code, so it
// comes before the transaction. A process that lacks the task checks only that JSON keeps the payload.
import { refuseAction } from "../../actions/access.js";
import { type Held, isHeld } from "../../base/held.js";
import { toPayload } from "../../base/payload.js";
import type { Session } from "../../db/session.js";
import { definePayload, type ScheduleInput } from "../decide/definition.js";
import type { Asked } from "../environment.js";
import type { Schedule } from "../model.js";
import { payloadOfSchedule } from "../store/inputs.js";
import { findSchedules } from "../store/schedules.js";
import type { Locate } from "./draft.js";

export interface ScheduleWithPayload {
  schedule: Schedule;
  /** JSON text. */
  payload: string;
}

export async function findWithPayload(
  session: Session,
  { caller }: Asked,
  name: string,
): Promise<ScheduleWithPayload | null> {
  const [schedule] = await findSchedules(session, { names: [name], seenBy: caller });
  return schedule ? { schedule, payload: await payloadOfSchedule(session, schedule) } : null;
}

/** As JSON text, the payload for a manual event: the given one, even null, or else the schedule's. */
export async function checkedPayload(
  { actions }: Asked,
  { schedule, payload: own }: ScheduleWithPayload,
  given: unknown,
): Promise<string | Held> {
  const payload = toPayload(given === undefined ? JSON.parse(own) : given);
  const text = definePayload(payload.json);
  if (isHeld(text)) return text;
  return (await actions.checkPayload(schedule.definition.action ?? {}, payload)) ?? text;
}

export async function checkSavedPayloads(
  { actions, caller }: Asked,
  inputs: readonly ScheduleInput[],
  locate: Locate,
): Promise<Held | null> {
  for (const [index, { action, cadence, payload }] of inputs.entries()) {
    // An on-demand schedule needs no payload, since its jobs bring their own. A task that the
    // caller may not use is left for the save to refuse.
    if (!action || (cadence.onDemand && payload == null) || refuseAction(caller, action)) continue;
    const text = definePayload(payload ?? null);
    const misfit = isHeld(text) ? text : await actions.checkPayload(action, toPayload(payload));
    if (misfit) return locate(index, misfit);
  }
  return null;
}
