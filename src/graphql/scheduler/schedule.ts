import { isHeld } from "../../base/held.js";
import type { ScheduleChanges } from "../../scheduler/api.js";
import { markedUpTo, triggersOf } from "../../scheduler/decide/cadence.js";
import { undecidedCount } from "../../scheduler/decide/settle.js";
import type { Schedule } from "../../scheduler/model.js";
import { cadenceInWords } from "../../time/cadences/cadence.js";
import { builder } from "../builder.js";
import { connect, twoWayPageArgs } from "../connection.js";
import type { Context } from "../context.js";
import { DeletionResult, HeldType, orHeld } from "../held.js";
import { defineNode } from "../node.js";
import { WarningType } from "../warning.js";
import { definitionOf, ScheduleDefinitionType, ScheduleInputType } from "./definition.js";
import { HealthType, ScheduleStateType } from "./enums.js";
import {
  loadSchedule,
  loadScheduleById,
  ScheduleConnection,
  ScheduleResult,
  ScheduleType,
} from "./refs.js";

function publicId({ id }: Schedule, { services }: Context): string {
  return `sch_${services.db.installation}_${id.toString(36)}`;
}

const TallyType = builder.objectRef<Schedule>("Tally").implement({
  description: "Adds up to every trigger that has come due.",
  fields: (t) => ({
    onTime: t.expose("onTime", { type: "SafeInt" }),
    replayed: t.expose("replayed", { type: "SafeInt" }),
    skipped: t.field({
      type: "SafeInt",
      // A marked trigger that came due in a pause is stored only by the resume.
      resolve: (schedule, _, { services }) =>
        schedule.skipped + markedUpTo(schedule, services.clock.now()).length,
    }),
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
      resolve: definitionOf,
    }),
    inWords: t.string({
      description: "The cadence, in English.",
      resolve: ({ definition }) => cadenceInWords(definition.cadence),
    }),
    state: t.expose("state", { type: ScheduleStateType }),
    hold: t.expose("hold", {
      type: HeldType,
      nullable: true,
      description: "Why the state is HELD.",
    }),
    createdAt: t.expose("createdAt", {
      type: "DateTime",
      description: "The ledger begins strictly after this, or after `since`.",
    }),
    revision: t.exposeInt("revision", {
      description:
        "From 1, and one more with each save that changes its definition. Give it to `saveSchedule` as `ifRevision`.",
    }),
    updatedAt: t.expose("updatedAt", {
      type: "DateTime",
      description: "When a save last changed its definition.",
    }),
    pausedAt: t.expose("pausedAt", { type: "DateTime", nullable: true }),
    resumesAt: t.expose("resumesAt", {
      type: "DateTime",
      nullable: true,
      description: "When its pause ends by itself.",
    }),
    endedAt: t.expose("endedAt", {
      type: "DateTime",
      nullable: true,
      description: "When `endSchedule` ended it. Null for one that only ran out of triggers.",
    }),
    lastSuccessAt: t.expose("lastSuccessAt", {
      type: "DateTime",
      nullable: true,
      description: "When an event last succeeded. Pruning does not change it.",
    }),
    note: t.exposeString("note", {
      nullable: true,
      description: "Given with the pause or the end, and gone with the resume.",
    }),
    next: t.field({
      type: "DateTime",
      nullable: true,
      description: "The next trigger that will fire. Null unless ACTIVE.",
      resolve: (schedule) => {
        const { state, nextAt, adjustments } = schedule;
        if (state !== "ACTIVE" || nextAt === null) return null;
        return adjustments.marked.includes(nextAt) ? triggersOf(schedule).next(nextAt) : nextAt;
      },
    }),
    warnings: t.field({
      type: [WarningType],
      description:
        "What is often a mistake about it. One about a save, such as SECRET_REPLACED, is only in the reply to that save.",
      resolve: (schedule, _, { load, services, caller }) =>
        load("warnings", schedule, (schedules) => services.schedules.warnings(caller, schedules)),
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
      health: t.arg({ type: [HealthType], description: "Any one of these." }),
      search: t.arg.string({
        description: "Any part of the name or the description, in any case.",
      }),
      snapshotFilter: t.arg.string({ description: "Those that take snapshots of this filter." }),
      group: t.arg.string({ description: "Those in this group." }),
      ...twoWayPageArgs(t),
    },
    resolve: async (_, args, { services, caller, work }) => {
      if (args.health) await work(() => services.problems.catchUp());
      return connect(args, {
        name: "schedules",
        key: ["string"],
        keyOf: (schedule: Schedule) => [schedule.name],
        fetch: (page) => work(() => services.schedules.schedules(caller, args, page)),
        count: () => work(() => services.schedules.countSchedules(caller, args)),
      });
    },
  }),
}));

builder.mutationFields((t) => ({
  saveSchedule: t.field({
    type: ScheduleResult,
    description:
      "Creates or replaces the schedule of that name. Saving the same definition again changes nothing.",
    args: {
      input: t.arg({ type: ScheduleInputType, required: true }),
      ifRevision: t.arg.int({
        description:
          "A CONFLICT unless this is its `revision` now. With 0, unless the name is free.",
      }),
    },
    resolve: (_, { input, ifRevision }, { services, caller }) =>
      services.schedules.saveSchedule(caller, input, ifRevision),
  }),
  saveSchedules: t.field({
    type: ScheduleChangesResult,
    description: "All or nothing.",
    args: { inputs: t.arg({ type: [ScheduleInputType], required: true }) },
    resolve: (_, { inputs }, { services, caller }) =>
      services.schedules.saveSchedules(caller, inputs),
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

defineNode(ScheduleType, "sch", async (id, context) => {
  const number = parseInt(id.slice(id.lastIndexOf("_") + 1), 36);
  const schedule = Number.isSafeInteger(number) ? await loadScheduleById(context, number) : null;
  return schedule && publicId(schedule, context) === id ? schedule : null;
});
