import { isHeld } from "../../base/held.js";
import type { ScheduleChanges } from "../../scheduler/api.js";
import { undecidedCount } from "../../scheduler/decide/settle.js";
import type { Schedule } from "../../scheduler/model.js";
import { cadenceInWords, understandsCadence } from "../../time/cadences/cadence.js";
import { builder } from "../builder.js";
import { connect, pageArgs } from "../connection.js";
import type { Context } from "../context.js";
import { DeletionResult, HeldType, orHeld } from "../held.js";
import { WarningType } from "../warning.js";
import { ScheduleDefinitionType, ScheduleInputType } from "./definition.js";
import { ScheduleStateType } from "./enums.js";
import { loadSchedule, ScheduleConnection, ScheduleResult, ScheduleType } from "./refs.js";

function publicId({ id }: Schedule, { services }: Context): string {
  return `sch_${services.db.installation}_${id.toString(36)}`;
}

const TallyType = builder.objectRef<Schedule>("Tally").implement({
  description: "Adds up to every trigger that has come due.",
  fields: (t) => ({
    onTime: t.expose("onTime", { type: "SafeInt" }),
    replayed: t.expose("replayed", { type: "SafeInt" }),
    skipped: t.expose("skipped", { type: "SafeInt" }),
    undecided: t.field({
      type: "SafeInt",
      resolve: (schedule, _, { services }) => undecidedCount(schedule, services.clock.now()),
    }),
  }),
});

ScheduleType.implement({
  description: "Recurring work, with a ledger of every trigger since its creation.",
  fields: (t) => ({
    id: t.id({ resolve: (schedule, _, context) => publicId(schedule, context) }),
    name: t.exposeString("name"),
    definition: t.field({
      type: ScheduleDefinitionType,
      resolve: ({ definition, id, name, revision }) => ({ ...definition, id, name, revision }),
    }),
    inWords: t.string({
      description: "The cadence, in English.",
      resolve: ({ definition }) =>
        understandsCadence(definition.cadence)
          ? cadenceInWords(definition.cadence)
          : "A cadence that this server does not understand",
    }),
    state: t.expose("state", { type: ScheduleStateType }),
    hold: t.expose("hold", {
      type: HeldType,
      nullable: true,
      description: "Why the state is HELD.",
    }),
    createdAt: t.expose("createdAt", {
      type: "DateTime",
      description: "The ledger begins strictly after this.",
    }),
    pausedAt: t.expose("pausedAt", { type: "DateTime", nullable: true }),
    note: t.exposeString("note", {
      nullable: true,
      description: "Given with the pause, and gone with the resume.",
    }),
    next: t.field({
      type: "DateTime",
      nullable: true,
      description: "The next trigger that will fire. Null unless ACTIVE.",
      resolve: ({ state, nextAt }) => (state === "ACTIVE" ? nextAt : null),
    }),
    warnings: t.field({
      type: [WarningType],
      description:
        "What is often a mistake about it. One about a save, such as SECRET_REPLACED, is only in the reply to that save.",
      resolve: (schedule, _, { services, caller }) => services.schedules.warnings(caller, schedule),
    }),
    tally: t.field({ type: TallyType, resolve: (schedule) => schedule }),
  }),
});

const ScheduleChangesResult = orHeld(
  "ScheduleChangesResult",
  builder.objectRef<ScheduleChanges>("ScheduleChanges").implement({
    description: "How many schedules a save created, edited and left alone.",
    fields: (t) => ({
      added: t.exposeInt("added"),
      changed: t.exposeInt("changed"),
      unchanged: t.exposeInt("unchanged"),
      warnings: t.expose("warnings", {
        type: [WarningType],
        description: "Those of every input, each under its own: `inputs.3.cadence.cron`.",
      }),
    }),
  }),
);

builder.queryFields((t) => ({
  schedule: t.field({
    type: ScheduleType,
    nullable: true,
    args: { name: t.arg.string({ required: true }) },
    resolve: (_, { name }, context) => loadSchedule(context, name),
  }),
  schedules: t.field({
    type: ScheduleConnection,
    description: "By name.",
    args: {
      state: t.arg({ type: ScheduleStateType }),
      prefix: t.arg.string({ description: "Of the name." }),
      ...pageArgs(t),
    },
    resolve: (_, args, { services, caller }) =>
      connect(args, {
        name: "schedules",
        key: ["string"],
        keyOf: (schedule: Schedule) => [schedule.name],
        fetch: (page) => services.schedules.schedules(caller, args, page),
        count: () => services.schedules.countSchedules(caller, args),
      }),
  }),
}));

builder.mutationFields((t) => ({
  saveSchedule: t.field({
    type: ScheduleResult,
    description:
      "Creates or replaces the schedule of that name. Saving the same definition again changes nothing.",
    args: { input: t.arg({ type: ScheduleInputType, required: true }) },
    resolve: (_, { input }, { services, caller }) => services.schedules.saveSchedule(caller, input),
  }),
  saveSchedules: t.field({
    type: ScheduleChangesResult,
    description: "All or nothing.",
    args: { inputs: t.arg({ type: [ScheduleInputType], required: true }) },
    resolve: (_, { inputs }, { services, caller }) =>
      services.schedules.saveSchedules(caller, inputs),
  }),
  pauseSchedule: t.field({
    type: ScheduleResult,
    description:
      "From its commit on nothing starts, and what comes due is undecided. Running attempts finish.",
    args: {
      name: t.arg.string({ required: true }),
      note: t.arg.string({ description: "Why, for whoever finds it paused." }),
    },
    resolve: (_, { name, note }, { services, caller }) =>
      services.schedules.pauseSchedule(caller, name, note ?? null),
  }),
  deleteSchedule: t.field({
    type: DeletionResult,
    description: "Held if the schedule has events and `withHistory` is not true.",
    args: { name: t.arg.string({ required: true }), withHistory: t.arg.boolean() },
    resolve: async (_, { name, withHistory }, context) => {
      const deleted = await context.services.schedules.deleteSchedule(
        context.caller,
        name,
        withHistory ?? null,
      );
      return isHeld(deleted) ? deleted : { id: publicId(deleted, context) };
    },
  }),
}));
