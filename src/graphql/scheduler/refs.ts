// Schedules, triggers and events refer to each other, so their types are named here and filled in
// by a file each.
import { slicesOf } from "../../base/slices.js";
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

/**
 * Reads a few at a time and counts them into the reply, so that one which is too large stops early.
 * Keys with the same `identity` are read once, and counted for each field that shows them.
 */
export function loadJson<Key>(
  { countBytes, load, readJson }: Context,
  name: string,
  wanted: { key: Key; identity: string },
  fetch: (keys: Key[]) => Promise<(string | null)[]>,
): Promise<unknown> {
  return load(name, wanted, async (fields) => {
    const byIdentity = new Map<string, { key: Key; positions: number[] }>();
    for (const [position, { key, identity }] of fields.entries()) {
      if (!byIdentity.has(identity)) byIdentity.set(identity, { key, positions: [] });
      byIdentity.get(identity)?.positions.push(position);
    }
    const distinct = [...byIdentity.values()];
    const values: unknown[] = [];
    const read = async (some: typeof distinct): Promise<void> => {
      // This throws if the reply was refused while it waited.
      countBytes(0);
      const texts = await fetch(some.map(({ key }) => key));
      for (const [index, { positions }] of some.entries())
        for (const position of positions) values[position] = readJson(texts[index] ?? "null");
    };
    // One event's payload, as in a subscription, never waits behind the reads of large replies.
    if (fields.length === 1) await read(distinct);
    else
      for (const some of slicesOf(distinct, LARGE_VALUES_PER_READ))
        await readLargeValues(() => read(some));
    return values;
  });
}

export function loadPayload(context: Context, key: InputsKey): Promise<unknown> {
  const identity = `${key.schedule_id} ${key.revision}`;
  return loadJson(context, "payload", { key, identity }, (keys) =>
    context.services.schedules.payloads(context.caller, keys),
  );
}
