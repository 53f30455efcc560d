import { TOPIC } from "../../scheduler/environment.js";
import { parseEventId } from "../../scheduler/event.js";
import type { Schedule } from "../../scheduler/model.js";
import type { EventRow } from "../../scheduler/tables.js";
import { builder } from "../builder.js";
import type { Context } from "../context.js";
import { Feed } from "../feed.js";
import { EventType, loadEvent, loadSchedule, loadScheduleById, ScheduleType } from "./refs.js";

interface ScheduleChange {
  name: string;
  schedule: Schedule | null;
}

const ScheduleChangeType = builder.objectRef<ScheduleChange>("ScheduleChange").implement({
  description: "`schedule` is null once it is deleted.",
  fields: (t) => ({
    name: t.exposeString("name"),
    schedule: t.expose("schedule", { type: ScheduleType, nullable: true }),
  }),
});

async function readEvents(
  context: Context,
  ids: string[],
  scheduleName: string | null,
): Promise<EventRow[]> {
  const keys = ids.flatMap((id) => parseEventId(context.services.db.installation, id) ?? []);
  const events = await Promise.all(
    keys.map(async (key) => {
      const schedule = await loadScheduleById(context, key.schedule_id);
      return schedule && (scheduleName ?? schedule.name) === schedule.name
        ? loadEvent(context, key)
        : null;
    }),
  );
  return events.filter((event) => event !== null);
}

function startReply<Item>(item: Item, _: unknown, context: Context): Item {
  context.beginReply();
  return item;
}

builder.subscriptionType({
  description: "Over server-sent events, best effort: after a reconnect, query again.",
  fields: (t) => ({
    eventChanged: t.field({
      type: EventType,
      description: "An event as it is now. Changes in quick succession may arrive as one.",
      args: {
        schedule: t.arg.string({ description: "Only the events of the schedule with this name." }),
      },
      subscribe: (_, { schedule = null }, context) =>
        new Feed(context.services.db.broadcast, TOPIC.events, (ids) =>
          readEvents(context, ids, schedule),
        ),
      resolve: startReply<EventRow>,
    }),
    scheduleChanged: t.field({
      type: ScheduleChangeType,
      description:
        "A schedule as it is now, after it was saved, stopped, resumed or deleted, or a trigger was decided.",
      args: { name: t.arg.string() },
      subscribe: (_, args, context) =>
        new Feed(context.services.db.broadcast, TOPIC.schedules, (names) =>
          Promise.all(
            names
              .filter((name) => name === (args.name ?? name))
              .map(async (name) => ({ name, schedule: await loadSchedule(context, name) })),
          ),
        ),
      resolve: startReply<ScheduleChange>,
    }),
  }),
});
