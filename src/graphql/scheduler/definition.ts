import type { Schedule } from "../../scheduler/model.js";
import { ActionInputType, ActionType } from "../actions/action.js";
import { builder } from "../builder.js";
import { CadenceInputType, CadenceType } from "../time/cadence.js";
import { WindowDefinitionType, WindowInputType } from "../time/window.js";
import { AnchorType, CatchUpModeType, OnInterruptType, OverlapType } from "./enums.js";
import { loadPayload } from "./refs.js";
import { SendIfInputType, SendIfType } from "./send-if.js";

const MEANING = {
  catchUpWindow: "Missed triggers older than this are skipped.",
  catchUpLimit: "Only this many of the newest missed triggers replay.",
  grace: "How late a trigger may be noticed and still be on time. Default 1m.",
  jitter: "Delays each start by up to this, always by the same amount for one trigger.",
  action: "Without one, events are only recorded and published.",
  payload: "Handed to the action. An event keeps the payload that it was recorded with.",
  maxAttempts: "Default 5.",
  onInterrupt: "Left out, it is FAIL where `maxAttempts` is 1, and otherwise RETRY.",
  retryDelay:
    "The wait before the second attempt. It doubles each time, up to an hour. Default 10s.",
  timeout: "The time that one attempt may take. Default 5m.",
  expireAfter:
    "Cancels an event that has not begun, or waits for a retry, this long after it was due. Manual and backfilled events count from when they were made.",
  holdAfterFailures: "Holds the schedule when this many events in a row have failed for good.",
  group: "The name of a saved group, whose limits it shares.",
  succeedWithin:
    "It is OVERDUE when a trigger has had no success for this long. Held beside `onDemand`.",
  since:
    "The ledger begins strictly after this past time, and the triggers up to now follow `catchUp`. It acts only when the schedule is created.",
  coverFrom:
    "Gives each event the window from the last success, at first from this time, up to its own scheduled time. Not together with `window`, `snapshotFilter` or `overlap: ALLOW`.",
  after:
    "The names of up to 10 schedules. A trigger's event begins only when they have done the same period, and fails if they cannot.",
  window: "A window to resolve for each event. Not together with `snapshotFilter`.",
  snapshotFilter: "The name of a saved filter to freeze for each event, before the action runs.",
  dataAnchor:
    "With SCHEDULED, a late event's snapshot has the records as they were when it was due. That needs the collection's `keepHistory`. Default ACTUAL.",
  keepSnapshots: "Deletes the schedule's own snapshots beyond the newest this many. At least 2.",
  waitForData:
    "While the filter's data ends early, an event waits up to this long for a write that completes it, and then fails. Not with `dataAnchor: SCHEDULED`.",
  sendIf:
    "The action runs only if that total meets the condition, is null, or the data ends early. Otherwise the event succeeds without it.",
};

export const ScheduleInputType = builder.inputType("ScheduleInput", {
  description:
    "A schedule's whole definition. Durations read as `90s`, `1h30m`, `10 minutes` or `PT10M`.",
  fields: (t) => ({
    name: t.string({ required: true }),
    description: t.string(),
    cadence: t.field({ type: CadenceInputType, required: true }),
    catchUp: t.field({
      type: CatchUpModeType,
      description: "Held when missing, unless the cadence is on demand.",
    }),
    catchUpWindow: t.string({ description: MEANING.catchUpWindow }),
    catchUpLimit: t.int({ description: MEANING.catchUpLimit }),
    grace: t.string({ description: MEANING.grace }),
    overlap: t.field({
      type: OverlapType,
      description: "Default QUEUE, or ALLOW for a schedule on demand.",
    }),
    jitter: t.string({ description: MEANING.jitter }),
    action: t.field({ type: ActionInputType, description: MEANING.action }),
    payload: t.field({ type: "JSON", description: MEANING.payload }),
    maxAttempts: t.int({ description: MEANING.maxAttempts }),
    onInterrupt: t.field({ type: OnInterruptType, description: MEANING.onInterrupt }),
    retryDelay: t.string({ description: MEANING.retryDelay }),
    timeout: t.string({ description: MEANING.timeout }),
    expireAfter: t.string({ description: MEANING.expireAfter }),
    holdAfterFailures: t.int({ description: MEANING.holdAfterFailures }),
    group: t.string({ description: MEANING.group }),
    succeedWithin: t.string({ description: MEANING.succeedWithin }),
    since: t.field({ type: "DateTime", description: MEANING.since }),
    coverFrom: t.field({ type: "DateTime", description: MEANING.coverFrom }),
    after: t.stringList({ description: MEANING.after }),
    window: t.field({ type: WindowInputType, description: MEANING.window }),
    snapshotFilter: t.string({ description: MEANING.snapshotFilter }),
    anchor: t.field({
      type: AnchorType,
      description: "Held when missing beside `window` or `snapshotFilter`.",
    }),
    dataAnchor: t.field({ type: AnchorType, description: MEANING.dataAnchor }),
    keepSnapshots: t.int({ description: MEANING.keepSnapshots }),
    waitForData: t.string({ description: MEANING.waitForData }),
    sendIf: t.field({ type: SendIfInputType, description: MEANING.sendIf }),
  }),
});

type Source = Schedule["definition"] &
  Pick<Schedule, "id" | "name" | "inputsRevision"> & {
    /** As JSON text, in a definition that was only checked. */
    unsavedPayload?: string;
  };

export function definitionOf({ definition, id, name, inputsRevision }: Schedule): Source {
  return { ...definition, id, name, inputsRevision };
}

export const ScheduleDefinitionType = builder.objectRef<Source>("ScheduleDefinition").implement({
  description:
    "Like every definition, its input field for field, with defaults filled in: read it, change it, save it.",
  fields: (t) => ({
    name: t.exposeString("name"),
    description: t.exposeString("description", { nullable: true }),
    cadence: t.expose("cadence", { type: CadenceType }),
    catchUp: t.expose("catchUp", { type: CatchUpModeType }),
    catchUpWindow: t.exposeString("catchUpWindow", {
      nullable: true,
      description: MEANING.catchUpWindow,
    }),
    catchUpLimit: t.exposeInt("catchUpLimit", {
      nullable: true,
      description: MEANING.catchUpLimit,
    }),
    grace: t.exposeString("grace", { description: MEANING.grace }),
    overlap: t.expose("overlap", { type: OverlapType }),
    jitter: t.exposeString("jitter", { nullable: true, description: MEANING.jitter }),
    action: t.expose("action", { type: ActionType, nullable: true, description: MEANING.action }),
    payload: t.field({
      type: "JSON",
      nullable: true,
      description: MEANING.payload,
      resolve: ({ id, inputsRevision: revision, unsavedPayload }, _, context) =>
        unsavedPayload === undefined
          ? loadPayload(context, { schedule_id: id, revision })
          : context.readJson(unsavedPayload),
    }),
    maxAttempts: t.exposeInt("maxAttempts", { description: MEANING.maxAttempts }),
    onInterrupt: t.expose("onInterrupt", {
      type: OnInterruptType,
      nullable: true,
      description: MEANING.onInterrupt,
    }),
    retryDelay: t.exposeString("retryDelay", { description: MEANING.retryDelay }),
    timeout: t.exposeString("timeout", { description: MEANING.timeout }),
    expireAfter: t.exposeString("expireAfter", {
      nullable: true,
      description: MEANING.expireAfter,
    }),
    holdAfterFailures: t.exposeInt("holdAfterFailures", {
      nullable: true,
      description: MEANING.holdAfterFailures,
    }),
    group: t.exposeString("group", { nullable: true, description: MEANING.group }),
    succeedWithin: t.exposeString("succeedWithin", {
      nullable: true,
      description: MEANING.succeedWithin,
    }),
    since: t.expose("since", { type: "DateTime", nullable: true, description: MEANING.since }),
    coverFrom: t.expose("coverFrom", {
      type: "DateTime",
      nullable: true,
      description: MEANING.coverFrom,
    }),
    after: t.exposeStringList("after", { nullable: true, description: MEANING.after }),
    window: t.field({
      type: WindowDefinitionType,
      nullable: true,
      description: MEANING.window,
      resolve: ({ report }) => report?.window,
    }),
    snapshotFilter: t.string({
      nullable: true,
      description: MEANING.snapshotFilter,
      resolve: ({ report }) => report?.snapshotFilter,
    }),
    anchor: t.field({ type: AnchorType, nullable: true, resolve: ({ report }) => report?.anchor }),
    dataAnchor: t.field({
      type: AnchorType,
      nullable: true,
      description: MEANING.dataAnchor,
      resolve: ({ report }) => report?.dataAnchor,
    }),
    keepSnapshots: t.exposeInt("keepSnapshots", {
      nullable: true,
      description: MEANING.keepSnapshots,
    }),
    waitForData: t.exposeString("waitForData", {
      nullable: true,
      description: MEANING.waitForData,
    }),
    sendIf: t.field({
      type: SendIfType,
      nullable: true,
      description: MEANING.sendIf,
      resolve: ({ report }) => report?.sendIf,
    }),
  }),
});
