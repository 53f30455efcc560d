import { GraphQLError } from "graphql";
import { isHeld } from "../../base/held.js";
import { readingOrder } from "../../base/page.js";
import type { EventCursor, EventFilter, EventWhere } from "../../scheduler/api.js";
import { attemptsOf, eventId, frozenOf, statusOf, keyText } from "../../scheduler/event.js";
import type { EventSummary } from "../../scheduler/tables.js";
import { AttemptType, withLogKeys } from "../actions/attempt.js";
import { builder } from "../builder.js";
import { connect, twoWayPageArgs } from "../connection.js";
import type { Context } from "../context.js";
import { loadSnapshot, SnapshotType } from "../filters/snapshot.js";
import { defineNode } from "../node.js";
import { loadReport, RetentionReportType } from "../retention/report.js";
import { WindowType } from "../time/window.js";
import { EventOriginType, EventStatusType, OrderType } from "./enums.js";
import {
  EventConnection,
  EventType,
  loadJson,
  loadPayload,
  loadScheduleById,
  ScheduleType,
} from "./refs.js";

EventType.implement({
  description: "One execution.",
  fields: (t) => ({
    id: t.id({
      description: "The same across attempts, and a webhook's `webhook-id`.",
      resolve: (event, _, { services }) => eventId(services.db.installation, event, event),
    }),
    schedule: t.field({
      type: ScheduleType,
      resolve: async (event, _, context) => {
        const schedule = await loadScheduleById(context, event.schedule_id);
        if (schedule) return schedule;
        throw new GraphQLError("The event's schedule was deleted during this request. Ask again.", {
          extensions: { code: "UNAVAILABLE" },
        });
      },
    }),
    key: t.exposeString("run_key", {
      nullable: true,
      description: "What `enqueue` or `runSchedule` was given, so that it is not added twice.",
    }),
    origin: t.expose("origin", { type: EventOriginType }),
    scheduled: t.expose("scheduled", {
      type: "DateTime",
      description: "When it was due. Never changes.",
    }),
    nominal: t.expose("nominal", {
      type: "DateTime",
      nullable: true,
      description:
        "When it would have been due if a closed day had not moved it: the earliest such time, if several met. Or the time that an edit gave its period, where that was too early for the ledger. Otherwise null.",
    }),
    actual: t.expose("actual", {
      type: "DateTime",
      nullable: true,
      description: "When its first attempt began.",
    }),
    finishedAt: t.expose("finished_at", { type: "DateTime", nullable: true }),
    status: t.field({ type: EventStatusType, resolve: statusOf }),
    cancelReason: t.string({
      nullable: true,
      description: "EXPIRED, ABORTED or REPLACED, where that is why it is CANCELLED.",
      resolve: ({ state, cancel_reason }) => (state === "CANCELLED" ? cancel_reason : null),
    }),
    dismissedAt: t.expose("dismissed_at", {
      type: "DateTime",
      nullable: true,
      description: "When its failure was dismissed. A retry clears it.",
    }),
    nextAttemptAt: t.field({
      type: "DateTime",
      nullable: true,
      description:
        "A pending event starts no earlier than this. Null while it waits for a condition, such as `after`.",
      resolve: (event) =>
        statusOf(event) === "PENDING" && event.awaits === null ? event.due_at : null,
    }),
    error: t.string({
      nullable: true,
      description:
        "Why it is FAILED. An event can fail before any attempt, and then only this says why.",
      resolve: ({ state, error }) => (state === "FAILED" ? error : null),
    }),
    attempts: t.field({
      type: [AttemptType],
      description: "Oldest first.",
      resolve: async (event, _, { countRows, load, services, caller }) => {
        // The latest attempt is part of the event's own row.
        countRows(Math.max(0, event.attempts - 1));
        const attempts =
          event.attempts <= 1
            ? attemptsOf(event, null)
            : await load("attempts", event, (keys) => services.schedules.attempts(caller, keys));
        return withLogKeys(event, attempts);
      },
    }),
    payload: t.field({
      type: "JSON",
      nullable: true,
      description: "As it was when the event was recorded.",
      resolve: (event, _, context) =>
        event.origin === "MANUAL"
          ? loadJson(context, "eventPayload", { key: event, identity: keyText(event) }, (keys) =>
              context.services.schedules.eventPayloads(context.caller, keys),
            )
          : loadPayload(context, event),
    }),
    output: t.field({
      type: "JSON",
      nullable: true,
      description: "What the task returned.",
      resolve: (event, _, context) =>
        event.state === "SUCCEEDED"
          ? loadJson(context, "output", { key: event, identity: keyText(event) }, (keys) =>
              context.services.schedules.outputs(context.caller, keys),
            )
          : null,
    }),
    window: t.field({
      type: WindowType,
      nullable: true,
      description:
        "Resolved for the first attempt, and kept for retries. With `coverFrom`, it is read again for each.",
      resolve: (event) => frozenOf(event)?.window,
    }),
    snapshot: t.field({
      type: SnapshotType,
      nullable: true,
      description: "Taken for the first attempt, and kept for retries.",
      resolve: (event, _, context) => {
        const id = frozenOf(event)?.snapshot?.id;
        return id === undefined ? null : loadSnapshot(context, id);
      },
    }),
    retentionReport: t.field({
      type: RetentionReportType,
      nullable: true,
      resolve: ({ retention_report_id: id }, _, context) =>
        id === null ? null : loadReport(context, id),
    }),
  }),
});

export const EventWhereType = builder.inputType("EventWhere", {
  description:
    "All that is given must match. `from` and `to` bound the scheduled time: [from, to).",
  fields: (t) => ({
    schedule: t.string({ description: "A schedule's name." }),
    prefix: t.string({ description: "Of the schedule's name." }),
    group: t.string({ description: "The group that their schedules are in." }),
    key: t.string({ description: "A job's key. It also finds the cancelled jobs that had it." }),
    status: t.field({ type: [EventStatusType] }),
    origin: t.field({ type: [EventOriginType] }),
    from: t.field({ type: "DateTime" }),
    to: t.field({ type: "DateTime" }),
    upcoming: t.boolean({
      description: "Whether its scheduled time is still ahead, as that of a job for later is.",
    }),
    lateBy: t.string({
      description: "Began, or still waits, more than this long after it was due.",
    }),
    dismissed: t.boolean({ description: "Whether it is a failure that was dismissed." }),
    attempted: t.boolean({
      description: "Whether an attempt has begun. A pending event that has one waits for a retry.",
    }),
  }),
});

const EVENT_LIST = {
  name: "events",
  key: ["number", "number", "number"],
  keyOf: (event: EventSummary): EventCursor => [event.scheduled, event.schedule_id, event.serial],
} as const;

/** A list has no Held to return, so a bad `where` is a malformed request. */
function filterOf(
  where: EventWhere | null | undefined,
  { services, caller }: Context,
): EventFilter {
  const filter = services.schedules.eventFilter(caller, where ?? {});
  if (isHeld(filter))
    throw new GraphQLError(filter.message, { extensions: { code: "BAD_USER_INPUT" } });
  return filter;
}

builder.objectField(ScheduleType, "events", (t) =>
  t.field({
    type: EventConnection,
    description: "By scheduled time.",
    args: {
      where: t.arg({ type: EventWhereType }),
      order: t.arg({ type: OrderType, required: true, defaultValue: "OLDEST_FIRST" }),
      ...twoWayPageArgs(t),
    },
    resolve: ({ id }, args, context) => {
      const filter = filterOf(args.where, context);
      const { services, caller } = context;
      const name = JSON.stringify(args);
      return connect(args, {
        ...EVENT_LIST,
        fetch: (page) =>
          context.loadLists(`events ${name}`, id, page.limit, (ids) =>
            context.work(() =>
              services.schedules.eventsOfEach(caller, ids, filter, {
                ...page,
                order: readingOrder(args.order, page),
              }),
            ),
          ),
        count: () =>
          context.load(`eventCounts ${name}`, id, (ids) =>
            context.work(() => services.schedules.countEventsOfEach(caller, ids, filter)),
          ),
      });
    },
  }),
);

builder.objectField(ScheduleType, "lastEvent", (t) =>
  t.field({
    type: EventType,
    nullable: true,
    description: "Its newest event that has come due, finished or not.",
    resolve: async ({ id }, _, { load, services, caller }) => {
      const page = { order: "NEWEST_FIRST", after: null, limit: 1 } as const;
      const due = { to: services.clock.now() + 1 };
      return (
        await load("lastEvent", id, (ids) =>
          services.schedules.eventsOfEach(caller, ids, due, page),
        )
      )[0];
    },
  }),
);

builder.queryFields((t) => ({
  event: t.field({
    type: EventType,
    nullable: true,
    args: { id: t.arg.id({ required: true }) },
    resolve: async (_, { id }, { services, caller }) =>
      (await services.schedules.eventsById(caller, [id]))[0],
  }),
  events: t.field({
    type: EventConnection,
    description: "By scheduled time.",
    args: {
      where: t.arg({ type: EventWhereType }),
      order: t.arg({ type: OrderType, required: true, defaultValue: "OLDEST_FIRST" }),
      ...twoWayPageArgs(t),
    },
    resolve: (_, args, context) => {
      const filter = filterOf(args.where, context);
      const { services, caller } = context;
      return connect(args, {
        ...EVENT_LIST,
        fetch: (page) =>
          context.work(() =>
            services.schedules.events(caller, filter, {
              ...page,
              order: readingOrder(args.order, page),
            }),
          ),
        count: () => context.work(() => services.schedules.countEvents(caller, filter)),
      });
    },
  }),
}));

defineNode(
  EventType,
  "evt",
  async (id, { services, caller }) => (await services.schedules.eventsById(caller, [id]))[0],
);
