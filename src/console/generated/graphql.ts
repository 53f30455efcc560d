/* eslint-disable */
/** Internal type. DO NOT USE DIRECTLY. */
type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
/** Internal type. DO NOT USE DIRECTLY. */
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
import type { DocumentTypeDecoration } from '@graphql-typed-document-node/core';
/** READ_ONLY changes nothing, and sees no secret or log. */
export type Access =
  | 'FULL'
  | 'READ_ONLY';

/** Which of an event's times its window counts back from. */
export type Anchor =
  /** When its first attempt began. */
  | 'ACTUAL'
  /** When it was due, so a late report still covers its own period. */
  | 'SCHEDULED';

/** What becomes of triggers that a pause or an outage missed. */
export type CatchUpMode =
  /** They stay undecided until a resume names another mode. */
  | 'ASK'
  /** All are skipped. */
  | 'FUTURE_ONLY'
  /** The newest replays, and the older ones are skipped. */
  | 'LATEST'
  /** Each becomes an event, oldest first, with its own scheduled time. */
  | 'REPLAY';

/** A trigger on a closed day is no trigger (SKIP), or moves to the nearest open day before or after it, at the same local time. */
export type ClosedDayMove =
  | 'NEXT'
  | 'PREVIOUS'
  | 'SKIP';

export type ConditionInput = {
  /** If true, the field's name and its text must match exactly, in letter case and character width too. */
  caseSensitive?: boolean | null | undefined;
  /** A key of `data`, or a dotted path into it. */
  field: string;
  op: Operator;
  /** A number, a date, or an amount such as 20% is compared as one, in any spelling. A list for IN. For EXISTS, default true. */
  value?: unknown;
};

/** The tool that a cron line was written for. It decides which field is which, the number of Sunday, and how the two day fields combine. */
export type CronDialect =
  | 'EVENTBRIDGE'
  | 'NODE_CRON'
  | 'QUARTZ'
  | 'TEMPORAL'
  | 'UNIX';

/** Whether a date such as 03/04/26 begins with the day, the month or the year. */
export type DateOrder =
  | 'DMY'
  | 'MDY'
  | 'YMD';

/** POINT reads 1,200 as twelve hundred, and COMMA reads 1.200 so. */
export type DecimalMark =
  | 'COMMA'
  | 'POINT';

/** How an event came to be. */
export type EventOrigin =
  /** From `backfillSchedule`. */
  | 'BACKFILL'
  /** From `runSchedule`, or a job from `enqueue`. */
  | 'MANUAL'
  /** From a trigger that was noticed within the grace. */
  | 'ON_TIME'
  /** From a missed trigger. */
  | 'REPLAY';

/** Where an event stands. */
export type EventStatus =
  /** Someone cancelled it while it was pending. */
  | 'CANCELLED'
  /** It will not be tried again, unless someone retries it. */
  | 'FAILED'
  /** It waits to start, or for a retry. */
  | 'PENDING'
  /** An attempt is under way, here or elsewhere. */
  | 'RUNNING'
  /** An attempt succeeded. */
  | 'SUCCEEDED';

export type FilterInput = {
  collection: string;
  /** Settles dates such as 03/04/2026 in conditions. Without it, the field's other values do. */
  dateOrder?: DateOrder | null | undefined;
  /** Settles text with two readings, such as 1.200. Without it, the field's other values do. */
  decimalMark?: DecimalMark | null | undefined;
  name: string;
  /** What its runs and snapshots add up, and what a scheduled report is handed. */
  summary?: SummaryInput | null | undefined;
  /** A record must meet all of them. */
  where?: Array<ConditionInput> | null | undefined;
  /** If there are any, a record must also meet one of them. */
  whereAny?: Array<ConditionInput> | null | undefined;
  window: WindowInput;
};

/** OTHER is a message port, a broadcast channel, a signal handler or a terminal. */
export type HandleKind =
  | 'CHILD_PROCESS'
  | 'FILE'
  | 'OTHER'
  | 'SOCKET'
  | 'TIMER'
  | 'WATCHER'
  | 'WORKER';

/** How a schedule is doing. It has the first of STALLED, OVERDUE and FAILING that applies. */
export type Health =
  /** It has the problem FAILED, or its latest attempt failed and a retry follows. */
  | 'FAILING'
  /** None of the others applies. */
  | 'OK'
  /** It has the problem OVERDUE, BEHIND or MISSED. */
  | 'OVERDUE'
  /** It has work to come, but no running server has its task, command or kind, or the clock is behind it. */
  | 'STALLED';

/** What kind of decision or correction a Held waits for. */
export type HeldReason =
  | 'AMBIGUOUS'
  | 'BUSY'
  | 'CONFLICT'
  | 'GONE'
  | 'INVALID'
  | 'MISSING'
  | 'NOT_FOUND'
  | 'OUT_OF_RANGE'
  | 'TASK_FAILED';

/** One figure of a summary. */
export type MeasureInput = {
  /** The field that names each amount's currency. Left out, any field with a name such as Currency, or in which nine values in ten are ISO 4217 codes or currency signs. "" says that the measure is no money. */
  currencyField?: string | null | undefined;
  /** A key of `data`, or a dotted path. Without it, COUNT counts the records. */
  field?: string | null | undefined;
  /** What to work out. */
  op: MeasureOp;
};

/** Exact in decimal. AVERAGE rounds half to even at six places. */
export type MeasureOp =
  | 'AVERAGE'
  | 'COUNT'
  | 'COUNT_DISTINCT'
  | 'MAX'
  | 'MIN'
  | 'SUM';

/** What becomes of an attempt that a crash, a shutdown or a lost lease cut short. */
export type OnInterrupt =
  /** The event fails, since its work may be half done. Only a person starts it again. */
  | 'FAIL'
  /** The event runs again, and that does not count against `maxAttempts`. */
  | 'RETRY';

/** A record without the field fails every condition but `EXISTS: false`. */
export type Operator =
  | 'CONTAINS'
  | 'EQ'
  | 'EXISTS'
  | 'GT'
  | 'GTE'
  | 'IN'
  | 'LT'
  | 'LTE'
  | 'NE';

/** By scheduled time. */
export type Order =
  /** Descending. */
  | 'NEWEST_FIRST'
  /** Ascending. */
  | 'OLDEST_FIRST';

/** What happens when an event is due while another is unfinished. */
export type Overlap =
  /** Side by side, up to the server's concurrency. */
  | 'ALLOW'
  /** One at a time, in scheduled order. One that waits for a retry holds the rest. */
  | 'QUEUE'
  /** An on-time trigger that finds an unfinished event is skipped. Other events queue. */
  | 'SKIP';

/** A step on the calendar of the cadence's zone. A quarter is three months. */
export type RepeatUnit =
  | 'DAY'
  | 'MONTH'
  | 'QUARTER'
  | 'WEEK'
  | 'YEAR';

/** None of these is the memory of the process. LISTED_BUFFERS is the dry run's alone. */
export type RetentionMeasure =
  | 'BUFFERS'
  | 'HEAP_AND_BUFFERS'
  | 'LISTED_BUFFERS';

/** Whether a schedule fires. */
export type ScheduleState =
  /** It fires. */
  | 'ACTIVE'
  /** No trigger is left, or a person ended it. Its pending events still run. */
  | 'ENDED'
  /** Duly stopped it and needs a decision. Nothing starts. */
  | 'HELD'
  /** A person stopped it. Nothing starts. */
  | 'PAUSED';

/** Why a trigger was skipped. */
export type SkipReason =
  /** A person marked it with `skipTrigger`. It reads so from then on, even before its time. */
  | 'BY_HAND'
  /** It was missed under that mode. */
  | 'FUTURE_ONLY'
  /** It was older than `catchUpWindow`. */
  | 'OUTSIDE_WINDOW'
  /** An event was unfinished, under SKIP. */
  | 'OVERLAP'
  /** It was not among the newest `catchUpLimit`. */
  | 'OVER_LIMIT'
  /** A newer one was missed too, under LATEST. */
  | 'SUPERSEDED';

/** What a change was made to. */
export type SubjectKind =
  | 'COLLECTION'
  | 'FILTER'
  | 'GROUP'
  | 'SCHEDULE'
  | 'TOKEN';

/** What to add up, and by what. It may come to 10,000 rows. */
export type SummaryInput = {
  /** Cuts the window into periods, on its own calendar and in its zone. */
  every?: WindowUnit | null | undefined;
  /** Up to 5 fields. Each combination of their values gets a row. */
  groupBy?: Array<string> | null | undefined;
  /** From 1 to 20. Each passes over values that are absent, null or empty. */
  measures: Array<MeasureInput>;
};

/** What became of a trigger. */
export type TriggerOutcome =
  /** It was noticed within the grace, and became an event. */
  | 'ON_TIME'
  /** It was missed, and became an event later. */
  | 'REPLAYED'
  /** It was passed over, for its `skipReason`. */
  | 'SKIPPED'
  /** It came due and waits for a resume. */
  | 'UNDECIDED'
  /** It is not due yet. */
  | 'UPCOMING';

/** A day of the week. */
export type Weekday =
  | 'FRIDAY'
  | 'MONDAY'
  | 'SATURDAY'
  | 'SUNDAY'
  | 'THURSDAY'
  | 'TUESDAY'
  | 'WEDNESDAY';

/** Either `last`, `unit` and `includeCurrent`, or `from` and `to` as date math. */
export type WindowInput = {
  /** Default 1. */
  fiscalYearStartMonth?: number | null | undefined;
  /** Such as `now-6d/d`, a date or an instant. It rounds down. */
  from?: string | null | undefined;
  /** Whether the unit that holds the anchor is one of them. Held when missing. */
  includeCurrent?: boolean | null | undefined;
  /** How many whole units the window covers. */
  last?: number | null | undefined;
  /** Held when missing. */
  timeZone?: string | null | undefined;
  /** Exclusive. It rounds up to the start of the next unit, and includes a plain date. */
  to?: string | null | undefined;
  unit?: WindowUnit | null | undefined;
  /** Default MONDAY. */
  weekStart?: Weekday | null | undefined;
};

/** Minutes and hours are elapsed time. The others are steps on the zone's calendar. */
export type WindowUnit =
  | 'DAY'
  | 'HOUR'
  | 'MINUTE'
  | 'MONTH'
  | 'QUARTER'
  | 'WEEK'
  | 'YEAR';

export type HeldFragment = { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> };

export type WarningFragment = { __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> };

export type PageInfoFragment = { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null };

export type ClockFragment = { __typename: 'Clock', now: string, manual: boolean };

export type DeletionFragment = { __typename: 'Deletion', id: string };

export type WindowFragment = { anchor: string, from: string, to: string, timeZone: string };

export type WindowDefinitionFragment = { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number };

export type SummaryDefinitionFragment = { groupBy: Array<string>, every: WindowUnit | null, measures: Array<{ op: MeasureOp, field: string | null, currencyField: string | null }> };

export type SummaryFragment = { __typename: 'Summary', totals: Array<string | null>, definition: { groupBy: Array<string>, every: WindowUnit | null, measures: Array<{ op: MeasureOp, field: string | null, currencyField: string | null }> }, rows: Array<{ from: string | null, group: Array<unknown>, values: Array<string | null> }>, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> };

export type FilterDefinitionFragment = { name: string, collection: string, decimalMark: DecimalMark | null, dateOrder: DateOrder | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number }, where: Array<{ field: string, op: Operator, value: unknown, caseSensitive: boolean | null }>, whereAny: Array<{ field: string, op: Operator, value: unknown, caseSensitive: boolean | null }>, summary: { groupBy: Array<string>, every: WindowUnit | null, measures: Array<{ op: MeasureOp, field: string | null, currencyField: string | null }> } | null };

export type ScheduleDefinitionFragment = { name: string, description: string | null, catchUp: CatchUpMode, catchUpWindow: string | null, catchUpLimit: number | null, grace: string, overlap: Overlap, jitter: string | null, payload: unknown, maxAttempts: number, onInterrupt: OnInterrupt | null, retryDelay: string, timeout: string, succeedWithin: string | null, since: string | null, coverFrom: string | null, after: Array<string> | null, expireAfter: string | null, holdAfterFailures: number | null, group: string | null, snapshotFilter: string | null, anchor: Anchor | null, dataAnchor: Anchor | null, keepSnapshots: number | null, waitForData: string | null, cadence: { every: string | null, cron: string | null, cronLines: Array<string> | null, dialect: CronDialect | null, rrule: string | null, once: string | null, onDemand: boolean | null, timeZone: string | null, start: string | null, end: string | null, count: number | null, repeat: { every: number, unit: RepeatUnit } | null, closed: { weekdays: Array<Weekday>, dates: Array<string>, knownThrough: string | null, move: ClosedDayMove } | null }, action: { task: string | null, webhook: { url: string, secret: string | null, permanentStatuses: Array<number>, secretUrl: boolean, deferred: boolean | null, headers: Array<{ name: string, value: string }> | null } | null, command: { name: string, permanentExitCodes: Array<number>, alertOnOutput: boolean | null, env: Array<{ name: string, value: string }> | null } | null, ping: { secret: string | null } | null, email: { to: Array<string> } | null, retentionCheck: { task: string, cycles: number, allowedBytes: number, allowedHandles: number | null, measure: RetentionMeasure, payload: unknown } | null } | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number } | null, sendIf: { measure: number, op: Operator, value: string } | null };

export type ScheduleFragment = { __typename: 'Schedule', id: string, name: string, inWords: string, state: ScheduleState, createdAt: string, revision: number, updatedAt: string, pausedAt: string | null, resumesAt: string | null, endedAt: string | null, health: Health, healthInWords: string | null, lastSuccessAt: string | null, coveredThrough: string | null, followers: Array<string>, note: string | null, next: string | null, definition: { name: string, description: string | null, catchUp: CatchUpMode, catchUpWindow: string | null, catchUpLimit: number | null, grace: string, overlap: Overlap, jitter: string | null, payload: unknown, maxAttempts: number, onInterrupt: OnInterrupt | null, retryDelay: string, timeout: string, succeedWithin: string | null, since: string | null, coverFrom: string | null, after: Array<string> | null, expireAfter: string | null, holdAfterFailures: number | null, group: string | null, snapshotFilter: string | null, anchor: Anchor | null, dataAnchor: Anchor | null, keepSnapshots: number | null, waitForData: string | null, cadence: { every: string | null, cron: string | null, cronLines: Array<string> | null, dialect: CronDialect | null, rrule: string | null, once: string | null, onDemand: boolean | null, timeZone: string | null, start: string | null, end: string | null, count: number | null, repeat: { every: number, unit: RepeatUnit } | null, closed: { weekdays: Array<Weekday>, dates: Array<string>, knownThrough: string | null, move: ClosedDayMove } | null }, action: { task: string | null, webhook: { url: string, secret: string | null, permanentStatuses: Array<number>, secretUrl: boolean, deferred: boolean | null, headers: Array<{ name: string, value: string }> | null } | null, command: { name: string, permanentExitCodes: Array<number>, alertOnOutput: boolean | null, env: Array<{ name: string, value: string }> | null } | null, ping: { secret: string | null } | null, email: { to: Array<string> } | null, retentionCheck: { task: string, cycles: number, allowedBytes: number, allowedHandles: number | null, measure: RetentionMeasure, payload: unknown } | null } | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number } | null, sendIf: { measure: number, op: Operator, value: string } | null }, hold: { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> } | null, problems: Array<{ code: string, message: string, since: string }>, lastEvent: { id: string, status: EventStatus, scheduled: string, finishedAt: string | null } | null, tally: { onTime: number, replayed: number, skipped: number, undecided: number }, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> };

export type BackfillFragment = { __typename: 'Backfill', created: number, existing: number, underOtherCadence: number, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> };

export type HeldBesideBulkChangesFragment = { __typename: 'Held', reason: HeldReason, field: string | null, message: string, choices: Array<string> };

export type BulkChangesFragment = { __typename: 'BulkChanges', changed: number, held: Array<string> };

export type EventFragment = { __typename: 'Event', id: string, key: string | null, origin: EventOrigin, waitingFor: string | null, scheduled: string, nominal: string | null, actual: string | null, finishedAt: string | null, status: EventStatus, cancelReason: string | null, dismissedAt: string | null, nextAttemptAt: string | null, error: string | null, payload: unknown, output: unknown, schedule: { id: string, name: string }, awaited: { scheduled: string, schedule: { id: string, name: string }, event: { id: string } | null } | null, attempts: Array<{ number: number, startedAt: string, finishedAt: string | null, error: string | null, httpStatus: number | null }>, window: { anchor: string, from: string, to: string, timeZone: string } | null, snapshot: { id: string, count: number } | null, retentionReport: { id: string | null, retainedBytes: number, allowedBytes: number, withinAllowance: boolean } | null };

export type TriggerFragment = { scheduled: string, outcome: TriggerOutcome, skipReason: SkipReason | null, schedule: { id: string, name: string }, event: { id: string, origin: EventOrigin, status: EventStatus, actual: string | null } | null };

export type TriggerPageFragment = { nodes: Array<{ scheduled: string, outcome: TriggerOutcome, skipReason: SkipReason | null, schedule: { id: string, name: string }, event: { id: string, origin: EventOrigin, status: EventStatus, actual: string | null } | null }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } };

export type ResumptionFragment = { __typename: 'Resumption', mode: CatchUpMode, resumedAt: string, waiting: number, replayed: number, skipped: number, next: string | null, schedule: { __typename: 'Schedule', id: string, name: string, inWords: string, state: ScheduleState, createdAt: string, revision: number, updatedAt: string, pausedAt: string | null, resumesAt: string | null, endedAt: string | null, health: Health, healthInWords: string | null, lastSuccessAt: string | null, coveredThrough: string | null, followers: Array<string>, note: string | null, next: string | null, definition: { name: string, description: string | null, catchUp: CatchUpMode, catchUpWindow: string | null, catchUpLimit: number | null, grace: string, overlap: Overlap, jitter: string | null, payload: unknown, maxAttempts: number, onInterrupt: OnInterrupt | null, retryDelay: string, timeout: string, succeedWithin: string | null, since: string | null, coverFrom: string | null, after: Array<string> | null, expireAfter: string | null, holdAfterFailures: number | null, group: string | null, snapshotFilter: string | null, anchor: Anchor | null, dataAnchor: Anchor | null, keepSnapshots: number | null, waitForData: string | null, cadence: { every: string | null, cron: string | null, cronLines: Array<string> | null, dialect: CronDialect | null, rrule: string | null, once: string | null, onDemand: boolean | null, timeZone: string | null, start: string | null, end: string | null, count: number | null, repeat: { every: number, unit: RepeatUnit } | null, closed: { weekdays: Array<Weekday>, dates: Array<string>, knownThrough: string | null, move: ClosedDayMove } | null }, action: { task: string | null, webhook: { url: string, secret: string | null, permanentStatuses: Array<number>, secretUrl: boolean, deferred: boolean | null, headers: Array<{ name: string, value: string }> | null } | null, command: { name: string, permanentExitCodes: Array<number>, alertOnOutput: boolean | null, env: Array<{ name: string, value: string }> | null } | null, ping: { secret: string | null } | null, email: { to: Array<string> } | null, retentionCheck: { task: string, cycles: number, allowedBytes: number, allowedHandles: number | null, measure: RetentionMeasure, payload: unknown } | null } | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number } | null, sendIf: { measure: number, op: Operator, value: string } | null }, hold: { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> } | null, problems: Array<{ code: string, message: string, since: string }>, lastEvent: { id: string, status: EventStatus, scheduled: string, finishedAt: string | null } | null, tally: { onTime: number, replayed: number, skipped: number, undecided: number }, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }, triggers: { nodes: Array<{ scheduled: string, outcome: TriggerOutcome, skipReason: SkipReason | null, schedule: { id: string, name: string }, event: { id: string, origin: EventOrigin, status: EventStatus, actual: string | null } | null }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } };

export type DataRecordFragment = { key: string, time: string, data: unknown };

export type RecordPageFragment = { totalCount: number, nodes: Array<{ key: string, time: string, data: unknown }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } };

export type RecordChangesFragment = { __typename: 'RecordChanges', added: number, changed: number, unchanged: number, deleted: number, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> };

export type CollectionFragment = { __typename: 'Collection', id: string, name: string, count: number, changedAt: string, fields: Array<string>, keepHistory: string | null };

export type FilterFragment = { __typename: 'Filter', id: string, name: string, inWords: string, savedAt: string, definition: { name: string, collection: string, decimalMark: DecimalMark | null, dateOrder: DateOrder | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number }, where: Array<{ field: string, op: Operator, value: unknown, caseSensitive: boolean | null }>, whereAny: Array<{ field: string, op: Operator, value: unknown, caseSensitive: boolean | null }>, summary: { groupBy: Array<string>, every: WindowUnit | null, measures: Array<{ op: MeasureOp, field: string | null, currencyField: string | null }> } | null }, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> };

export type SnapshotFragment = { __typename: 'Snapshot', id: string, takenAt: string, dataAt: string, dataChangedAt: string, dataEndsAt: string | null, count: number, filter: { id: string, name: string }, definition: { name: string, collection: string, decimalMark: DecimalMark | null, dateOrder: DateOrder | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number }, where: Array<{ field: string, op: Operator, value: unknown, caseSensitive: boolean | null }>, whereAny: Array<{ field: string, op: Operator, value: unknown, caseSensitive: boolean | null }>, summary: { groupBy: Array<string>, every: WindowUnit | null, measures: Array<{ op: MeasureOp, field: string | null, currencyField: string | null }> } | null }, window: { anchor: string, from: string, to: string, timeZone: string }, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }>, previous: { id: string } | null };

export type RetentionReportFragment = { __typename: 'RetentionReport', id: string | null, cycles: number, retainedBytes: number, allowedBytes: number, withinAllowance: boolean, measure: RetentionMeasure, inWords: string, task: string | null, totalRuns: number | null, checkedAt: string | null, nodeVersion: string | null, bufferBytes: number | null, heapBytes: number | null, settlingBytes: number | null, allowedHandles: number | null, retainers: Array<{ path: Array<string>, objects: number, bytes: number }>, handles: Array<{ kind: HandleKind, count: number, openedAt: string | null }>, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> };

export type SessionQueryVariables = Exact<{ [key: string]: never; }>;


export type SessionQuery = { grant: { access: Access, prefix: string | null }, clock: { now: string, manual: boolean } };

export type EventSignalSubscriptionVariables = Exact<{ [key: string]: never; }>;


export type EventSignalSubscription = { eventChanged: { id: string } };

export type ScheduleSignalSubscriptionVariables = Exact<{ [key: string]: never; }>;


export type ScheduleSignalSubscription = { scheduleChanged: { name: string } };

export type ProblemCountQueryVariables = Exact<{ [key: string]: never; }>;


export type ProblemCountQuery = { problems: { totalCount: number, nodes: Array<{ code: string, message: string }> } };

export type ProblemListQueryVariables = Exact<{
  prefix?: string | null | undefined;
  first: number;
  after?: string | null | undefined;
}>;


export type ProblemListQuery = { problems: { totalCount: number, nodes: Array<{ code: string, message: string, since: string, schedule: { __typename: 'Schedule', id: string, name: string, inWords: string, state: ScheduleState, createdAt: string, revision: number, updatedAt: string, pausedAt: string | null, resumesAt: string | null, endedAt: string | null, health: Health, healthInWords: string | null, lastSuccessAt: string | null, coveredThrough: string | null, followers: Array<string>, note: string | null, next: string | null, definition: { name: string, description: string | null, catchUp: CatchUpMode, catchUpWindow: string | null, catchUpLimit: number | null, grace: string, overlap: Overlap, jitter: string | null, payload: unknown, maxAttempts: number, onInterrupt: OnInterrupt | null, retryDelay: string, timeout: string, succeedWithin: string | null, since: string | null, coverFrom: string | null, after: Array<string> | null, expireAfter: string | null, holdAfterFailures: number | null, group: string | null, snapshotFilter: string | null, anchor: Anchor | null, dataAnchor: Anchor | null, keepSnapshots: number | null, waitForData: string | null, cadence: { every: string | null, cron: string | null, cronLines: Array<string> | null, dialect: CronDialect | null, rrule: string | null, once: string | null, onDemand: boolean | null, timeZone: string | null, start: string | null, end: string | null, count: number | null, repeat: { every: number, unit: RepeatUnit } | null, closed: { weekdays: Array<Weekday>, dates: Array<string>, knownThrough: string | null, move: ClosedDayMove } | null }, action: { task: string | null, webhook: { url: string, secret: string | null, permanentStatuses: Array<number>, secretUrl: boolean, deferred: boolean | null, headers: Array<{ name: string, value: string }> | null } | null, command: { name: string, permanentExitCodes: Array<number>, alertOnOutput: boolean | null, env: Array<{ name: string, value: string }> | null } | null, ping: { secret: string | null } | null, email: { to: Array<string> } | null, retentionCheck: { task: string, cycles: number, allowedBytes: number, allowedHandles: number | null, measure: RetentionMeasure, payload: unknown } | null } | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number } | null, sendIf: { measure: number, op: Operator, value: string } | null }, hold: { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> } | null, problems: Array<{ code: string, message: string, since: string }>, lastEvent: { id: string, status: EventStatus, scheduled: string, finishedAt: string | null } | null, tally: { onTime: number, replayed: number, skipped: number, undecided: number }, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> } | null }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } };

export type OverviewQueryVariables = Exact<{ [key: string]: never; }>;


export type OverviewQuery = { all: { totalCount: number }, active: { totalCount: number }, held: { totalCount: number }, paused: { totalCount: number, nodes: Array<{ __typename: 'Schedule', id: string, name: string, inWords: string, state: ScheduleState, createdAt: string, revision: number, updatedAt: string, pausedAt: string | null, resumesAt: string | null, endedAt: string | null, health: Health, healthInWords: string | null, lastSuccessAt: string | null, coveredThrough: string | null, followers: Array<string>, note: string | null, next: string | null, definition: { name: string, description: string | null, catchUp: CatchUpMode, catchUpWindow: string | null, catchUpLimit: number | null, grace: string, overlap: Overlap, jitter: string | null, payload: unknown, maxAttempts: number, onInterrupt: OnInterrupt | null, retryDelay: string, timeout: string, succeedWithin: string | null, since: string | null, coverFrom: string | null, after: Array<string> | null, expireAfter: string | null, holdAfterFailures: number | null, group: string | null, snapshotFilter: string | null, anchor: Anchor | null, dataAnchor: Anchor | null, keepSnapshots: number | null, waitForData: string | null, cadence: { every: string | null, cron: string | null, cronLines: Array<string> | null, dialect: CronDialect | null, rrule: string | null, once: string | null, onDemand: boolean | null, timeZone: string | null, start: string | null, end: string | null, count: number | null, repeat: { every: number, unit: RepeatUnit } | null, closed: { weekdays: Array<Weekday>, dates: Array<string>, knownThrough: string | null, move: ClosedDayMove } | null }, action: { task: string | null, webhook: { url: string, secret: string | null, permanentStatuses: Array<number>, secretUrl: boolean, deferred: boolean | null, headers: Array<{ name: string, value: string }> | null } | null, command: { name: string, permanentExitCodes: Array<number>, alertOnOutput: boolean | null, env: Array<{ name: string, value: string }> | null } | null, ping: { secret: string | null } | null, email: { to: Array<string> } | null, retentionCheck: { task: string, cycles: number, allowedBytes: number, allowedHandles: number | null, measure: RetentionMeasure, payload: unknown } | null } | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number } | null, sendIf: { measure: number, op: Operator, value: string } | null }, hold: { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> } | null, problems: Array<{ code: string, message: string, since: string }>, lastEvent: { id: string, status: EventStatus, scheduled: string, finishedAt: string | null } | null, tally: { onTime: number, replayed: number, skipped: number, undecided: number }, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }> }, stalled: { totalCount: number }, overdue: { totalCount: number }, failing: { totalCount: number }, retrying: { totalCount: number, nodes: Array<{ __typename: 'Event', id: string, key: string | null, origin: EventOrigin, waitingFor: string | null, scheduled: string, nominal: string | null, actual: string | null, finishedAt: string | null, status: EventStatus, cancelReason: string | null, dismissedAt: string | null, nextAttemptAt: string | null, error: string | null, payload: unknown, output: unknown, schedule: { id: string, name: string }, awaited: { scheduled: string, schedule: { id: string, name: string }, event: { id: string } | null } | null, attempts: Array<{ number: number, startedAt: string, finishedAt: string | null, error: string | null, httpStatus: number | null }>, window: { anchor: string, from: string, to: string, timeZone: string } | null, snapshot: { id: string, count: number } | null, retentionReport: { id: string | null, retainedBytes: number, allowedBytes: number, withinAllowance: boolean } | null }> }, failed: { totalCount: number, nodes: Array<{ __typename: 'Event', id: string, key: string | null, origin: EventOrigin, waitingFor: string | null, scheduled: string, nominal: string | null, actual: string | null, finishedAt: string | null, status: EventStatus, cancelReason: string | null, dismissedAt: string | null, nextAttemptAt: string | null, error: string | null, payload: unknown, output: unknown, schedule: { id: string, name: string }, awaited: { scheduled: string, schedule: { id: string, name: string }, event: { id: string } | null } | null, attempts: Array<{ number: number, startedAt: string, finishedAt: string | null, error: string | null, httpStatus: number | null }>, window: { anchor: string, from: string, to: string, timeZone: string } | null, snapshot: { id: string, count: number } | null, retentionReport: { id: string | null, retainedBytes: number, allowedBytes: number, withinAllowance: boolean } | null }> }, late: { totalCount: number }, running: { totalCount: number }, recent: { nodes: Array<{ __typename: 'Event', id: string, key: string | null, origin: EventOrigin, waitingFor: string | null, scheduled: string, nominal: string | null, actual: string | null, finishedAt: string | null, status: EventStatus, cancelReason: string | null, dismissedAt: string | null, nextAttemptAt: string | null, error: string | null, payload: unknown, output: unknown, schedule: { id: string, name: string }, awaited: { scheduled: string, schedule: { id: string, name: string }, event: { id: string } | null } | null, attempts: Array<{ number: number, startedAt: string, finishedAt: string | null, error: string | null, httpStatus: number | null }>, window: { anchor: string, from: string, to: string, timeZone: string } | null, snapshot: { id: string, count: number } | null, retentionReport: { id: string | null, retainedBytes: number, allowedBytes: number, withinAllowance: boolean } | null }> } };

export type ScheduleListQueryVariables = Exact<{
  state?: ScheduleState | null | undefined;
  prefix?: string | null | undefined;
  search?: string | null | undefined;
  health?: Array<Health> | Health | null | undefined;
  group?: string | null | undefined;
  after?: string | null | undefined;
}>;


export type ScheduleListQuery = { schedules: { totalCount: number, nodes: Array<{ __typename: 'Schedule', id: string, name: string, inWords: string, state: ScheduleState, createdAt: string, revision: number, updatedAt: string, pausedAt: string | null, resumesAt: string | null, endedAt: string | null, health: Health, healthInWords: string | null, lastSuccessAt: string | null, coveredThrough: string | null, followers: Array<string>, note: string | null, next: string | null, events: { nodes: Array<{ id: string, status: EventStatus }> }, definition: { name: string, description: string | null, catchUp: CatchUpMode, catchUpWindow: string | null, catchUpLimit: number | null, grace: string, overlap: Overlap, jitter: string | null, payload: unknown, maxAttempts: number, onInterrupt: OnInterrupt | null, retryDelay: string, timeout: string, succeedWithin: string | null, since: string | null, coverFrom: string | null, after: Array<string> | null, expireAfter: string | null, holdAfterFailures: number | null, group: string | null, snapshotFilter: string | null, anchor: Anchor | null, dataAnchor: Anchor | null, keepSnapshots: number | null, waitForData: string | null, cadence: { every: string | null, cron: string | null, cronLines: Array<string> | null, dialect: CronDialect | null, rrule: string | null, once: string | null, onDemand: boolean | null, timeZone: string | null, start: string | null, end: string | null, count: number | null, repeat: { every: number, unit: RepeatUnit } | null, closed: { weekdays: Array<Weekday>, dates: Array<string>, knownThrough: string | null, move: ClosedDayMove } | null }, action: { task: string | null, webhook: { url: string, secret: string | null, permanentStatuses: Array<number>, secretUrl: boolean, deferred: boolean | null, headers: Array<{ name: string, value: string }> | null } | null, command: { name: string, permanentExitCodes: Array<number>, alertOnOutput: boolean | null, env: Array<{ name: string, value: string }> | null } | null, ping: { secret: string | null } | null, email: { to: Array<string> } | null, retentionCheck: { task: string, cycles: number, allowedBytes: number, allowedHandles: number | null, measure: RetentionMeasure, payload: unknown } | null } | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number } | null, sendIf: { measure: number, op: Operator, value: string } | null }, hold: { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> } | null, problems: Array<{ code: string, message: string, since: string }>, lastEvent: { id: string, status: EventStatus, scheduled: string, finishedAt: string | null } | null, tally: { onTime: number, replayed: number, skipped: number, undecided: number }, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } };

export type PauseNotesQueryVariables = Exact<{
  prefix?: string | null | undefined;
  after?: string | null | undefined;
}>;


export type PauseNotesQuery = { schedules: { nodes: Array<{ note: string | null }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } };

export type ChangeListQueryVariables = Exact<{
  subject?: string | null | undefined;
  kind?: SubjectKind | null | undefined;
  first: number;
  after?: string | null | undefined;
}>;


export type ChangeListQuery = { changes: { edges: Array<{ cursor: string, node: { __typename: 'Change', at: string, actor: string, operation: string, kind: SubjectKind, subject: string, before: unknown, after: unknown } }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } };

export type RunTimesQueryVariables = Exact<{
  name: string;
}>;


export type RunTimesQuery = { events: { nodes: Array<{ id: string, status: EventStatus, origin: EventOrigin, scheduled: string, actual: string | null, attempts: Array<{ startedAt: string, finishedAt: string | null }> }> } };

export type TimelinePageQueryVariables = Exact<{
  name: string;
  from?: string | Date | null | undefined;
  to?: string | Date | null | undefined;
  order: Order;
  first: number;
}>;


export type TimelinePageQuery = { schedule: { triggers: { nodes: Array<{ scheduled: string, outcome: TriggerOutcome, skipReason: SkipReason | null, schedule: { id: string, name: string }, event: { id: string, origin: EventOrigin, status: EventStatus, actual: string | null } | null }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } } | null };

export type EventCountsQueryVariables = Exact<{
  name: string;
}>;


export type EventCountsQuery = { all: { totalCount: number }, pending: { totalCount: number } };

export type ResumePreviewQueryVariables = Exact<{
  name: string;
  mode: CatchUpMode;
}>;


export type ResumePreviewQuery = { previewResume:
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
    | { __typename: 'Resumption', waiting: number, replayed: number, skipped: number, next: string | null, triggers: { nodes: Array<{ scheduled: string, outcome: TriggerOutcome, skipReason: SkipReason | null }> } }
   };

export type FilterPageQueryVariables = Exact<{
  name: string;
}>;


export type FilterPageQuery = { filter: { __typename: 'Filter', id: string, name: string, inWords: string, savedAt: string, snapshots: { nodes: Array<{ id: string }> }, definition: { name: string, collection: string, decimalMark: DecimalMark | null, dateOrder: DateOrder | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number }, where: Array<{ field: string, op: Operator, value: unknown, caseSensitive: boolean | null }>, whereAny: Array<{ field: string, op: Operator, value: unknown, caseSensitive: boolean | null }>, summary: { groupBy: Array<string>, every: WindowUnit | null, measures: Array<{ op: MeasureOp, field: string | null, currencyField: string | null }> } | null }, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> } | null };

export type SnapshotSummaryQueryVariables = Exact<{
  id: string;
}>;


export type SnapshotSummaryQuery = { snapshot: { __typename: 'Snapshot', id: string, takenAt: string, dataAt: string, dataChangedAt: string, dataEndsAt: string | null, count: number, filter: { id: string, name: string }, definition: { name: string, collection: string, decimalMark: DecimalMark | null, dateOrder: DateOrder | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number }, where: Array<{ field: string, op: Operator, value: unknown, caseSensitive: boolean | null }>, whereAny: Array<{ field: string, op: Operator, value: unknown, caseSensitive: boolean | null }>, summary: { groupBy: Array<string>, every: WindowUnit | null, measures: Array<{ op: MeasureOp, field: string | null, currencyField: string | null }> } | null }, window: { anchor: string, from: string, to: string, timeZone: string }, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }>, previous: { id: string } | null } | null };

export type SnapshotListQueryVariables = Exact<{
  name: string;
  first: number;
  after?: string | null | undefined;
}>;


export type SnapshotListQuery = { filter: { snapshots: { nodes: Array<{ __typename: 'Snapshot', id: string, takenAt: string, dataAt: string, dataChangedAt: string, dataEndsAt: string | null, count: number, filter: { id: string, name: string }, definition: { name: string, collection: string, decimalMark: DecimalMark | null, dateOrder: DateOrder | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number }, where: Array<{ field: string, op: Operator, value: unknown, caseSensitive: boolean | null }>, whereAny: Array<{ field: string, op: Operator, value: unknown, caseSensitive: boolean | null }>, summary: { groupBy: Array<string>, every: WindowUnit | null, measures: Array<{ op: MeasureOp, field: string | null, currencyField: string | null }> } | null }, window: { anchor: string, from: string, to: string, timeZone: string }, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }>, previous: { id: string } | null }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } } | null };

export type LivePageQueryVariables = Exact<{
  name: string;
  at?: string | null | undefined;
  dataAt?: string | Date | null | undefined;
  first: number;
  after?: string | null | undefined;
}>;


export type LivePageQuery = { runFilter:
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
    | { __typename: 'LiveRun', count: number, window: { anchor: string, from: string, to: string, timeZone: string }, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }>, records: { totalCount: number, nodes: Array<{ key: string, time: string, data: unknown }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } }
   };

export type LiveTotalsQueryVariables = Exact<{
  name: string;
  at?: string | null | undefined;
  dataAt?: string | Date | null | undefined;
  of: SummaryInput;
}>;


export type LiveTotalsQuery = { runFilter:
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
    | { __typename: 'LiveRun', summary:
        | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
        | { __typename: 'Summary', totals: Array<string | null>, definition: { groupBy: Array<string>, every: WindowUnit | null, measures: Array<{ op: MeasureOp, field: string | null, currencyField: string | null }> }, rows: Array<{ from: string | null, group: Array<unknown>, values: Array<string | null> }>, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }
       }
   };

export type SnapshotTotalsQueryVariables = Exact<{
  id: string;
  of: SummaryInput;
}>;


export type SnapshotTotalsQuery = { snapshot: { summary:
      | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
      | { __typename: 'Summary', totals: Array<string | null>, definition: { groupBy: Array<string>, every: WindowUnit | null, measures: Array<{ op: MeasureOp, field: string | null, currencyField: string | null }> }, rows: Array<{ from: string | null, group: Array<unknown>, values: Array<string | null> }>, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }
     } | null };

export type FilterMatchesQueryVariables = Exact<{
  input: FilterInput;
  withSummary: boolean;
}>;


export type FilterMatchesQuery = { previewFilter:
    | { __typename: 'FilterPreview', count: number, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }>, summary?:
        | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
        | { __typename: 'Summary', totals: Array<string | null>, definition: { groupBy: Array<string>, every: WindowUnit | null, measures: Array<{ op: MeasureOp, field: string | null, currencyField: string | null }> }, rows: Array<{ from: string | null, group: Array<unknown>, values: Array<string | null> }>, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }
      , records: { nodes: Array<{ key: string, time: string, data: unknown }> } }
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
   };

export type FilterSchedulesQueryVariables = Exact<{
  name: string;
}>;


export type FilterSchedulesQuery = { schedules: { totalCount: number, nodes: Array<{ name: string }> } };

export type SnapshotPageQueryVariables = Exact<{
  id: string;
  first: number;
  after?: string | null | undefined;
}>;


export type SnapshotPageQuery = { snapshot: { records: { totalCount: number, nodes: Array<{ key: string, time: string, data: unknown }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } } | null };

export type CollectionPageQueryVariables = Exact<{
  name: string;
  first: number;
  after?: string | null | undefined;
}>;


export type CollectionPageQuery = { collection: { records: { totalCount: number, nodes: Array<{ key: string, time: string, data: unknown }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } } | null };

export type ChangesFragment = { __typename: 'Diff', entered: { totalCount: number, nodes: Array<{ key: string, time: string, data: unknown }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } }, left: { totalCount: number, nodes: Array<{ key: string, time: string, data: unknown }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } }, changed: { totalCount: number, nodes: Array<{ before: { key: string, time: string, data: unknown }, after: { key: string, time: string, data: unknown } }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } };

export type LiveDiffQueryVariables = Exact<{
  name: string;
  at?: string | null | undefined;
  dataAt?: string | Date | null | undefined;
  since: string;
  entered?: string | null | undefined;
  left?: string | null | undefined;
  changed?: string | null | undefined;
}>;


export type LiveDiffQuery = { runFilter:
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
    | { __typename: 'LiveRun', diff:
        | { __typename: 'Diff', entered: { totalCount: number, nodes: Array<{ key: string, time: string, data: unknown }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } }, left: { totalCount: number, nodes: Array<{ key: string, time: string, data: unknown }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } }, changed: { totalCount: number, nodes: Array<{ before: { key: string, time: string, data: unknown }, after: { key: string, time: string, data: unknown } }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } }
        | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
       }
   };

export type SnapshotDiffQueryVariables = Exact<{
  id: string;
  since: string;
  entered?: string | null | undefined;
  left?: string | null | undefined;
  changed?: string | null | undefined;
}>;


export type SnapshotDiffQuery = { snapshot: { diff:
      | { __typename: 'Diff', entered: { totalCount: number, nodes: Array<{ key: string, time: string, data: unknown }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } }, left: { totalCount: number, nodes: Array<{ key: string, time: string, data: unknown }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } }, changed: { totalCount: number, nodes: Array<{ before: { key: string, time: string, data: unknown }, after: { key: string, time: string, data: unknown } }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } }
      | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
     } | null };

export class TypedDocumentString<TResult, TVariables>
  extends String
  implements DocumentTypeDecoration<TResult, TVariables>
{
  __apiType?: NonNullable<DocumentTypeDecoration<TResult, TVariables>['__apiType']>;
  private value: string;
  public __meta__?: Record<string, any> | undefined;

  constructor(value: string, __meta__?: Record<string, any> | undefined) {
    super(value);
    this.value = value;
    this.__meta__ = __meta__;
  }

  override toString(): string & DocumentTypeDecoration<TResult, TVariables> {
    return this.value;
  }
}
export const ClockFragmentDoc = new TypedDocumentString(`
    fragment Clock on Clock {
  __typename
  now
  manual
}
    `, {"fragmentName":"Clock"}) as unknown as TypedDocumentString<ClockFragment, unknown>;
export const DeletionFragmentDoc = new TypedDocumentString(`
    fragment Deletion on Deletion {
  __typename
  id
}
    `, {"fragmentName":"Deletion"}) as unknown as TypedDocumentString<DeletionFragment, unknown>;
export const SummaryDefinitionFragmentDoc = new TypedDocumentString(`
    fragment SummaryDefinition on SummaryDefinition {
  measures {
    op
    field
    currencyField
  }
  groupBy
  every
}
    `, {"fragmentName":"SummaryDefinition"}) as unknown as TypedDocumentString<SummaryDefinitionFragment, unknown>;
export const WarningFragmentDoc = new TypedDocumentString(`
    fragment Warning on Warning {
  __typename
  code
  field
  message
  choices
}
    `, {"fragmentName":"Warning"}) as unknown as TypedDocumentString<WarningFragment, unknown>;
export const SummaryFragmentDoc = new TypedDocumentString(`
    fragment Summary on Summary {
  __typename
  definition {
    ...SummaryDefinition
  }
  totals
  rows {
    from
    group
    values
  }
  warnings {
    ...Warning
  }
}
    fragment Warning on Warning {
  __typename
  code
  field
  message
  choices
}
fragment SummaryDefinition on SummaryDefinition {
  measures {
    op
    field
    currencyField
  }
  groupBy
  every
}`, {"fragmentName":"Summary"}) as unknown as TypedDocumentString<SummaryFragment, unknown>;
export const BackfillFragmentDoc = new TypedDocumentString(`
    fragment Backfill on Backfill {
  __typename
  created
  existing
  underOtherCadence
  warnings {
    ...Warning
  }
}
    fragment Warning on Warning {
  __typename
  code
  field
  message
  choices
}`, {"fragmentName":"Backfill"}) as unknown as TypedDocumentString<BackfillFragment, unknown>;
export const HeldBesideBulkChangesFragmentDoc = new TypedDocumentString(`
    fragment HeldBesideBulkChanges on Held {
  __typename
  reason
  field
  message
  choices
}
    `, {"fragmentName":"HeldBesideBulkChanges"}) as unknown as TypedDocumentString<HeldBesideBulkChangesFragment, unknown>;
export const BulkChangesFragmentDoc = new TypedDocumentString(`
    fragment BulkChanges on BulkChanges {
  __typename
  changed
  held
}
    `, {"fragmentName":"BulkChanges"}) as unknown as TypedDocumentString<BulkChangesFragment, unknown>;
export const WindowFragmentDoc = new TypedDocumentString(`
    fragment Window on Window {
  anchor
  from
  to
  timeZone
}
    `, {"fragmentName":"Window"}) as unknown as TypedDocumentString<WindowFragment, unknown>;
export const EventFragmentDoc = new TypedDocumentString(`
    fragment Event on Event {
  __typename
  id
  schedule {
    id
    name
  }
  key
  origin
  waitingFor
  awaited {
    scheduled
    schedule {
      id
      name
    }
    event {
      id
    }
  }
  scheduled
  nominal
  actual
  finishedAt
  status
  cancelReason
  dismissedAt
  nextAttemptAt
  error
  attempts {
    number
    startedAt
    finishedAt
    error
    httpStatus
  }
  payload
  output
  window {
    ...Window
  }
  snapshot {
    id
    count
  }
  retentionReport {
    id
    retainedBytes
    allowedBytes
    withinAllowance
  }
}
    fragment Window on Window {
  anchor
  from
  to
  timeZone
}`, {"fragmentName":"Event"}) as unknown as TypedDocumentString<EventFragment, unknown>;
export const WindowDefinitionFragmentDoc = new TypedDocumentString(`
    fragment WindowDefinition on WindowDefinition {
  last
  unit
  includeCurrent
  from
  to
  timeZone
  weekStart
  fiscalYearStartMonth
}
    `, {"fragmentName":"WindowDefinition"}) as unknown as TypedDocumentString<WindowDefinitionFragment, unknown>;
export const ScheduleDefinitionFragmentDoc = new TypedDocumentString(`
    fragment ScheduleDefinition on ScheduleDefinition {
  name
  description
  cadence {
    every
    cron
    cronLines
    dialect
    repeat {
      every
      unit
    }
    rrule
    once
    onDemand
    timeZone
    start
    end
    count
    closed {
      weekdays
      dates
      knownThrough
      move
    }
  }
  catchUp
  catchUpWindow
  catchUpLimit
  grace
  overlap
  jitter
  action {
    task
    webhook {
      url
      headers {
        name
        value
      }
      secret
      permanentStatuses
      secretUrl
      deferred
    }
    command {
      name
      env {
        name
        value
      }
      permanentExitCodes
      alertOnOutput
    }
    ping {
      secret
    }
    email {
      to
    }
    retentionCheck {
      task
      cycles
      allowedBytes
      allowedHandles
      measure
      payload
    }
  }
  payload
  maxAttempts
  onInterrupt
  retryDelay
  timeout
  succeedWithin
  since
  coverFrom
  after
  expireAfter
  holdAfterFailures
  group
  window {
    ...WindowDefinition
  }
  snapshotFilter
  anchor
  dataAnchor
  keepSnapshots
  waitForData
  sendIf {
    measure
    op
    value
  }
}
    fragment WindowDefinition on WindowDefinition {
  last
  unit
  includeCurrent
  from
  to
  timeZone
  weekStart
  fiscalYearStartMonth
}`, {"fragmentName":"ScheduleDefinition"}) as unknown as TypedDocumentString<ScheduleDefinitionFragment, unknown>;
export const HeldFragmentDoc = new TypedDocumentString(`
    fragment Held on Held {
  __typename
  held
  reason
  field
  message
  choices
}
    `, {"fragmentName":"Held"}) as unknown as TypedDocumentString<HeldFragment, unknown>;
export const ScheduleFragmentDoc = new TypedDocumentString(`
    fragment Schedule on Schedule {
  __typename
  id
  name
  definition {
    ...ScheduleDefinition
  }
  inWords
  state
  hold {
    ...Held
  }
  createdAt
  revision
  updatedAt
  pausedAt
  resumesAt
  endedAt
  health
  healthInWords
  problems {
    code
    message
    since
  }
  lastSuccessAt
  coveredThrough
  followers
  lastEvent {
    id
    status
    scheduled
    finishedAt
  }
  note
  next
  tally {
    onTime
    replayed
    skipped
    undecided
  }
  warnings {
    ...Warning
  }
}
    fragment Held on Held {
  __typename
  held
  reason
  field
  message
  choices
}
fragment Warning on Warning {
  __typename
  code
  field
  message
  choices
}
fragment WindowDefinition on WindowDefinition {
  last
  unit
  includeCurrent
  from
  to
  timeZone
  weekStart
  fiscalYearStartMonth
}
fragment ScheduleDefinition on ScheduleDefinition {
  name
  description
  cadence {
    every
    cron
    cronLines
    dialect
    repeat {
      every
      unit
    }
    rrule
    once
    onDemand
    timeZone
    start
    end
    count
    closed {
      weekdays
      dates
      knownThrough
      move
    }
  }
  catchUp
  catchUpWindow
  catchUpLimit
  grace
  overlap
  jitter
  action {
    task
    webhook {
      url
      headers {
        name
        value
      }
      secret
      permanentStatuses
      secretUrl
      deferred
    }
    command {
      name
      env {
        name
        value
      }
      permanentExitCodes
      alertOnOutput
    }
    ping {
      secret
    }
    email {
      to
    }
    retentionCheck {
      task
      cycles
      allowedBytes
      allowedHandles
      measure
      payload
    }
  }
  payload
  maxAttempts
  onInterrupt
  retryDelay
  timeout
  succeedWithin
  since
  coverFrom
  after
  expireAfter
  holdAfterFailures
  group
  window {
    ...WindowDefinition
  }
  snapshotFilter
  anchor
  dataAnchor
  keepSnapshots
  waitForData
  sendIf {
    measure
    op
    value
  }
}`, {"fragmentName":"Schedule"}) as unknown as TypedDocumentString<ScheduleFragment, unknown>;
export const TriggerFragmentDoc = new TypedDocumentString(`
    fragment Trigger on Trigger {
  schedule {
    id
    name
  }
  scheduled
  outcome
  skipReason
  event {
    id
    origin
    status
    actual
  }
}
    `, {"fragmentName":"Trigger"}) as unknown as TypedDocumentString<TriggerFragment, unknown>;
export const PageInfoFragmentDoc = new TypedDocumentString(`
    fragment PageInfo on PageInfo {
  hasNextPage
  hasPreviousPage
  startCursor
  endCursor
}
    `, {"fragmentName":"PageInfo"}) as unknown as TypedDocumentString<PageInfoFragment, unknown>;
export const TriggerPageFragmentDoc = new TypedDocumentString(`
    fragment TriggerPage on TriggerConnection {
  nodes {
    ...Trigger
  }
  pageInfo {
    ...PageInfo
  }
}
    fragment PageInfo on PageInfo {
  hasNextPage
  hasPreviousPage
  startCursor
  endCursor
}
fragment Trigger on Trigger {
  schedule {
    id
    name
  }
  scheduled
  outcome
  skipReason
  event {
    id
    origin
    status
    actual
  }
}`, {"fragmentName":"TriggerPage"}) as unknown as TypedDocumentString<TriggerPageFragment, unknown>;
export const ResumptionFragmentDoc = new TypedDocumentString(`
    fragment Resumption on Resumption {
  __typename
  schedule {
    ...Schedule
  }
  mode
  resumedAt
  waiting
  replayed
  skipped
  next
  triggers {
    ...TriggerPage
  }
}
    fragment Held on Held {
  __typename
  held
  reason
  field
  message
  choices
}
fragment Warning on Warning {
  __typename
  code
  field
  message
  choices
}
fragment PageInfo on PageInfo {
  hasNextPage
  hasPreviousPage
  startCursor
  endCursor
}
fragment WindowDefinition on WindowDefinition {
  last
  unit
  includeCurrent
  from
  to
  timeZone
  weekStart
  fiscalYearStartMonth
}
fragment ScheduleDefinition on ScheduleDefinition {
  name
  description
  cadence {
    every
    cron
    cronLines
    dialect
    repeat {
      every
      unit
    }
    rrule
    once
    onDemand
    timeZone
    start
    end
    count
    closed {
      weekdays
      dates
      knownThrough
      move
    }
  }
  catchUp
  catchUpWindow
  catchUpLimit
  grace
  overlap
  jitter
  action {
    task
    webhook {
      url
      headers {
        name
        value
      }
      secret
      permanentStatuses
      secretUrl
      deferred
    }
    command {
      name
      env {
        name
        value
      }
      permanentExitCodes
      alertOnOutput
    }
    ping {
      secret
    }
    email {
      to
    }
    retentionCheck {
      task
      cycles
      allowedBytes
      allowedHandles
      measure
      payload
    }
  }
  payload
  maxAttempts
  onInterrupt
  retryDelay
  timeout
  succeedWithin
  since
  coverFrom
  after
  expireAfter
  holdAfterFailures
  group
  window {
    ...WindowDefinition
  }
  snapshotFilter
  anchor
  dataAnchor
  keepSnapshots
  waitForData
  sendIf {
    measure
    op
    value
  }
}
fragment Schedule on Schedule {
  __typename
  id
  name
  definition {
    ...ScheduleDefinition
  }
  inWords
  state
  hold {
    ...Held
  }
  createdAt
  revision
  updatedAt
  pausedAt
  resumesAt
  endedAt
  health
  healthInWords
  problems {
    code
    message
    since
  }
  lastSuccessAt
  coveredThrough
  followers
  lastEvent {
    id
    status
    scheduled
    finishedAt
  }
  note
  next
  tally {
    onTime
    replayed
    skipped
    undecided
  }
  warnings {
    ...Warning
  }
}
fragment Trigger on Trigger {
  schedule {
    id
    name
  }
  scheduled
  outcome
  skipReason
  event {
    id
    origin
    status
    actual
  }
}
fragment TriggerPage on TriggerConnection {
  nodes {
    ...Trigger
  }
  pageInfo {
    ...PageInfo
  }
}`, {"fragmentName":"Resumption"}) as unknown as TypedDocumentString<ResumptionFragment, unknown>;
export const RecordChangesFragmentDoc = new TypedDocumentString(`
    fragment RecordChanges on RecordChanges {
  __typename
  added
  changed
  unchanged
  deleted
  warnings {
    ...Warning
  }
}
    fragment Warning on Warning {
  __typename
  code
  field
  message
  choices
}`, {"fragmentName":"RecordChanges"}) as unknown as TypedDocumentString<RecordChangesFragment, unknown>;
export const CollectionFragmentDoc = new TypedDocumentString(`
    fragment Collection on Collection {
  __typename
  id
  name
  count
  changedAt
  fields
  keepHistory
}
    `, {"fragmentName":"Collection"}) as unknown as TypedDocumentString<CollectionFragment, unknown>;
export const FilterDefinitionFragmentDoc = new TypedDocumentString(`
    fragment FilterDefinition on FilterDefinition {
  name
  collection
  window {
    ...WindowDefinition
  }
  where {
    field
    op
    value
    caseSensitive
  }
  whereAny {
    field
    op
    value
    caseSensitive
  }
  decimalMark
  dateOrder
  summary {
    ...SummaryDefinition
  }
}
    fragment WindowDefinition on WindowDefinition {
  last
  unit
  includeCurrent
  from
  to
  timeZone
  weekStart
  fiscalYearStartMonth
}
fragment SummaryDefinition on SummaryDefinition {
  measures {
    op
    field
    currencyField
  }
  groupBy
  every
}`, {"fragmentName":"FilterDefinition"}) as unknown as TypedDocumentString<FilterDefinitionFragment, unknown>;
export const FilterFragmentDoc = new TypedDocumentString(`
    fragment Filter on Filter {
  __typename
  id
  name
  definition {
    ...FilterDefinition
  }
  inWords
  savedAt
  warnings {
    ...Warning
  }
}
    fragment Warning on Warning {
  __typename
  code
  field
  message
  choices
}
fragment WindowDefinition on WindowDefinition {
  last
  unit
  includeCurrent
  from
  to
  timeZone
  weekStart
  fiscalYearStartMonth
}
fragment SummaryDefinition on SummaryDefinition {
  measures {
    op
    field
    currencyField
  }
  groupBy
  every
}
fragment FilterDefinition on FilterDefinition {
  name
  collection
  window {
    ...WindowDefinition
  }
  where {
    field
    op
    value
    caseSensitive
  }
  whereAny {
    field
    op
    value
    caseSensitive
  }
  decimalMark
  dateOrder
  summary {
    ...SummaryDefinition
  }
}`, {"fragmentName":"Filter"}) as unknown as TypedDocumentString<FilterFragment, unknown>;
export const SnapshotFragmentDoc = new TypedDocumentString(`
    fragment Snapshot on Snapshot {
  __typename
  id
  filter {
    id
    name
  }
  definition {
    ...FilterDefinition
  }
  window {
    ...Window
  }
  takenAt
  dataAt
  dataChangedAt
  dataEndsAt
  count
  warnings {
    ...Warning
  }
  previous {
    id
  }
}
    fragment Warning on Warning {
  __typename
  code
  field
  message
  choices
}
fragment Window on Window {
  anchor
  from
  to
  timeZone
}
fragment WindowDefinition on WindowDefinition {
  last
  unit
  includeCurrent
  from
  to
  timeZone
  weekStart
  fiscalYearStartMonth
}
fragment SummaryDefinition on SummaryDefinition {
  measures {
    op
    field
    currencyField
  }
  groupBy
  every
}
fragment FilterDefinition on FilterDefinition {
  name
  collection
  window {
    ...WindowDefinition
  }
  where {
    field
    op
    value
    caseSensitive
  }
  whereAny {
    field
    op
    value
    caseSensitive
  }
  decimalMark
  dateOrder
  summary {
    ...SummaryDefinition
  }
}`, {"fragmentName":"Snapshot"}) as unknown as TypedDocumentString<SnapshotFragment, unknown>;
export const RetentionReportFragmentDoc = new TypedDocumentString(`
    fragment RetentionReport on RetentionReport {
  __typename
  id
  cycles
  retainedBytes
  allowedBytes
  withinAllowance
  measure
  inWords
  task
  totalRuns
  checkedAt
  nodeVersion
  bufferBytes
  heapBytes
  settlingBytes
  retainers {
    path
    objects
    bytes
  }
  handles {
    kind
    count
    openedAt
  }
  allowedHandles
  warnings {
    ...Warning
  }
}
    fragment Warning on Warning {
  __typename
  code
  field
  message
  choices
}`, {"fragmentName":"RetentionReport"}) as unknown as TypedDocumentString<RetentionReportFragment, unknown>;
export const DataRecordFragmentDoc = new TypedDocumentString(`
    fragment DataRecord on DataRecord {
  key
  time
  data
}
    `, {"fragmentName":"DataRecord"}) as unknown as TypedDocumentString<DataRecordFragment, unknown>;
export const RecordPageFragmentDoc = new TypedDocumentString(`
    fragment RecordPage on DataRecordConnection {
  nodes {
    ...DataRecord
  }
  pageInfo {
    ...PageInfo
  }
  totalCount
}
    fragment PageInfo on PageInfo {
  hasNextPage
  hasPreviousPage
  startCursor
  endCursor
}
fragment DataRecord on DataRecord {
  key
  time
  data
}`, {"fragmentName":"RecordPage"}) as unknown as TypedDocumentString<RecordPageFragment, unknown>;
export const ChangesFragmentDoc = new TypedDocumentString(`
    fragment Changes on Diff {
  __typename
  entered(first: 10, after: $entered) {
    ...RecordPage
  }
  left(first: 10, after: $left) {
    ...RecordPage
  }
  changed(first: 10, after: $changed) {
    nodes {
      before {
        ...DataRecord
      }
      after {
        ...DataRecord
      }
    }
    pageInfo {
      ...PageInfo
    }
    totalCount
  }
}
    fragment PageInfo on PageInfo {
  hasNextPage
  hasPreviousPage
  startCursor
  endCursor
}
fragment DataRecord on DataRecord {
  key
  time
  data
}
fragment RecordPage on DataRecordConnection {
  nodes {
    ...DataRecord
  }
  pageInfo {
    ...PageInfo
  }
  totalCount
}`, {"fragmentName":"Changes"}) as unknown as TypedDocumentString<ChangesFragment, unknown>;
export const SessionDocument = new TypedDocumentString(`
    query Session {
  grant {
    access
    prefix
  }
  clock {
    now
    manual
  }
}
    `) as unknown as TypedDocumentString<SessionQuery, SessionQueryVariables>;
export const EventSignalDocument = new TypedDocumentString(`
    subscription EventSignal {
  eventChanged {
    id
  }
}
    `) as unknown as TypedDocumentString<EventSignalSubscription, EventSignalSubscriptionVariables>;
export const ScheduleSignalDocument = new TypedDocumentString(`
    subscription ScheduleSignal {
  scheduleChanged {
    name
  }
}
    `) as unknown as TypedDocumentString<ScheduleSignalSubscription, ScheduleSignalSubscriptionVariables>;
export const ProblemCountDocument = new TypedDocumentString(`
    query ProblemCount {
  problems(first: 1) {
    nodes {
      code
      message
    }
    totalCount
  }
}
    `) as unknown as TypedDocumentString<ProblemCountQuery, ProblemCountQueryVariables>;
export const ProblemListDocument = new TypedDocumentString(`
    query ProblemList($prefix: String, $first: Int!, $after: String) {
  problems(prefix: $prefix, first: $first, after: $after) {
    nodes {
      code
      message
      since
      schedule {
        ...Schedule
      }
    }
    pageInfo {
      ...PageInfo
    }
    totalCount
  }
}
    fragment Held on Held {
  __typename
  held
  reason
  field
  message
  choices
}
fragment Warning on Warning {
  __typename
  code
  field
  message
  choices
}
fragment PageInfo on PageInfo {
  hasNextPage
  hasPreviousPage
  startCursor
  endCursor
}
fragment WindowDefinition on WindowDefinition {
  last
  unit
  includeCurrent
  from
  to
  timeZone
  weekStart
  fiscalYearStartMonth
}
fragment ScheduleDefinition on ScheduleDefinition {
  name
  description
  cadence {
    every
    cron
    cronLines
    dialect
    repeat {
      every
      unit
    }
    rrule
    once
    onDemand
    timeZone
    start
    end
    count
    closed {
      weekdays
      dates
      knownThrough
      move
    }
  }
  catchUp
  catchUpWindow
  catchUpLimit
  grace
  overlap
  jitter
  action {
    task
    webhook {
      url
      headers {
        name
        value
      }
      secret
      permanentStatuses
      secretUrl
      deferred
    }
    command {
      name
      env {
        name
        value
      }
      permanentExitCodes
      alertOnOutput
    }
    ping {
      secret
    }
    email {
      to
    }
    retentionCheck {
      task
      cycles
      allowedBytes
      allowedHandles
      measure
      payload
    }
  }
  payload
  maxAttempts
  onInterrupt
  retryDelay
  timeout
  succeedWithin
  since
  coverFrom
  after
  expireAfter
  holdAfterFailures
  group
  window {
    ...WindowDefinition
  }
  snapshotFilter
  anchor
  dataAnchor
  keepSnapshots
  waitForData
  sendIf {
    measure
    op
    value
  }
}
fragment Schedule on Schedule {
  __typename
  id
  name
  definition {
    ...ScheduleDefinition
  }
  inWords
  state
  hold {
    ...Held
  }
  createdAt
  revision
  updatedAt
  pausedAt
  resumesAt
  endedAt
  health
  healthInWords
  problems {
    code
    message
    since
  }
  lastSuccessAt
  coveredThrough
  followers
  lastEvent {
    id
    status
    scheduled
    finishedAt
  }
  note
  next
  tally {
    onTime
    replayed
    skipped
    undecided
  }
  warnings {
    ...Warning
  }
}`) as unknown as TypedDocumentString<ProblemListQuery, ProblemListQueryVariables>;
export const OverviewDocument = new TypedDocumentString(`
    query Overview {
  all: schedules(first: 1) {
    totalCount
  }
  active: schedules(state: ACTIVE, first: 1) {
    totalCount
  }
  held: schedules(state: HELD, first: 1) {
    totalCount
  }
  paused: schedules(state: PAUSED, first: 5) {
    totalCount
    nodes {
      ...Schedule
    }
  }
  stalled: schedules(health: [STALLED], first: 1) {
    totalCount
  }
  overdue: schedules(health: [OVERDUE], first: 1) {
    totalCount
  }
  failing: schedules(health: [FAILING], first: 1) {
    totalCount
  }
  retrying: events(
    where: {status: [PENDING], attempted: true, upcoming: false}
    first: 5
  ) {
    totalCount
    nodes {
      ...Event
    }
  }
  failed: events(
    where: {status: [FAILED], dismissed: false}
    order: NEWEST_FIRST
    first: 5
  ) {
    totalCount
    nodes {
      ...Event
    }
  }
  late: events(
    where: {status: [PENDING], attempted: false, lateBy: "0s"}
    first: 1
  ) {
    totalCount
  }
  running: events(where: {status: [RUNNING]}, first: 1) {
    totalCount
  }
  recent: events(where: {upcoming: false}, order: NEWEST_FIRST, first: 8) {
    nodes {
      ...Event
    }
  }
}
    fragment Held on Held {
  __typename
  held
  reason
  field
  message
  choices
}
fragment Warning on Warning {
  __typename
  code
  field
  message
  choices
}
fragment Window on Window {
  anchor
  from
  to
  timeZone
}
fragment WindowDefinition on WindowDefinition {
  last
  unit
  includeCurrent
  from
  to
  timeZone
  weekStart
  fiscalYearStartMonth
}
fragment ScheduleDefinition on ScheduleDefinition {
  name
  description
  cadence {
    every
    cron
    cronLines
    dialect
    repeat {
      every
      unit
    }
    rrule
    once
    onDemand
    timeZone
    start
    end
    count
    closed {
      weekdays
      dates
      knownThrough
      move
    }
  }
  catchUp
  catchUpWindow
  catchUpLimit
  grace
  overlap
  jitter
  action {
    task
    webhook {
      url
      headers {
        name
        value
      }
      secret
      permanentStatuses
      secretUrl
      deferred
    }
    command {
      name
      env {
        name
        value
      }
      permanentExitCodes
      alertOnOutput
    }
    ping {
      secret
    }
    email {
      to
    }
    retentionCheck {
      task
      cycles
      allowedBytes
      allowedHandles
      measure
      payload
    }
  }
  payload
  maxAttempts
  onInterrupt
  retryDelay
  timeout
  succeedWithin
  since
  coverFrom
  after
  expireAfter
  holdAfterFailures
  group
  window {
    ...WindowDefinition
  }
  snapshotFilter
  anchor
  dataAnchor
  keepSnapshots
  waitForData
  sendIf {
    measure
    op
    value
  }
}
fragment Schedule on Schedule {
  __typename
  id
  name
  definition {
    ...ScheduleDefinition
  }
  inWords
  state
  hold {
    ...Held
  }
  createdAt
  revision
  updatedAt
  pausedAt
  resumesAt
  endedAt
  health
  healthInWords
  problems {
    code
    message
    since
  }
  lastSuccessAt
  coveredThrough
  followers
  lastEvent {
    id
    status
    scheduled
    finishedAt
  }
  note
  next
  tally {
    onTime
    replayed
    skipped
    undecided
  }
  warnings {
    ...Warning
  }
}
fragment Event on Event {
  __typename
  id
  schedule {
    id
    name
  }
  key
  origin
  waitingFor
  awaited {
    scheduled
    schedule {
      id
      name
    }
    event {
      id
    }
  }
  scheduled
  nominal
  actual
  finishedAt
  status
  cancelReason
  dismissedAt
  nextAttemptAt
  error
  attempts {
    number
    startedAt
    finishedAt
    error
    httpStatus
  }
  payload
  output
  window {
    ...Window
  }
  snapshot {
    id
    count
  }
  retentionReport {
    id
    retainedBytes
    allowedBytes
    withinAllowance
  }
}`) as unknown as TypedDocumentString<OverviewQuery, OverviewQueryVariables>;
export const ScheduleListDocument = new TypedDocumentString(`
    query ScheduleList($state: ScheduleState, $prefix: String, $search: String, $health: [Health!], $group: String, $after: String) {
  schedules(
    state: $state
    prefix: $prefix
    search: $search
    health: $health
    group: $group
    first: 30
    after: $after
  ) {
    nodes {
      ...Schedule
      events(where: {upcoming: false}, order: NEWEST_FIRST, first: 12) {
        nodes {
          id
          status
        }
      }
    }
    pageInfo {
      ...PageInfo
    }
    totalCount
  }
}
    fragment Held on Held {
  __typename
  held
  reason
  field
  message
  choices
}
fragment Warning on Warning {
  __typename
  code
  field
  message
  choices
}
fragment PageInfo on PageInfo {
  hasNextPage
  hasPreviousPage
  startCursor
  endCursor
}
fragment WindowDefinition on WindowDefinition {
  last
  unit
  includeCurrent
  from
  to
  timeZone
  weekStart
  fiscalYearStartMonth
}
fragment ScheduleDefinition on ScheduleDefinition {
  name
  description
  cadence {
    every
    cron
    cronLines
    dialect
    repeat {
      every
      unit
    }
    rrule
    once
    onDemand
    timeZone
    start
    end
    count
    closed {
      weekdays
      dates
      knownThrough
      move
    }
  }
  catchUp
  catchUpWindow
  catchUpLimit
  grace
  overlap
  jitter
  action {
    task
    webhook {
      url
      headers {
        name
        value
      }
      secret
      permanentStatuses
      secretUrl
      deferred
    }
    command {
      name
      env {
        name
        value
      }
      permanentExitCodes
      alertOnOutput
    }
    ping {
      secret
    }
    email {
      to
    }
    retentionCheck {
      task
      cycles
      allowedBytes
      allowedHandles
      measure
      payload
    }
  }
  payload
  maxAttempts
  onInterrupt
  retryDelay
  timeout
  succeedWithin
  since
  coverFrom
  after
  expireAfter
  holdAfterFailures
  group
  window {
    ...WindowDefinition
  }
  snapshotFilter
  anchor
  dataAnchor
  keepSnapshots
  waitForData
  sendIf {
    measure
    op
    value
  }
}
fragment Schedule on Schedule {
  __typename
  id
  name
  definition {
    ...ScheduleDefinition
  }
  inWords
  state
  hold {
    ...Held
  }
  createdAt
  revision
  updatedAt
  pausedAt
  resumesAt
  endedAt
  health
  healthInWords
  problems {
    code
    message
    since
  }
  lastSuccessAt
  coveredThrough
  followers
  lastEvent {
    id
    status
    scheduled
    finishedAt
  }
  note
  next
  tally {
    onTime
    replayed
    skipped
    undecided
  }
  warnings {
    ...Warning
  }
}`) as unknown as TypedDocumentString<ScheduleListQuery, ScheduleListQueryVariables>;
export const PauseNotesDocument = new TypedDocumentString(`
    query PauseNotes($prefix: String, $after: String) {
  schedules(prefix: $prefix, state: PAUSED, first: 1000, after: $after) {
    nodes {
      note
    }
    pageInfo {
      ...PageInfo
    }
  }
}
    fragment PageInfo on PageInfo {
  hasNextPage
  hasPreviousPage
  startCursor
  endCursor
}`) as unknown as TypedDocumentString<PauseNotesQuery, PauseNotesQueryVariables>;
export const ChangeListDocument = new TypedDocumentString(`
    query ChangeList($subject: String, $kind: SubjectKind, $first: Int!, $after: String) {
  changes(subject: $subject, kind: $kind, first: $first, after: $after) {
    edges {
      cursor
      node {
        __typename
        at
        actor
        operation
        kind
        subject
        before
        after
      }
    }
    pageInfo {
      ...PageInfo
    }
  }
}
    fragment PageInfo on PageInfo {
  hasNextPage
  hasPreviousPage
  startCursor
  endCursor
}`) as unknown as TypedDocumentString<ChangeListQuery, ChangeListQueryVariables>;
export const RunTimesDocument = new TypedDocumentString(`
    query RunTimes($name: String!) {
  events(
    where: {schedule: $name, status: [SUCCEEDED, FAILED]}
    order: NEWEST_FIRST
    first: 40
  ) {
    nodes {
      id
      status
      origin
      scheduled
      actual
      attempts {
        startedAt
        finishedAt
      }
    }
  }
}
    `) as unknown as TypedDocumentString<RunTimesQuery, RunTimesQueryVariables>;
export const TimelinePageDocument = new TypedDocumentString(`
    query TimelinePage($name: String!, $from: DateTime, $to: DateTime, $order: Order!, $first: Int!) {
  schedule(name: $name) {
    triggers(from: $from, to: $to, order: $order, first: $first) {
      ...TriggerPage
    }
  }
}
    fragment PageInfo on PageInfo {
  hasNextPage
  hasPreviousPage
  startCursor
  endCursor
}
fragment Trigger on Trigger {
  schedule {
    id
    name
  }
  scheduled
  outcome
  skipReason
  event {
    id
    origin
    status
    actual
  }
}
fragment TriggerPage on TriggerConnection {
  nodes {
    ...Trigger
  }
  pageInfo {
    ...PageInfo
  }
}`) as unknown as TypedDocumentString<TimelinePageQuery, TimelinePageQueryVariables>;
export const EventCountsDocument = new TypedDocumentString(`
    query EventCounts($name: String!) {
  all: events(where: {schedule: $name}, first: 1) {
    totalCount
  }
  pending: events(where: {schedule: $name, status: [PENDING]}, first: 1) {
    totalCount
  }
}
    `) as unknown as TypedDocumentString<EventCountsQuery, EventCountsQueryVariables>;
export const ResumePreviewDocument = new TypedDocumentString(`
    query ResumePreview($name: String!, $mode: CatchUpMode!) {
  previewResume(name: $name, mode: $mode) {
    __typename
    ... on Resumption {
      waiting
      replayed
      skipped
      next
      triggers(first: 6) {
        nodes {
          scheduled
          outcome
          skipReason
        }
      }
    }
    ...Held
  }
}
    fragment Held on Held {
  __typename
  held
  reason
  field
  message
  choices
}`) as unknown as TypedDocumentString<ResumePreviewQuery, ResumePreviewQueryVariables>;
export const FilterPageDocument = new TypedDocumentString(`
    query FilterPage($name: String!) {
  filter(name: $name) {
    ...Filter
    snapshots(first: 1) {
      nodes {
        id
      }
    }
  }
}
    fragment Warning on Warning {
  __typename
  code
  field
  message
  choices
}
fragment WindowDefinition on WindowDefinition {
  last
  unit
  includeCurrent
  from
  to
  timeZone
  weekStart
  fiscalYearStartMonth
}
fragment SummaryDefinition on SummaryDefinition {
  measures {
    op
    field
    currencyField
  }
  groupBy
  every
}
fragment FilterDefinition on FilterDefinition {
  name
  collection
  window {
    ...WindowDefinition
  }
  where {
    field
    op
    value
    caseSensitive
  }
  whereAny {
    field
    op
    value
    caseSensitive
  }
  decimalMark
  dateOrder
  summary {
    ...SummaryDefinition
  }
}
fragment Filter on Filter {
  __typename
  id
  name
  definition {
    ...FilterDefinition
  }
  inWords
  savedAt
  warnings {
    ...Warning
  }
}`) as unknown as TypedDocumentString<FilterPageQuery, FilterPageQueryVariables>;
export const SnapshotSummaryDocument = new TypedDocumentString(`
    query SnapshotSummary($id: ID!) {
  snapshot(id: $id) {
    ...Snapshot
  }
}
    fragment Warning on Warning {
  __typename
  code
  field
  message
  choices
}
fragment Window on Window {
  anchor
  from
  to
  timeZone
}
fragment WindowDefinition on WindowDefinition {
  last
  unit
  includeCurrent
  from
  to
  timeZone
  weekStart
  fiscalYearStartMonth
}
fragment SummaryDefinition on SummaryDefinition {
  measures {
    op
    field
    currencyField
  }
  groupBy
  every
}
fragment FilterDefinition on FilterDefinition {
  name
  collection
  window {
    ...WindowDefinition
  }
  where {
    field
    op
    value
    caseSensitive
  }
  whereAny {
    field
    op
    value
    caseSensitive
  }
  decimalMark
  dateOrder
  summary {
    ...SummaryDefinition
  }
}
fragment Snapshot on Snapshot {
  __typename
  id
  filter {
    id
    name
  }
  definition {
    ...FilterDefinition
  }
  window {
    ...Window
  }
  takenAt
  dataAt
  dataChangedAt
  dataEndsAt
  count
  warnings {
    ...Warning
  }
  previous {
    id
  }
}`) as unknown as TypedDocumentString<SnapshotSummaryQuery, SnapshotSummaryQueryVariables>;
export const SnapshotListDocument = new TypedDocumentString(`
    query SnapshotList($name: String!, $first: Int!, $after: String) {
  filter(name: $name) {
    snapshots(first: $first, after: $after) {
      nodes {
        ...Snapshot
      }
      pageInfo {
        ...PageInfo
      }
    }
  }
}
    fragment Warning on Warning {
  __typename
  code
  field
  message
  choices
}
fragment PageInfo on PageInfo {
  hasNextPage
  hasPreviousPage
  startCursor
  endCursor
}
fragment Window on Window {
  anchor
  from
  to
  timeZone
}
fragment WindowDefinition on WindowDefinition {
  last
  unit
  includeCurrent
  from
  to
  timeZone
  weekStart
  fiscalYearStartMonth
}
fragment SummaryDefinition on SummaryDefinition {
  measures {
    op
    field
    currencyField
  }
  groupBy
  every
}
fragment FilterDefinition on FilterDefinition {
  name
  collection
  window {
    ...WindowDefinition
  }
  where {
    field
    op
    value
    caseSensitive
  }
  whereAny {
    field
    op
    value
    caseSensitive
  }
  decimalMark
  dateOrder
  summary {
    ...SummaryDefinition
  }
}
fragment Snapshot on Snapshot {
  __typename
  id
  filter {
    id
    name
  }
  definition {
    ...FilterDefinition
  }
  window {
    ...Window
  }
  takenAt
  dataAt
  dataChangedAt
  dataEndsAt
  count
  warnings {
    ...Warning
  }
  previous {
    id
  }
}`) as unknown as TypedDocumentString<SnapshotListQuery, SnapshotListQueryVariables>;
export const LivePageDocument = new TypedDocumentString(`
    query LivePage($name: String!, $at: String, $dataAt: DateTime, $first: Int!, $after: String) {
  runFilter(name: $name, at: $at, dataAt: $dataAt) {
    __typename
    ... on LiveRun {
      window {
        ...Window
      }
      count
      warnings {
        ...Warning
      }
      records(first: $first, after: $after) {
        ...RecordPage
      }
    }
    ...Held
  }
}
    fragment Held on Held {
  __typename
  held
  reason
  field
  message
  choices
}
fragment Warning on Warning {
  __typename
  code
  field
  message
  choices
}
fragment PageInfo on PageInfo {
  hasNextPage
  hasPreviousPage
  startCursor
  endCursor
}
fragment Window on Window {
  anchor
  from
  to
  timeZone
}
fragment DataRecord on DataRecord {
  key
  time
  data
}
fragment RecordPage on DataRecordConnection {
  nodes {
    ...DataRecord
  }
  pageInfo {
    ...PageInfo
  }
  totalCount
}`) as unknown as TypedDocumentString<LivePageQuery, LivePageQueryVariables>;
export const LiveTotalsDocument = new TypedDocumentString(`
    query LiveTotals($name: String!, $at: String, $dataAt: DateTime, $of: SummaryInput!) {
  runFilter(name: $name, at: $at, dataAt: $dataAt) {
    __typename
    ... on LiveRun {
      summary(of: $of) {
        __typename
        ...Summary
        ...Held
      }
    }
    ...Held
  }
}
    fragment Held on Held {
  __typename
  held
  reason
  field
  message
  choices
}
fragment Warning on Warning {
  __typename
  code
  field
  message
  choices
}
fragment SummaryDefinition on SummaryDefinition {
  measures {
    op
    field
    currencyField
  }
  groupBy
  every
}
fragment Summary on Summary {
  __typename
  definition {
    ...SummaryDefinition
  }
  totals
  rows {
    from
    group
    values
  }
  warnings {
    ...Warning
  }
}`) as unknown as TypedDocumentString<LiveTotalsQuery, LiveTotalsQueryVariables>;
export const SnapshotTotalsDocument = new TypedDocumentString(`
    query SnapshotTotals($id: ID!, $of: SummaryInput!) {
  snapshot(id: $id) {
    summary(of: $of) {
      __typename
      ...Summary
      ...Held
    }
  }
}
    fragment Held on Held {
  __typename
  held
  reason
  field
  message
  choices
}
fragment Warning on Warning {
  __typename
  code
  field
  message
  choices
}
fragment SummaryDefinition on SummaryDefinition {
  measures {
    op
    field
    currencyField
  }
  groupBy
  every
}
fragment Summary on Summary {
  __typename
  definition {
    ...SummaryDefinition
  }
  totals
  rows {
    from
    group
    values
  }
  warnings {
    ...Warning
  }
}`) as unknown as TypedDocumentString<SnapshotTotalsQuery, SnapshotTotalsQueryVariables>;
export const FilterMatchesDocument = new TypedDocumentString(`
    query FilterMatches($input: FilterInput!, $withSummary: Boolean!) {
  previewFilter(input: $input, at: "now") {
    __typename
    ... on FilterPreview {
      count
      warnings {
        ...Warning
      }
      summary @include(if: $withSummary) {
        __typename
        ...Summary
        ...Held
      }
      records(first: 5) {
        nodes {
          ...DataRecord
        }
      }
    }
    ...Held
  }
}
    fragment Held on Held {
  __typename
  held
  reason
  field
  message
  choices
}
fragment Warning on Warning {
  __typename
  code
  field
  message
  choices
}
fragment SummaryDefinition on SummaryDefinition {
  measures {
    op
    field
    currencyField
  }
  groupBy
  every
}
fragment Summary on Summary {
  __typename
  definition {
    ...SummaryDefinition
  }
  totals
  rows {
    from
    group
    values
  }
  warnings {
    ...Warning
  }
}
fragment DataRecord on DataRecord {
  key
  time
  data
}`) as unknown as TypedDocumentString<FilterMatchesQuery, FilterMatchesQueryVariables>;
export const FilterSchedulesDocument = new TypedDocumentString(`
    query FilterSchedules($name: String!) {
  schedules(snapshotFilter: $name, first: 10) {
    totalCount
    nodes {
      name
    }
  }
}
    `) as unknown as TypedDocumentString<FilterSchedulesQuery, FilterSchedulesQueryVariables>;
export const SnapshotPageDocument = new TypedDocumentString(`
    query SnapshotPage($id: ID!, $first: Int!, $after: String) {
  snapshot(id: $id) {
    records(first: $first, after: $after) {
      ...RecordPage
    }
  }
}
    fragment PageInfo on PageInfo {
  hasNextPage
  hasPreviousPage
  startCursor
  endCursor
}
fragment DataRecord on DataRecord {
  key
  time
  data
}
fragment RecordPage on DataRecordConnection {
  nodes {
    ...DataRecord
  }
  pageInfo {
    ...PageInfo
  }
  totalCount
}`) as unknown as TypedDocumentString<SnapshotPageQuery, SnapshotPageQueryVariables>;
export const CollectionPageDocument = new TypedDocumentString(`
    query CollectionPage($name: String!, $first: Int!, $after: String) {
  collection(name: $name) {
    records(first: $first, after: $after) {
      ...RecordPage
    }
  }
}
    fragment PageInfo on PageInfo {
  hasNextPage
  hasPreviousPage
  startCursor
  endCursor
}
fragment DataRecord on DataRecord {
  key
  time
  data
}
fragment RecordPage on DataRecordConnection {
  nodes {
    ...DataRecord
  }
  pageInfo {
    ...PageInfo
  }
  totalCount
}`) as unknown as TypedDocumentString<CollectionPageQuery, CollectionPageQueryVariables>;
export const LiveDiffDocument = new TypedDocumentString(`
    query LiveDiff($name: String!, $at: String, $dataAt: DateTime, $since: ID!, $entered: String, $left: String, $changed: String) {
  runFilter(name: $name, at: $at, dataAt: $dataAt) {
    __typename
    ... on LiveRun {
      diff(since: $since) {
        ...Changes
        ...Held
      }
    }
    ...Held
  }
}
    fragment Held on Held {
  __typename
  held
  reason
  field
  message
  choices
}
fragment PageInfo on PageInfo {
  hasNextPage
  hasPreviousPage
  startCursor
  endCursor
}
fragment DataRecord on DataRecord {
  key
  time
  data
}
fragment RecordPage on DataRecordConnection {
  nodes {
    ...DataRecord
  }
  pageInfo {
    ...PageInfo
  }
  totalCount
}
fragment Changes on Diff {
  __typename
  entered(first: 10, after: $entered) {
    ...RecordPage
  }
  left(first: 10, after: $left) {
    ...RecordPage
  }
  changed(first: 10, after: $changed) {
    nodes {
      before {
        ...DataRecord
      }
      after {
        ...DataRecord
      }
    }
    pageInfo {
      ...PageInfo
    }
    totalCount
  }
}`) as unknown as TypedDocumentString<LiveDiffQuery, LiveDiffQueryVariables>;
export const SnapshotDiffDocument = new TypedDocumentString(`
    query SnapshotDiff($id: ID!, $since: ID!, $entered: String, $left: String, $changed: String) {
  snapshot(id: $id) {
    diff(since: $since) {
      ...Changes
      ...Held
    }
  }
}
    fragment Held on Held {
  __typename
  held
  reason
  field
  message
  choices
}
fragment PageInfo on PageInfo {
  hasNextPage
  hasPreviousPage
  startCursor
  endCursor
}
fragment DataRecord on DataRecord {
  key
  time
  data
}
fragment RecordPage on DataRecordConnection {
  nodes {
    ...DataRecord
  }
  pageInfo {
    ...PageInfo
  }
  totalCount
}
fragment Changes on Diff {
  __typename
  entered(first: 10, after: $entered) {
    ...RecordPage
  }
  left(first: 10, after: $left) {
    ...RecordPage
  }
  changed(first: 10, after: $changed) {
    nodes {
      before {
        ...DataRecord
      }
      after {
        ...DataRecord
      }
    }
    pageInfo {
      ...PageInfo
    }
    totalCount
  }
}`) as unknown as TypedDocumentString<SnapshotDiffQuery, SnapshotDiffQueryVariables>;