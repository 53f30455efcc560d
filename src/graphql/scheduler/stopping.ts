// Pausing and ending, and the changes to every schedule under a prefix.
import type { BulkChanges } from "../../scheduler/api.js";
import { builder } from "../builder.js";
import { orHeld } from "../held.js";
import { CatchUpModeType } from "./enums.js";
import { ScheduleResult } from "./refs.js";

const BulkChangesResult = orHeld(
  "BulkChangesResult",
  builder.objectRef<BulkChanges>("BulkChanges").implement({
    description: "What became of the schedules under a prefix. They are changed a few at a time.",
    fields: (t) => ({
      changed: t.exposeInt("changed", { description: "How many were changed." }),
      held: t.exposeStringList("held", {
        description: "The names of those that were left as they are, because they need a decision.",
      }),
    }),
  }),
);

builder.mutationFields((t) => {
  const prefixArg = () => t.arg.string({ required: true, description: 'Of the names. "" is all.' });
  const untilArg = () =>
    t.arg({
      type: "DateTime",
      description: "It then resumes by its own mode, or under ASK becomes HELD.",
    });
  return {
    pauseSchedule: t.field({
      type: ScheduleResult,
      description:
        "From its commit on nothing starts, and what comes due is undecided. Running attempts finish.",
      args: {
        name: t.arg.string({ required: true }),
        note: t.arg.string({ description: "Why, for whoever finds it paused." }),
        until: untilArg(),
      },
      resolve: (_, { name, note = null, until = null }, { services, caller }) =>
        services.schedules.pauseSchedule(caller, name, { note, until }),
    }),
    pauseSchedules: t.field({
      type: BulkChangesResult,
      description: "Pauses the active schedules under a prefix.",
      args: {
        prefix: prefixArg(),
        note: t.arg.string({
          required: true,
          description: "Why. `resumeSchedules` finds them by it.",
        }),
        until: untilArg(),
      },
      resolve: (_, { prefix, note, until = null }, { services, caller }) =>
        services.schedules.pauseSchedules(caller, prefix, { note, until }),
    }),
    resumeSchedules: t.field({
      type: BulkChangesResult,
      description: "Resumes the schedules under a prefix that were paused with this same note.",
      args: {
        prefix: prefixArg(),
        note: t.arg.string({ required: true, description: "As it was given with the pause." }),
        mode: t.arg({ type: CatchUpModeType, description: "In place of each schedule's own." }),
      },
      resolve: (_, { prefix, note, mode = null }, { services, caller }) =>
        services.schedules.resumeSchedules(caller, prefix, note, mode),
    }),
    rewindSchedules: t.field({
      type: BulkChangesResult,
      description: "Takes back to now the schedules that a wrong clock has moved into the future.",
      args: {
        prefix: prefixArg(),
        discardEvents: t.arg.boolean({
          description:
            "Held when missing, if future triggers have events. False keeps them, so that they do not fire twice. True removes them, so that they fire at their time under new ids.",
        }),
      },
      resolve: (_, { prefix, discardEvents = null }, { services, caller }) =>
        services.schedules.rewindSchedules(caller, prefix, discardEvents),
    }),
    endSchedule: t.field({
      type: ScheduleResult,
      description:
        "Makes it ENDED and keeps its history. Undecided triggers are skipped. Only `resumeSchedule` reopens it.",
      args: {
        name: t.arg.string({ required: true }),
        cancelPending: t.arg.boolean({
          description: "Held when missing, if it has pending events.",
        }),
        note: t.arg.string({ description: "Why, for whoever finds it ended." }),
      },
      resolve: (_, { name, ...options }, { services, caller }) =>
        services.schedules.endSchedule(caller, name, options),
    }),
  };
});
