import { type Backfill, backfillWarnings, type EventChanges } from "../../scheduler/api.js";
import { builder } from "../builder.js";
import { orHeld } from "../held.js";
import { WarningType } from "../warning.js";
import { EventWhereType } from "./event.js";
import { EventResult } from "./refs.js";

const BackfillResult = orHeld(
  "BackfillResult",
  builder.objectRef<Backfill>("Backfill").implement({
    description: "What a backfill, or its preview, found in its range.",
    fields: (t) => ({
      created: t.expose("created", {
        type: "SafeInt",
        description: "Triggers that were given an event.",
      }),
      existing: t.expose("existing", {
        type: "SafeInt",
        description: "Triggers that had one already.",
      }),
      underOtherCadence: t.expose("underOtherCadence", {
        type: "SafeInt",
        description: "Events in the range whose triggers are not of the current cadence.",
      }),
      warnings: t.field({
        type: [WarningType],
        description: "OTHER_CADENCE, where periods would be worked a second time.",
        resolve: backfillWarnings,
      }),
    }),
  }),
);

const EventChangesResult = orHeld(
  "EventChangesResult",
  builder.objectRef<EventChanges>("EventChanges").implement({
    description: "How many events were retried, cancelled or dismissed.",
    fields: (t) => ({
      changed: t.expose("changed", { type: "SafeInt" }),
      warnings: t.expose("warnings", {
        type: [WarningType],
        description: "PASSED_OVER, where some of those that match may not be retried.",
      }),
    }),
  }),
);

builder.queryField("previewBackfill", (t) =>
  t.field({
    type: BackfillResult,
    description: "What `backfillSchedule` would do now. Changes nothing.",
    args: {
      name: t.arg.string({ required: true }),
      from: t.arg({ type: "DateTime", required: true }),
      to: t.arg({ type: "DateTime", required: true }),
    },
    resolve: (_, { name, from, to }, { services, caller, work }) =>
      work(() => services.schedules.previewBackfill(caller, name, from, to)),
  }),
);

builder.mutationFields((t) => {
  const moveOne = (operation: "cancelEvent" | "abortEvent" | "dismissEvent", description: string) =>
    t.field({
      type: EventResult,
      description,
      args: { id: t.arg.id({ required: true }) },
      resolve: (_, { id }, { services, caller }) => services.schedules[operation](caller, id),
    });
  const moveMany = (
    operation: "retryEvents" | "cancelEvents" | "dismissEvents",
    description: string,
  ) =>
    t.field({
      type: EventChangesResult,
      description: `${description} An empty \`where\` is held.`,
      args: { where: t.arg({ type: EventWhereType, required: true }) },
      resolve: (_, { where }, { services, caller }) => services.schedules[operation](caller, where),
    });
  return {
    runSchedule: t.field({
      type: EventResult,
      description: "One extra event. The same `key` again returns the same event.",
      args: {
        name: t.arg.string({ required: true }),
        key: t.arg.string(),
        payload: t.arg({
          type: "JSON",
          description: "For this event, in place of the schedule's own.",
        }),
      },
      resolve: (_, { name, ...run }, { services, caller }) =>
        services.schedules.runSchedule(caller, name, run),
    }),
    backfillSchedule: t.field({
      type: BackfillResult,
      description: "An event for each trigger in [from, to) that has none.",
      args: {
        name: t.arg.string({ required: true }),
        from: t.arg({ type: "DateTime", required: true }),
        to: t.arg({ type: "DateTime", required: true }),
        allowRepeats: t.arg.boolean({
          description:
            "Goes on where events of an earlier cadence may have done the same periods. Without it, that is held.",
        }),
      },
      resolve: (_, { name, from, to, allowRepeats }, { services, caller }) =>
        services.schedules.backfillSchedule(caller, name, from, to, allowRepeats ?? false),
    }),
    retryEvent: t.field({
      type: EventResult,
      description: "Gives a failed or cancelled event `maxAttempts` more.",
      args: {
        id: t.arg.id({ required: true }),
        now: t.arg.boolean({
          description:
            "Also takes a pending event, and ends its wait. That gives it no more attempts.",
        }),
      },
      resolve: (_, { id, now }, { services, caller }) =>
        services.schedules.retryEvent(caller, id, now ?? false),
    }),
    abortEvent: moveOne(
      "abortEvent",
      "Stops a running attempt on whichever server has it, and waits up to ten seconds for the event to be CANCELLED.",
    ),
    dismissEvent: moveOne("dismissEvent", "Marks a failed event as seen. It stays FAILED."),
    dismissEvents: moveMany(
      "dismissEvents",
      "Marks the failed events that match as seen. They stay FAILED.",
    ),
    cancelEvent: moveOne("cancelEvent", "Cancels a pending event."),
    retryEvents: moveMany(
      "retryEvents",
      "Retries the failed events that match, or the cancelled ones where `status` says so.",
    ),
    cancelEvents: moveMany("cancelEvents", "Cancels the pending events that match."),
  };
});
