import type { Resumption } from "../../scheduler/api.js";
import { skippedCount } from "../../scheduler/decide/settle.js";
import type { Trigger } from "../../scheduler/model.js";
import { builder } from "../builder.js";
import { connect, pageArgs } from "../connection.js";
import { orHeld } from "../held.js";
import { CatchUpModeType } from "./enums.js";
import { ScheduleType, TriggerConnection } from "./refs.js";

const ResumptionType = builder.objectRef<Resumption>("Resumption").implement({
  description: "What a resume did, or in a preview would do, with the missed triggers.",
  fields: (t) => ({
    schedule: t.expose("schedule", { type: ScheduleType }),
    mode: t.expose("mode", { type: CatchUpModeType, description: "The one that was applied." }),
    resumedAt: t.field({ type: "DateTime", resolve: ({ settlement }) => settlement.until }),
    replayed: t.field({
      type: "SafeInt",
      resolve: ({ settlement }) => settlement.replay?.count ?? 0,
    }),
    skipped: t.field({ type: "SafeInt", resolve: ({ settlement }) => skippedCount(settlement) }),
    waiting: t.expose("waiting", {
      type: "SafeInt",
      description:
        "Events that were pending before the resume. They may start too, whatever the mode.",
    }),
    next: t.expose("next", {
      type: "DateTime",
      nullable: true,
      description: "The first trigger strictly after the resume.",
    }),
    triggers: t.field({
      type: TriggerConnection,
      description: "The missed triggers, oldest first.",
      args: pageArgs(t),
      resolve: (resumption, args, { services, caller, work }) =>
        connect(args, {
          name: "triggers",
          key: ["number"],
          keyOf: (trigger: Trigger) => [trigger.scheduled],
          fetch: (page) => work(() => services.schedules.missedTriggers(caller, resumption, page)),
        }),
    }),
  }),
});

const ResumptionResult = orHeld("ResumptionResult", ResumptionType);

builder.queryField("previewResume", (t) =>
  t.field({
    type: ResumptionResult,
    description: "What `resumeSchedule` would do now. Changes nothing.",
    args: { name: t.arg.string({ required: true }), mode: t.arg({ type: CatchUpModeType }) },
    resolve: (_, { name, mode }, { services, caller, work }) =>
      work(() => services.schedules.previewResume(caller, name, mode ?? null)),
  }),
);

builder.mutationField("resumeSchedule", (t) =>
  t.field({
    type: ResumptionResult,
    description:
      "`mode` overrides the schedule's own for this resume. It also reopens what `endSchedule` ended, with no trigger for the time between.",
    args: { name: t.arg.string({ required: true }), mode: t.arg({ type: CatchUpModeType }) },
    resolve: (_, { name, mode }, { services, caller }) =>
      services.schedules.resumeSchedule(caller, name, mode ?? null),
  }),
);
