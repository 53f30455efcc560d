import { readingOrder } from "../../base/page.js";
import type { Trigger } from "../../scheduler/model.js";
import { builder } from "../builder.js";
import { connect, twoWayPageArgs } from "../connection.js";
import { orHeld } from "../held.js";
import { OrderType, SkipReasonType, TriggerOutcomeType } from "./enums.js";
import { EventType, ScheduleType, TriggerConnection, TriggerType } from "./refs.js";

TriggerType.implement({
  description: "One moment at which a schedule is due, and what became of it.",
  fields: (t) => ({
    schedule: t.expose("schedule", { type: ScheduleType }),
    scheduled: t.expose("scheduled", { type: "DateTime" }),
    outcome: t.expose("outcome", { type: TriggerOutcomeType }),
    skipReason: t.expose("skipReason", { type: SkipReasonType, nullable: true }),
    event: t.field({
      type: EventType,
      nullable: true,
      description: "For a skipped trigger, its backfilled event.",
      resolve: (trigger, _, { load, services, caller }) =>
        trigger.outcome === "UPCOMING" || trigger.outcome === "UNDECIDED"
          ? null
          : load("triggerEvent", trigger, (triggers) =>
              services.schedules.eventsOfTriggers(caller, triggers),
            ),
    }),
  }),
});

builder.objectField(ScheduleType, "triggers", (t) =>
  t.field({
    type: TriggerConnection,
    description: "Triggers in [from, to). By default all up to and including now.",
    args: {
      from: t.arg({ type: "DateTime" }),
      to: t.arg({ type: "DateTime" }),
      outcome: t.arg({ type: TriggerOutcomeType }),
      order: t.arg({ type: OrderType, required: true, defaultValue: "OLDEST_FIRST" }),
      ...twoWayPageArgs(t),
    },
    resolve: (schedule, args, { services, caller, loadLists, work }) => {
      const { from = null, to = null, outcome = null, order } = args;
      return connect(args, {
        name: "triggers",
        key: ["number"],
        keyOf: (trigger: Trigger) => [trigger.scheduled],
        fetch: (page) =>
          loadLists(`triggers ${JSON.stringify(args)}`, schedule, page.limit, (schedules) =>
            work(() =>
              services.schedules.triggersOfEach(
                caller,
                schedules,
                { from, to, outcome, order: readingOrder(order, page) },
                page,
              ),
            ),
          ),
      });
    },
  }),
);

builder.queryField("triggers", (t) =>
  t.field({
    type: TriggerConnection,
    description: "Every schedule's triggers in [from, to), by schedule name, then time.",
    args: {
      from: t.arg({ type: "DateTime", required: true }),
      to: t.arg({ type: "DateTime", required: true }),
      outcome: t.arg({ type: TriggerOutcomeType }),
      prefix: t.arg.string({ description: "Of the schedule's name." }),
      ...twoWayPageArgs(t),
    },
    resolve: (_, args, { services, caller, work }) => {
      const { from, to, outcome = null, prefix = null } = args;
      return connect(args, {
        name: "allTriggers",
        key: ["string", "number"],
        keyOf: (trigger: Trigger) => [trigger.schedule.name, trigger.scheduled],
        fetch: (page) =>
          work(() =>
            services.schedules.triggers(
              caller,
              prefix,
              { from, to, outcome, order: readingOrder("OLDEST_FIRST", page) },
              page,
            ),
          ),
      });
    },
  }),
);

const TriggerResult = orHeld("TriggerResult", TriggerType);

builder.mutationFields((t) => {
  const args = {
    name: t.arg.string({ required: true }),
    scheduled: t.arg({
      type: "DateTime",
      required: true,
      description: "The trigger's exact time.",
    }),
  };
  return {
    skipTrigger: t.field({
      type: TriggerResult,
      description:
        "Marks one upcoming trigger to be skipped, also in an outage or a pause. The mark follows its period through an edit.",
      args,
      resolve: (_, { name, scheduled }, { services, caller }) =>
        services.schedules.skipTrigger(caller, name, scheduled),
    }),
    unskipTrigger: t.field({
      type: TriggerResult,
      description: "Takes a `skipTrigger` back, until the trigger's time.",
      args,
      resolve: (_, { name, scheduled }, { services, caller }) =>
        services.schedules.unskipTrigger(caller, name, scheduled),
    }),
  };
});
