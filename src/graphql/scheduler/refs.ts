// Schedules, triggers and events refer to each other, so their types are named here and filled in
// by a file each.
import type { InputsKey } from "../../scheduler/api.js";
import type { Schedule, Trigger } from "../../scheduler/model.js";
import type { EventSummary } from "../../scheduler/tables.js";
import { builder } from "../builder.js";
import { connectionType } from "../connection.js";
import type { Context } from "../context.js";
import { orHeld } from "../held.js";
import { LARGE_VALUES_PER_READ, readLargeValues } from "../turns.js";

export const ScheduleType = builder.objectRef<Schedule>("Schedule");
export const TriggerType = builder.objectRef<Trigger>("Trigger");
export const EventType = builder.objectRef<EventSummary>("Event");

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

/** Reads a few at a time and counts them into the reply, so that one which is too large stops early. */
export function loadJson<Key>(
  { countBytes, load, readJson }: Context,
  name: string,
  key: Key,
  fetch: (keys: Key[]) => Promise<(string | null)[]>,
): Promise<unknown> {
  // In a box of its own, a key that two fields ask for is counted twice.
  return load(name, { key }, async (boxes) => {
    const read = async (some: typeof boxes): Promise<unknown[]> => {
      // This throws if the reply was refused while it waited.
      countBytes(0);
      return (await fetch(some.map((box) => box.key))).map((text) => readJson(text ?? "null"));
    };
    // One event's payload, as in a subscription, never waits behind the reads of large replies.
    if (boxes.length === 1) return read(boxes);
    const values: unknown[] = [];
    for (let start = 0; start < boxes.length; start += LARGE_VALUES_PER_READ) {
      const some = boxes.slice(start, start + LARGE_VALUES_PER_READ);
      values.push(...(await readLargeValues(() => read(some))));
    }
    return values;
  });
}

export function loadPayload(context: Context, key: InputsKey): Promise<unknown> {
  return loadJson(context, "payload", key, (keys) =>
    context.services.schedules.payloads(context.caller, keys),
  );
}
