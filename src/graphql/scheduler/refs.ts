// Schedules, triggers and events refer to each other, so their types are named here and filled in
// by a file each.
import type { Schedule, Trigger } from "../../scheduler/model.js";
import { findEvents } from "../../scheduler/store/events.js";
import { findSchedules } from "../../scheduler/store/schedules.js";
import { type InputsKey, loadInputs } from "../../scheduler/store/inputs.js";
import type { EventKey, EventRow } from "../../scheduler/tables.js";
import { builder } from "../builder.js";
import { connectionType } from "../connection.js";
import type { Context } from "../context.js";
import { orHeld } from "../held.js";

export const ScheduleType = builder.objectRef<Schedule>("Schedule");
export const TriggerType = builder.objectRef<Trigger>("Trigger");
export const EventType = builder.objectRef<EventRow>("Event");

export const ScheduleConnection = connectionType("Schedule", ScheduleType, { totalCount: true });
export const TriggerConnection = connectionType("Trigger", TriggerType, { totalCount: false });
export const EventConnection = connectionType("Event", EventType, { totalCount: true });

export const ScheduleResult = orHeld("ScheduleResult", ScheduleType);
export const EventResult = orHeld("EventResult", EventType);

export function loadScheduleById(
  { load, services }: Context,
  id: number,
): Promise<Schedule | null> {
  return load("scheduleById", id, async (ids) => {
    const found = new Map(
      (await findSchedules(services.db.read, { ids })).map((each) => [each.id, each]),
    );
    return ids.map((each) => found.get(each) ?? null);
  });
}

export function loadSchedule({ load, services }: Context, name: string): Promise<Schedule | null> {
  return load("schedule", name, async (names) => {
    const found = new Map(
      (await findSchedules(services.db.read, { names })).map((each) => [each.name, each]),
    );
    return names.map((each) => found.get(each) ?? null);
  });
}

export function loadEvent({ load, services }: Context, key: EventKey): Promise<EventRow | null> {
  return load("event", key, (keys) => findEvents(services.db.read, keys));
}

export async function loadPayload(
  { load, services, readJson }: Context,
  key: InputsKey,
): Promise<unknown> {
  const text = await load("payload", key, async (keys) => {
    const inputsOf = await loadInputs(services.db.read, keys);
    return keys.map((each) => inputsOf(each).payload);
  });
  return readJson(text);
}
