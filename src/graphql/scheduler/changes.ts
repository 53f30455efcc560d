import type { ScheduleChange } from "../../scheduler/api.js";
import type { EventSummary } from "../../scheduler/tables.js";
import { builder } from "../builder.js";
import type { Context } from "../context.js";
import { EventType, ScheduleType } from "./refs.js";

const ScheduleChangeType = builder.objectRef<ScheduleChange>("ScheduleChange").implement({
  description: "`schedule` is null once it is deleted.",
  fields: (t) => ({
    name: t.exposeString("name"),
    schedule: t.expose("schedule", { type: ScheduleType, nullable: true }),
  }),
});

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
        prefix: t.arg.string({ description: "Of the schedule's name." }),
      },
      subscribe: (_, { schedule, prefix }, { services, caller }) =>
        services.schedules.eventChanges(caller, { name: schedule, prefix }),
      resolve: startReply<EventSummary>,
    }),
    scheduleChanged: t.field({
      type: ScheduleChangeType,
      description:
        "A schedule as it is now, after it was saved, stopped, resumed or deleted, or a trigger was decided.",
      args: { name: t.arg.string(), prefix: t.arg.string({ description: "Of the name." }) },
      subscribe: (_, interest, { services, caller }) =>
        services.schedules.scheduleChanges(caller, interest),
      resolve: startReply<ScheduleChange>,
    }),
  }),
});
