import type { ResultOf, VariablesOf } from "./document.js";
import * as documents from "./generated/graphql.js";
import type { SubscribeOptions } from "./subscribe.js";
import type { CallArguments, RequestOptions } from "./transport.js";

/** The document behind each query and mutation method, by root field. */
export const REQUESTS = {
  catchUp: documents.CatchUpDocument,
  selection: documents.SelectionDocument,
  retention: documents.RetentionDocument,
  access: documents.AccessDocument,
  node: documents.NodeDocument,
  grant: documents.GrantDocument,
  tokens: documents.TokensDocument,
  changes: documents.ChangesDocument,
  clock: documents.ClockDocument,
  tasks: documents.TasksDocument,
  commands: documents.CommandsDocument,
  schedule: documents.ScheduleDocument,
  schedules: documents.SchedulesDocument,
  triggers: documents.TriggersDocument,
  event: documents.EventDocument,
  events: documents.EventsDocument,
  group: documents.GroupDocument,
  groups: documents.GroupsDocument,
  previewCadence: documents.PreviewCadenceDocument,
  previewBackfill: documents.PreviewBackfillDocument,
  previewResume: documents.PreviewResumeDocument,
  collection: documents.CollectionDocument,
  collections: documents.CollectionsDocument,
  filter: documents.FilterDocument,
  filters: documents.FiltersDocument,
  snapshot: documents.SnapshotDocument,
  previewWindow: documents.PreviewWindowDocument,
  runFilter: documents.RunFilterDocument,
  previewFilter: documents.PreviewFilterDocument,
  retentionReport: documents.RetentionReportDocument,
  retentionReports: documents.RetentionReportsDocument,
  saveSchedule: documents.SaveScheduleDocument,
  saveSchedules: documents.SaveSchedulesDocument,
  checkSchedules: documents.CheckSchedulesDocument,
  pauseSchedule: documents.PauseScheduleDocument,
  resumeSchedule: documents.ResumeScheduleDocument,
  pauseSchedules: documents.PauseSchedulesDocument,
  resumeSchedules: documents.ResumeSchedulesDocument,
  rewindSchedules: documents.RewindSchedulesDocument,
  endSchedule: documents.EndScheduleDocument,
  deleteSchedule: documents.DeleteScheduleDocument,
  runSchedule: documents.RunScheduleDocument,
  backfillSchedule: documents.BackfillScheduleDocument,
  retryEvent: documents.RetryEventDocument,
  cancelEvent: documents.CancelEventDocument,
  retryEvents: documents.RetryEventsDocument,
  cancelEvents: documents.CancelEventsDocument,
  abortEvent: documents.AbortEventDocument,
  dismissEvent: documents.DismissEventDocument,
  dismissEvents: documents.DismissEventsDocument,
  saveGroup: documents.SaveGroupDocument,
  deleteGroup: documents.DeleteGroupDocument,
  createToken: documents.CreateTokenDocument,
  revokeToken: documents.RevokeTokenDocument,
  advanceClock: documents.AdvanceClockDocument,
  saveCollection: documents.SaveCollectionDocument,
  saveRecords: documents.SaveRecordsDocument,
  importRecords: documents.ImportRecordsDocument,
  importFile: documents.ImportFileDocument,
  deleteRecords: documents.DeleteRecordsDocument,
  deleteCollection: documents.DeleteCollectionDocument,
  saveFilter: documents.SaveFilterDocument,
  deleteFilter: documents.DeleteFilterDocument,
  takeSnapshot: documents.TakeSnapshotDocument,
  deleteSnapshot: documents.DeleteSnapshotDocument,
  checkRetention: documents.CheckRetentionDocument,
};

export const SUBSCRIPTIONS = {
  eventChanged: documents.EventChangedDocument,
  scheduleChanged: documents.ScheduleChangedDocument,
};

type Requests = typeof REQUESTS;
type Subscriptions = typeof SUBSCRIPTIONS;
type FieldOf<Document> = ResultOf<Document>[keyof ResultOf<Document>];

export type RequestMethods = {
  [Field in keyof Requests]: (
    ...call: CallArguments<VariablesOf<Requests[Field]>, RequestOptions>
  ) => Promise<FieldOf<Requests[Field]>>;
};

export type SubscriptionMethods = {
  [Field in keyof Subscriptions]: (
    ...call: CallArguments<VariablesOf<Subscriptions[Field]>, SubscribeOptions>
  ) => AsyncIterableIterator<FieldOf<Subscriptions[Field]>>;
};
