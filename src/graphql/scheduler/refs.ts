// Schedules, triggers and events refer to each other, so their types are named here and filled in
// by a file each.
import type { InputsKey } from "../../scheduler/api.js";
import type { Schedule, Trigger } from "../../scheduler/model.js";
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
  { load, services, caller }: Context,
  id: number,
): Promise<Schedule | null> {
  return load("scheduleById", id, (ids) => services.schedules.schedulesById(caller, ids));
}

export function loadSchedule(
  { load, services, caller }: Context,
  name: string,
): Promise<Schedule | null> {
  return load("schedule", name, (names) => services.schedules.schedulesByName(caller, names));
}

export function loadEvent(
  { load, services, caller }: Context,
  key: EventKey,
): Promise<EventRow | null> {
  return load("event", key, (keys) => services.schedules.eventsByKey(caller, keys));
}

export async function loadPayload(
  { load, services, caller, readJson }: Context,
  key: InputsKey,
): Promise<unknown> {
  return readJson(await load("payload", key, (keys) => services.schedules.payloads(caller, keys)));
}
