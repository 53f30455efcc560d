/* eslint-disable */
/** Internal type. DO NOT USE DIRECTLY. */
type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
/** Internal type. DO NOT USE DIRECTLY. */
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
import type { DocumentTypeDecoration } from '../document.js';
/** READ_ONLY changes nothing, and sees no secret or log. */
export type Access =
  | 'FULL'
  | 'READ_ONLY';

/** Exactly one field. */
export type ActionInput = {
  /** Runs an executable file. */
  command?: CommandInput | null | undefined;
  /** Sends the schedule's report by e-mail. */
  email?: EmailInput | null | undefined;
  /** Waits for a job that another machine starts. */
  ping?: PingInput | null | undefined;
  /** Checks a task for leaks. */
  retentionCheck?: RetentionCheckInput | null | undefined;
  /** Runs one of the names in `tasks`. */
  task?: string | null | undefined;
  /** Posts the event to a URL. */
  webhook?: WebhookInput | null | undefined;
};

/** Which of an event's times its window counts back from. */
export type Anchor =
  /** When its first attempt began. */
  | 'ACTUAL'
  /** When it was due, so a late report still covers its own period. */
  | 'SCHEDULED';

/** Exactly one of `every`, `cron`, `cronLines`, `repeat`, `rrule`, `once` and `onDemand`. */
export type CadenceInput = {
  /** Local dates on which nothing fires. Not with `every` or `once`. */
  closed?: ClosedDaysInput | null | undefined;
  /** Only the first so many triggers from `start`, up to 100,000, counted after `closed` has acted. Skipped ones count. */
  count?: number | null | undefined;
  /** Five fields, or six with leading seconds, unless `dialect` says otherwise. */
  cron?: string | null | undefined;
  /** Up to 20 cron lines. A time that several of them match fires once. */
  cronLines?: Array<string> | null | undefined;
  /** How to read `cron` or `cronLines`. Without it they are read as UNIX, with a warning where another dialect differs. */
  dialect?: CronDialect | null | undefined;
  /** Inclusive. */
  end?: string | Date | null | undefined;
  /** A duration of at least 1s, such as `90s`, `1h30m` or `PT10M`. A day is 24 hours. */
  every?: string | null | undefined;
  /** No triggers. The schedule runs the jobs that `enqueue` gives it. */
  onDemand?: boolean | null | undefined;
  /** The only trigger. */
  once?: string | Date | null | undefined;
  /** Steps from the local date of `start`, at its local time. A month that is too short gives its last day. */
  repeat?: RepeatInput | null | undefined;
  /** An RFC 5545 rule such as `FREQ=MONTHLY;BYDAY=-1FR`, with RFC 7529's SKIP. The local time of `start` is its DTSTART. */
  rrule?: string | null | undefined;
  /** Inclusive. Also the origin that `every` counts from; without it, the Unix epoch. `repeat`, `rrule` and `count` need it. */
  start?: string | Date | null | undefined;
  /** An IANA name, with no default. It has no effect on `every` or `once`; the others need it. */
  timeZone?: string | null | undefined;
};

/** Times are plain numbers. Each field is held when missing. */
export type CatchUpInput = {
  /** The last event is its first multiple strictly after `resume`. */
  interval?: number | null | undefined;
  /** Exactly `replay` or `future-only`. */
  mode?: string | null | undefined;
  pause?: number | null | undefined;
  resume?: number | null | undefined;
  /** Those with `pause < t <= resume` were missed. */
  triggers?: Array<number> | null | undefined;
};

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

/** Weekends, holidays and other days on which nothing fires. */
export type ClosedDaysInput = {
  /** Up to 1,000 closed dates, such as `2027-12-25`. They need `knownThrough`. */
  dates?: Array<string> | null | undefined;
  /** The last day that `dates` covers. From 60 days before it, the schedule has the warning CLOSED_DATES_END. */
  knownThrough?: string | null | undefined;
  /** What becomes of a trigger on a closed day. It has no default. */
  move?: ClosedDayMove | null | undefined;
  /** The days that are closed in every week. */
  weekdays?: Array<Weekday> | null | undefined;
};

/** An executable file in the server's `--commands` folder. */
export type CommandInput = {
  /** If true, a run that succeeds and prints something sends that as an alert. */
  alertOnOutput?: boolean | null | undefined;
  /** Left out of a later save, the variables stay as they were. */
  env?: Array<VariableInput> | null | undefined;
  /** One of the names in `commands`. */
  name: string;
  /** Exit codes from 1 to 255 that fail the event with no retry. */
  permanentExitCodes?: Array<number> | null | undefined;
};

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

/** A record on a numbered day. */
export type DayRecordInput = {
  day: number;
  id: string;
};

/** POINT reads 1,200 as twelve hundred, and COMMA reads 1.200 so. */
export type DecimalMark =
  | 'COMMA'
  | 'POINT';

/** Sends the schedule's report through the server's DULY_SMTP. It needs a `snapshotFilter`, and a token with no prefix. */
export type EmailInput = {
  /** From 1 to 50 addresses, such as anna@example.com. Each sees the others. */
  to: Array<string>;
};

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

/** All that is given must match. `from` and `to` bound the scheduled time: [from, to). */
export type EventWhere = {
  /** Whether an attempt has begun. A pending event that has one waits for a retry. */
  attempted?: boolean | null | undefined;
  /** Whether it is a failure that was dismissed. */
  dismissed?: boolean | null | undefined;
  from?: string | Date | null | undefined;
  /** The group that their schedules are in. */
  group?: string | null | undefined;
  /** A job's key. It also finds the cancelled jobs that had it. */
  key?: string | null | undefined;
  /** Began, or still waits, more than this long after it was due. */
  lateBy?: string | null | undefined;
  origin?: Array<EventOrigin> | null | undefined;
  /** Of the schedule's name. */
  prefix?: string | null | undefined;
  /** A schedule's name. */
  schedule?: string | null | undefined;
  status?: Array<EventStatus> | null | undefined;
  to?: string | Date | null | undefined;
  /** Whether its scheduled time is still ahead, as that of a job for later is. */
  upcoming?: boolean | null | undefined;
};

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

/** A group's whole definition. It needs `concurrency`, a `rate`, or both. */
export type GroupInput = {
  /** The most attempts that run at once, on all servers together. */
  concurrency?: number | null | undefined;
  /** What a schedule gives as its `group`. */
  name: string;
  /** A duration, such as `1s`. Needed with `rate`. */
  per?: string | null | undefined;
  /** The most attempts that start in any span of `per`. They are spread evenly. */
  rate?: number | null | undefined;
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

/** An HTTP header to send with each delivery. */
export type HeaderInput = {
  name: string;
  value: string;
};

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

/** For a key that a job with another payload or time has. KEEP leaves the stored job. REPLACE cancels it, unless it has begun. */
export type IfExists =
  | 'KEEP'
  | 'REPLACE';

/** What a file cannot say about itself. A Held names the option that it needs. */
export type ImportOptions = {
  /** The names of the columns, for a file with no header. */
  columns?: Array<string> | null | undefined;
  /** Make each key from the row's cells, so that overlapping files neither double nor overwrite. */
  contentKeys?: boolean | null | undefined;
  dateOrder?: DateOrder | null | undefined;
  /** Such as windows-1250. Only for `importFile`. */
  encoding?: string | null | undefined;
  /** Two-digit years fall in the hundred years that begin here. */
  firstYear?: number | null | undefined;
  /** A column or key; in JSON, also a dotted path. Likewise `timeField`. */
  keyField?: string | null | undefined;
  /** Columns whose cells, joined by `/`, are the key. A `/` or `\` in a cell gets a `\` before it. */
  keyFields?: Array<string> | null | undefined;
  /** The dotted path to the array of records, in a JSON document. */
  recordsPath?: string | null | undefined;
  /** Delete the records that the file lacks. Held for a file with no records. */
  replace?: boolean | null | undefined;
  /** With `replaceTo`: delete the records in that span that the file lacks. A plain date or an instant. */
  replaceFrom?: string | null | undefined;
  /** The end of that span. A plain date includes its day, and an instant is left out. */
  replaceTo?: string | null | undefined;
  /** Number the rows from 1. A later file overwrites them by position. */
  rowKeys?: boolean | null | undefined;
  /** Of an .xlsx workbook in which several sheets have rows. */
  sheet?: string | null | undefined;
  /** Leave out rows with no key, no readable time or too few cells, with a warning. */
  skipIncomplete?: boolean | null | undefined;
  timeField?: string | null | undefined;
  /** A column of times, to join to the date. */
  timeOfDayField?: string | null | undefined;
  /** What a bare number in the time column counts. */
  timeUnit?: NumericTimeUnit | null | undefined;
  /** For times written without an offset. */
  timeZone?: string | null | undefined;
};

/** One piece of work, now or later. */
export type JobInput = {
  /** When it is due. By default now, and a time in the past runs at once. */
  at?: string | Date | null | undefined;
  /** Unique in the schedule for as long as the event is kept, unless it is cancelled. The same key and payload again, with the same `at` or none, is kept. */
  key?: string | null | undefined;
  /** By default the schedule's own. */
  payload?: unknown;
};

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

/** Seconds or milliseconds since 1970, or a spreadsheet's serial days. */
export type NumericTimeUnit =
  | 'EXCEL_DAYS'
  | 'MILLISECONDS'
  | 'SECONDS';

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

/** FAULTY shows the usual mistake, for comparison. Only the three dry runs have it. */
export type Path =
  | 'FAULTY'
  | 'REQUIRED';

/** Another machine starts the job, and reports to `/ping/SECRET`. */
export type PingInput = {
  /** 16 to 128 letters, digits, hyphens and underscores. Left out, it stays as it was, or is generated. */
  secret?: string | null | undefined;
};

/** `time` is an instant with an offset, or a plain date (2026-03-10). */
export type RecordInput = {
  /** Default {}. */
  data?: unknown;
  /** Up to 500 characters. */
  key: string;
  time: string;
};

/** A step on the calendar. */
export type RepeatInput = {
  /** How many units there are from one trigger to the next, from 1 to 1,000. */
  every: number;
  /** What `every` counts. */
  unit: RepeatUnit;
};

/** A step on the calendar of the cadence's zone. A quarter is three months. */
export type RepeatUnit =
  | 'DAY'
  | 'MONTH'
  | 'QUARTER'
  | 'WEEK'
  | 'YEAR';

/** `cycles`, `allowedBytes` and `measure` are held when missing. */
export type RetentionCheckInput = {
  /** For all the measured cycles together. */
  allowedBytes?: number | null | undefined;
  /** How many more handles may be open after them. Without it, growth only warns. */
  allowedHandles?: number | null | undefined;
  /** The runs to measure. The task really runs twice that, and ten more. */
  cycles?: number | null | undefined;
  measure?: RetentionMeasure | null | undefined;
  /** Each run's `event.payload`. */
  payload?: unknown;
  /** The name of a task file. */
  task: string;
};

/** Whole numbers: at most 100 cycles, 100 bytes a cycle and 10,000 allowed. Each is held when missing. */
export type RetentionInput = {
  allowedBytes?: number | null | undefined;
  bytesPerCycle?: number | null | undefined;
  cycles?: number | null | undefined;
};

/** None of these is the memory of the process. LISTED_BUFFERS is the dry run's alone. */
export type RetentionMeasure =
  | 'BUFFERS'
  | 'HEAP_AND_BUFFERS'
  | 'LISTED_BUFFERS';

/** A schedule's whole definition. Durations read as `90s`, `1h30m`, `10 minutes` or `PT10M`. */
export type ScheduleInput = {
  /** Without one, events are only recorded and published. */
  action?: ActionInput | null | undefined;
  /** The names of up to 10 schedules. A trigger's event begins only when they have done the same period, and fails if they cannot. */
  after?: Array<string> | null | undefined;
  /** Held when missing beside `window` or `snapshotFilter`. */
  anchor?: Anchor | null | undefined;
  cadence: CadenceInput;
  /** Held when missing, unless the cadence is on demand. */
  catchUp?: CatchUpMode | null | undefined;
  /** Only this many of the newest missed triggers replay. */
  catchUpLimit?: number | null | undefined;
  /** Missed triggers older than this are skipped. */
  catchUpWindow?: string | null | undefined;
  /** Gives each event the window from the last success, at first from this time, up to its own scheduled time. Not together with `window`, `snapshotFilter` or `overlap: ALLOW`. */
  coverFrom?: string | Date | null | undefined;
  /** With SCHEDULED, a late event's snapshot has the records as they were when it was due. That needs the collection's `keepHistory`. Default ACTUAL. */
  dataAnchor?: Anchor | null | undefined;
  description?: string | null | undefined;
  /** Cancels an event that has not begun, or waits for a retry, this long after it was due. Manual and backfilled events count from when they were made. */
  expireAfter?: string | null | undefined;
  /** How late a trigger may be noticed and still be on time. Default 1m. */
  grace?: string | null | undefined;
  /** The name of a saved group, whose limits it shares. */
  group?: string | null | undefined;
  /** Holds the schedule when this many events in a row have failed for good. */
  holdAfterFailures?: number | null | undefined;
  /** Delays each start by up to this, always by the same amount for one trigger. */
  jitter?: string | null | undefined;
  /** Deletes the schedule's own snapshots beyond the newest this many. At least 2. */
  keepSnapshots?: number | null | undefined;
  /** Default 5. */
  maxAttempts?: number | null | undefined;
  name: string;
  /** Left out, it is FAIL where `maxAttempts` is 1, and otherwise RETRY. */
  onInterrupt?: OnInterrupt | null | undefined;
  /** Default QUEUE, or ALLOW for a schedule on demand. */
  overlap?: Overlap | null | undefined;
  /** Handed to the action. An event keeps the payload that it was recorded with. */
  payload?: unknown;
  /** The wait before the second attempt. It doubles each time, up to an hour. Default 10s. */
  retryDelay?: string | null | undefined;
  /** The action runs only if that total meets the condition, is null, or the data ends early. Otherwise the event succeeds without it. */
  sendIf?: SendIfInput | null | undefined;
  /** The ledger begins strictly after this past time, and the triggers up to now follow `catchUp`. It acts only when the schedule is created. */
  since?: string | Date | null | undefined;
  /** The name of a saved filter to freeze for each event, before the action runs. */
  snapshotFilter?: string | null | undefined;
  /** It is OVERDUE when a trigger has had no success for this long. Held beside `onDemand`. */
  succeedWithin?: string | null | undefined;
  /** The time that one attempt may take. Default 5m. */
  timeout?: string | null | undefined;
  /** While the filter's data ends early, an event waits up to this long for a write that completes it, and then fails. Not with `dataAnchor: SCHEDULED`. */
  waitForData?: string | null | undefined;
  /** A window to resolve for each event. Not together with `snapshotFilter`. */
  window?: WindowInput | null | undefined;
};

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

export type SelectionInput = {
  /** The window's length, with both ends. */
  days?: number | null | undefined;
  /** The day on which the filter is run live. */
  executedDay?: number | null | undefined;
  records?: Array<DayRecordInput> | null | undefined;
  /** The day on which the snapshot is taken. */
  savedDay?: number | null | undefined;
};

/** A condition on one total of a schedule's report. */
export type SendIfInput = {
  /** The index of a measure in the filter's summary, from 0. */
  measure: number;
  /** EQ, NE, LT, LTE, GT or GTE. */
  op: Operator;
  /** A plain number with a decimal point, as totals are written: `1200.5`. */
  value: string;
};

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

/** What a new token allows. */
export type TokenInput = {
  access: Access;
  /** From then on it is refused. */
  expiresAt?: string | Date | null | undefined;
  /** The group that is set on every schedule that it saves. It cannot change that group. It needs a prefix. */
  group?: string | null | undefined;
  /** A save that would leave more schedules than this under its prefix is held. It needs a prefix. */
  maxSchedules?: number | null | undefined;
  /** A save of a cadence with triggers closer together than this duration is held. It needs a prefix. */
  minInterval?: string | null | undefined;
  /** Its `actor` in the record of changes. */
  name: string;
  /** Only the schedules, groups, filters and collections whose names start with this exist for it. End it with a separator, as in `acme/`. */
  prefix?: string | null | undefined;
  /** The tasks and commands that it may name. It needs a prefix. By default none. */
  tasks?: Array<string> | null | undefined;
  /** The origins that its webhooks may call, such as `https://hooks.example.com`. It needs a prefix. By default none. */
  webhookOrigins?: Array<string> | null | undefined;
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

/** An environment variable to set for a command. */
export type VariableInput = {
  /** `JOB_`, then letters, digits and underscores. */
  name: string;
  /** Passed on as it is, never through a shell. */
  value: string;
};

/** Left out on a later save to the same origin, `headers` and `secret` stay as they were. */
export type WebhookInput = {
  /** A 202 leaves the attempt open, until the event's `token` finishes it. */
  deferred?: boolean | null | undefined;
  headers?: Array<HeaderInput> | null | undefined;
  /** Statuses from 300 to 599 that fail the event with no retry. */
  permanentStatuses?: Array<number> | null | undefined;
  /** A Standard Webhooks secret, `whsec_…`. Generated where none is given. */
  secret?: string | null | undefined;
  /** The URL's path or query is a secret, so a read-only token sees only its origin. That origin alone, as `url`, keeps the stored URL. Left out of a later save, it stays as it was. */
  secretUrl?: boolean | null | undefined;
  url: string;
};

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

export type GrantFragment = { __typename: 'Grant', actor: string, access: Access, prefix: string | null, tasks: Array<string> | null, webhookOrigins: Array<string> | null, group: string | null, maxSchedules: number | null, minInterval: string | null, expiresAt: string | null };

export type TokenFragment = { __typename: 'Token', name: string, access: Access, prefix: string | null, tasks: Array<string> | null, webhookOrigins: Array<string> | null, group: string | null, maxSchedules: number | null, minInterval: string | null, expiresAt: string | null, createdAt: string, createdBy: string };

export type ChangeFragment = { __typename: 'Change', at: string, actor: string, operation: string, kind: SubjectKind, subject: string, before: unknown, after: unknown };

export type GrantQueryVariables = Exact<{ [key: string]: never; }>;


export type GrantQuery = { grant: { __typename: 'Grant', actor: string, access: Access, prefix: string | null, tasks: Array<string> | null, webhookOrigins: Array<string> | null, group: string | null, maxSchedules: number | null, minInterval: string | null, expiresAt: string | null } };

export type TokensQueryVariables = Exact<{
  first?: number | null | undefined;
  after?: string | null | undefined;
}>;


export type TokensQuery = { tokens: { nodes: Array<{ __typename: 'Token', name: string, access: Access, prefix: string | null, tasks: Array<string> | null, webhookOrigins: Array<string> | null, group: string | null, maxSchedules: number | null, minInterval: string | null, expiresAt: string | null, createdAt: string, createdBy: string }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } };

export type ChangesQueryVariables = Exact<{
  subject?: string | null | undefined;
  kind?: SubjectKind | null | undefined;
  first?: number | null | undefined;
  after?: string | null | undefined;
}>;


export type ChangesQuery = { changes: { nodes: Array<{ __typename: 'Change', at: string, actor: string, operation: string, kind: SubjectKind, subject: string, before: unknown, after: unknown }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } };

export type CreateTokenMutationVariables = Exact<{
  input: TokenInput;
}>;


export type CreateTokenMutation = { createToken:
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
    | { __typename: 'NewToken', name: string, secret: string }
   };

export type RevokeTokenMutationVariables = Exact<{
  name: string;
}>;


export type RevokeTokenMutation = { revokeToken:
    | { __typename: 'Deletion', id: string }
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
   };

export type AttemptLogsQueryVariables = Exact<{
  id: string;
}>;


export type AttemptLogsQuery = { event: { status: EventStatus, waitingFor: string | null, attempts: Array<{ number: number, startedAt: string, finishedAt: string | null, error: string | null, httpStatus: number | null, exitCode: number | null, log: string | null }> } | null };

export type ScheduleNamesQueryVariables = Exact<{
  prefix: string;
  after?: string | null | undefined;
}>;


export type ScheduleNamesQuery = { schedules: { nodes: Array<{ name: string, state: ScheduleState }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } };

export type FirstTriggerQueryVariables = Exact<{
  name: string;
  from: string | Date;
  to: string | Date;
  outcome?: TriggerOutcome | null | undefined;
}>;


export type FirstTriggerQuery = { schedule: { triggers: { nodes: Array<{ scheduled: string }> } } | null };

export type CatchUpQueryVariables = Exact<{
  input: CatchUpInput;
  path?: Path;
}>;


export type CatchUpQuery = { catchUp:
    | { __typename: 'CatchUpPlan', skipped: Array<number>, events: Array<{ scheduled: number, actual: number }> }
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
   };

export type SelectionQueryVariables = Exact<{
  input: SelectionInput;
  path?: Path;
}>;


export type SelectionQuery = { selection:
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
    | { __typename: 'Selection', liveIds: Array<string>, snapshotIds: Array<string> }
   };

export type RetentionQueryVariables = Exact<{
  input: RetentionInput;
  path?: Path;
}>;


export type RetentionQuery = { retention:
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
    | { __typename: 'RetentionReport', id: string | null, cycles: number, retainedBytes: number, allowedBytes: number, withinAllowance: boolean, measure: RetentionMeasure, inWords: string, task: string | null, totalRuns: number | null, checkedAt: string | null, nodeVersion: string | null, bufferBytes: number | null, heapBytes: number | null, settlingBytes: number | null, allowedHandles: number | null, retainers: Array<{ path: Array<string>, objects: number, bytes: number }>, handles: Array<{ kind: HandleKind, count: number, openedAt: string | null }>, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }
   };

export type EventQueryVariables = Exact<{
  id: string;
}>;


export type EventQuery = { event: { __typename: 'Event', id: string, key: string | null, origin: EventOrigin, waitingFor: string | null, scheduled: string, nominal: string | null, actual: string | null, finishedAt: string | null, status: EventStatus, cancelReason: string | null, dismissedAt: string | null, nextAttemptAt: string | null, error: string | null, payload: unknown, output: unknown, attempts: Array<{ exitCode: number | null, log: string | null, number: number, startedAt: string, finishedAt: string | null, error: string | null, httpStatus: number | null }>, schedule: { id: string, name: string }, awaited: { scheduled: string, schedule: { id: string, name: string }, event: { id: string } | null } | null, window: { anchor: string, from: string, to: string, timeZone: string } | null, snapshot: { id: string, count: number } | null, retentionReport: { id: string | null, retainedBytes: number, allowedBytes: number, withinAllowance: boolean } | null } | null };

export type EventsQueryVariables = Exact<{
  where?: EventWhere | null | undefined;
  order?: Order;
  first?: number | null | undefined;
  after?: string | null | undefined;
  last?: number | null | undefined;
  before?: string | null | undefined;
}>;


export type EventsQuery = { events: { totalCount: number, nodes: Array<{ __typename: 'Event', id: string, key: string | null, origin: EventOrigin, waitingFor: string | null, scheduled: string, nominal: string | null, actual: string | null, finishedAt: string | null, status: EventStatus, cancelReason: string | null, dismissedAt: string | null, nextAttemptAt: string | null, error: string | null, payload: unknown, output: unknown, schedule: { id: string, name: string }, awaited: { scheduled: string, schedule: { id: string, name: string }, event: { id: string } | null } | null, attempts: Array<{ number: number, startedAt: string, finishedAt: string | null, error: string | null, httpStatus: number | null }>, window: { anchor: string, from: string, to: string, timeZone: string } | null, snapshot: { id: string, count: number } | null, retentionReport: { id: string | null, retainedBytes: number, allowedBytes: number, withinAllowance: boolean } | null }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } };

export type EnqueueMutationVariables = Exact<{
  schedule: string;
  jobs: Array<JobInput> | JobInput;
  ifExists?: IfExists | null | undefined;
}>;


export type EnqueueMutation = { enqueue:
    | { __typename: 'Enqueued', added: number, replaced: number, kept: number, ids: Array<string> }
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
   };

export type RetryEventMutationVariables = Exact<{
  id: string;
  now?: boolean | null | undefined;
}>;


export type RetryEventMutation = { retryEvent:
    | { __typename: 'Event', id: string, key: string | null, origin: EventOrigin, waitingFor: string | null, scheduled: string, nominal: string | null, actual: string | null, finishedAt: string | null, status: EventStatus, cancelReason: string | null, dismissedAt: string | null, nextAttemptAt: string | null, error: string | null, payload: unknown, output: unknown, schedule: { id: string, name: string }, awaited: { scheduled: string, schedule: { id: string, name: string }, event: { id: string } | null } | null, attempts: Array<{ number: number, startedAt: string, finishedAt: string | null, error: string | null, httpStatus: number | null }>, window: { anchor: string, from: string, to: string, timeZone: string } | null, snapshot: { id: string, count: number } | null, retentionReport: { id: string | null, retainedBytes: number, allowedBytes: number, withinAllowance: boolean } | null }
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
   };

export type CancelEventMutationVariables = Exact<{
  id: string;
}>;


export type CancelEventMutation = { cancelEvent:
    | { __typename: 'Event', id: string, key: string | null, origin: EventOrigin, waitingFor: string | null, scheduled: string, nominal: string | null, actual: string | null, finishedAt: string | null, status: EventStatus, cancelReason: string | null, dismissedAt: string | null, nextAttemptAt: string | null, error: string | null, payload: unknown, output: unknown, schedule: { id: string, name: string }, awaited: { scheduled: string, schedule: { id: string, name: string }, event: { id: string } | null } | null, attempts: Array<{ number: number, startedAt: string, finishedAt: string | null, error: string | null, httpStatus: number | null }>, window: { anchor: string, from: string, to: string, timeZone: string } | null, snapshot: { id: string, count: number } | null, retentionReport: { id: string | null, retainedBytes: number, allowedBytes: number, withinAllowance: boolean } | null }
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
   };

export type RetryEventsMutationVariables = Exact<{
  where: EventWhere;
}>;


export type RetryEventsMutation = { retryEvents:
    | { __typename: 'EventChanges', changed: number, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
   };

export type CancelEventsMutationVariables = Exact<{
  where: EventWhere;
}>;


export type CancelEventsMutation = { cancelEvents:
    | { __typename: 'EventChanges', changed: number, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
   };

export type AbortEventMutationVariables = Exact<{
  id: string;
}>;


export type AbortEventMutation = { abortEvent:
    | { __typename: 'Event', id: string, key: string | null, origin: EventOrigin, waitingFor: string | null, scheduled: string, nominal: string | null, actual: string | null, finishedAt: string | null, status: EventStatus, cancelReason: string | null, dismissedAt: string | null, nextAttemptAt: string | null, error: string | null, payload: unknown, output: unknown, schedule: { id: string, name: string }, awaited: { scheduled: string, schedule: { id: string, name: string }, event: { id: string } | null } | null, attempts: Array<{ number: number, startedAt: string, finishedAt: string | null, error: string | null, httpStatus: number | null }>, window: { anchor: string, from: string, to: string, timeZone: string } | null, snapshot: { id: string, count: number } | null, retentionReport: { id: string | null, retainedBytes: number, allowedBytes: number, withinAllowance: boolean } | null }
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
   };

export type FinishAttemptMutationVariables = Exact<{
  token: string;
  output?: unknown;
  error?: string | null | undefined;
}>;


export type FinishAttemptMutation = { finishAttempt:
    | { __typename: 'Event', id: string, key: string | null, origin: EventOrigin, waitingFor: string | null, scheduled: string, nominal: string | null, actual: string | null, finishedAt: string | null, status: EventStatus, cancelReason: string | null, dismissedAt: string | null, nextAttemptAt: string | null, error: string | null, payload: unknown, output: unknown, schedule: { id: string, name: string }, awaited: { scheduled: string, schedule: { id: string, name: string }, event: { id: string } | null } | null, attempts: Array<{ number: number, startedAt: string, finishedAt: string | null, error: string | null, httpStatus: number | null }>, window: { anchor: string, from: string, to: string, timeZone: string } | null, snapshot: { id: string, count: number } | null, retentionReport: { id: string | null, retainedBytes: number, allowedBytes: number, withinAllowance: boolean } | null }
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
   };

export type DismissEventMutationVariables = Exact<{
  id: string;
}>;


export type DismissEventMutation = { dismissEvent:
    | { __typename: 'Event', id: string, key: string | null, origin: EventOrigin, waitingFor: string | null, scheduled: string, nominal: string | null, actual: string | null, finishedAt: string | null, status: EventStatus, cancelReason: string | null, dismissedAt: string | null, nextAttemptAt: string | null, error: string | null, payload: unknown, output: unknown, schedule: { id: string, name: string }, awaited: { scheduled: string, schedule: { id: string, name: string }, event: { id: string } | null } | null, attempts: Array<{ number: number, startedAt: string, finishedAt: string | null, error: string | null, httpStatus: number | null }>, window: { anchor: string, from: string, to: string, timeZone: string } | null, snapshot: { id: string, count: number } | null, retentionReport: { id: string | null, retainedBytes: number, allowedBytes: number, withinAllowance: boolean } | null }
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
   };

export type DismissEventsMutationVariables = Exact<{
  where: EventWhere;
}>;


export type DismissEventsMutation = { dismissEvents:
    | { __typename: 'EventChanges', changed: number, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
   };

export type EventChangedSubscriptionVariables = Exact<{
  schedule?: string | null | undefined;
  prefix?: string | null | undefined;
}>;


export type EventChangedSubscription = { eventChanged: { __typename: 'Event', id: string, key: string | null, origin: EventOrigin, waitingFor: string | null, scheduled: string, nominal: string | null, actual: string | null, finishedAt: string | null, status: EventStatus, cancelReason: string | null, dismissedAt: string | null, nextAttemptAt: string | null, error: string | null, payload: unknown, output: unknown, schedule: { id: string, name: string }, awaited: { scheduled: string, schedule: { id: string, name: string }, event: { id: string } | null } | null, attempts: Array<{ number: number, startedAt: string, finishedAt: string | null, error: string | null, httpStatus: number | null }>, window: { anchor: string, from: string, to: string, timeZone: string } | null, snapshot: { id: string, count: number } | null, retentionReport: { id: string | null, retainedBytes: number, allowedBytes: number, withinAllowance: boolean } | null } };

export type FilterQueryVariables = Exact<{
  name: string;
}>;


export type FilterQuery = { filter: { __typename: 'Filter', id: string, name: string, inWords: string, savedAt: string, definition: { name: string, collection: string, decimalMark: DecimalMark | null, dateOrder: DateOrder | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number }, where: Array<{ field: string, op: Operator, value: unknown, caseSensitive: boolean | null }>, whereAny: Array<{ field: string, op: Operator, value: unknown, caseSensitive: boolean | null }>, summary: { groupBy: Array<string>, every: WindowUnit | null, measures: Array<{ op: MeasureOp, field: string | null, currencyField: string | null }> } | null }, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> } | null };

export type FiltersQueryVariables = Exact<{
  first?: number | null | undefined;
  after?: string | null | undefined;
}>;


export type FiltersQuery = { filters: { nodes: Array<{ __typename: 'Filter', id: string, name: string, inWords: string, savedAt: string, definition: { name: string, collection: string, decimalMark: DecimalMark | null, dateOrder: DateOrder | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number }, where: Array<{ field: string, op: Operator, value: unknown, caseSensitive: boolean | null }>, whereAny: Array<{ field: string, op: Operator, value: unknown, caseSensitive: boolean | null }>, summary: { groupBy: Array<string>, every: WindowUnit | null, measures: Array<{ op: MeasureOp, field: string | null, currencyField: string | null }> } | null }, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } };

export type SnapshotQueryVariables = Exact<{
  id: string;
  withSummary?: boolean;
  of?: SummaryInput | null | undefined;
}>;


export type SnapshotQuery = { snapshot: { __typename: 'Snapshot', id: string, takenAt: string, dataAt: string, dataChangedAt: string, dataEndsAt: string | null, count: number, summary?:
      | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
      | { __typename: 'Summary', totals: Array<string | null>, definition: { groupBy: Array<string>, every: WindowUnit | null, measures: Array<{ op: MeasureOp, field: string | null, currencyField: string | null }> }, rows: Array<{ from: string | null, group: Array<unknown>, values: Array<string | null> }>, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }
    , records: { totalCount: number, nodes: Array<{ key: string, time: string, data: unknown }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } }, filter: { id: string, name: string }, definition: { name: string, collection: string, decimalMark: DecimalMark | null, dateOrder: DateOrder | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number }, where: Array<{ field: string, op: Operator, value: unknown, caseSensitive: boolean | null }>, whereAny: Array<{ field: string, op: Operator, value: unknown, caseSensitive: boolean | null }>, summary: { groupBy: Array<string>, every: WindowUnit | null, measures: Array<{ op: MeasureOp, field: string | null, currencyField: string | null }> } | null }, window: { anchor: string, from: string, to: string, timeZone: string }, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }>, previous: { id: string } | null } | null };

export type PreviewWindowQueryVariables = Exact<{
  window: WindowInput;
  at?: string | null | undefined;
}>;


export type PreviewWindowQuery = { previewWindow:
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
    | { __typename: 'Window', anchor: string, from: string, to: string, timeZone: string }
   };

export type RunFilterQueryVariables = Exact<{
  name: string;
  at?: string | null | undefined;
  dataAt?: string | Date | null | undefined;
  withSummary?: boolean;
  of?: SummaryInput | null | undefined;
}>;


export type RunFilterQuery = { runFilter:
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
    | { __typename: 'LiveRun', count: number, dataEndsAt: string | null, filter: { __typename: 'Filter', id: string, name: string, inWords: string, savedAt: string, definition: { name: string, collection: string, decimalMark: DecimalMark | null, dateOrder: DateOrder | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number }, where: Array<{ field: string, op: Operator, value: unknown, caseSensitive: boolean | null }>, whereAny: Array<{ field: string, op: Operator, value: unknown, caseSensitive: boolean | null }>, summary: { groupBy: Array<string>, every: WindowUnit | null, measures: Array<{ op: MeasureOp, field: string | null, currencyField: string | null }> } | null }, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }, window: { anchor: string, from: string, to: string, timeZone: string }, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }>, summary?:
        | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
        | { __typename: 'Summary', totals: Array<string | null>, definition: { groupBy: Array<string>, every: WindowUnit | null, measures: Array<{ op: MeasureOp, field: string | null, currencyField: string | null }> }, rows: Array<{ from: string | null, group: Array<unknown>, values: Array<string | null> }>, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }
      , records: { totalCount: number, nodes: Array<{ key: string, time: string, data: unknown }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } }
   };

export type PreviewFilterQueryVariables = Exact<{
  input: FilterInput;
  at?: string | null | undefined;
  withSummary?: boolean;
  of?: SummaryInput | null | undefined;
}>;


export type PreviewFilterQuery = { previewFilter:
    | { __typename: 'FilterPreview', count: number, dataEndsAt: string | null, window: { anchor: string, from: string, to: string, timeZone: string }, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }>, summary?:
        | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
        | { __typename: 'Summary', totals: Array<string | null>, definition: { groupBy: Array<string>, every: WindowUnit | null, measures: Array<{ op: MeasureOp, field: string | null, currencyField: string | null }> }, rows: Array<{ from: string | null, group: Array<unknown>, values: Array<string | null> }>, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }
      , records: { totalCount: number, nodes: Array<{ key: string, time: string, data: unknown }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } }
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
   };

export type SaveFilterMutationVariables = Exact<{
  input: FilterInput;
}>;


export type SaveFilterMutation = { saveFilter:
    | { __typename: 'Filter', id: string, name: string, inWords: string, savedAt: string, definition: { name: string, collection: string, decimalMark: DecimalMark | null, dateOrder: DateOrder | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number }, where: Array<{ field: string, op: Operator, value: unknown, caseSensitive: boolean | null }>, whereAny: Array<{ field: string, op: Operator, value: unknown, caseSensitive: boolean | null }>, summary: { groupBy: Array<string>, every: WindowUnit | null, measures: Array<{ op: MeasureOp, field: string | null, currencyField: string | null }> } | null }, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
   };

export type DeleteFilterMutationVariables = Exact<{
  name: string;
}>;


export type DeleteFilterMutation = { deleteFilter:
    | { __typename: 'Deletion', id: string }
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
   };

export type TakeSnapshotMutationVariables = Exact<{
  filter: string;
  at?: string | null | undefined;
  dataAt?: string | Date | null | undefined;
}>;


export type TakeSnapshotMutation = { takeSnapshot:
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
    | { __typename: 'Snapshot', id: string, takenAt: string, dataAt: string, dataChangedAt: string, dataEndsAt: string | null, count: number, filter: { id: string, name: string }, definition: { name: string, collection: string, decimalMark: DecimalMark | null, dateOrder: DateOrder | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number }, where: Array<{ field: string, op: Operator, value: unknown, caseSensitive: boolean | null }>, whereAny: Array<{ field: string, op: Operator, value: unknown, caseSensitive: boolean | null }>, summary: { groupBy: Array<string>, every: WindowUnit | null, measures: Array<{ op: MeasureOp, field: string | null, currencyField: string | null }> } | null }, window: { anchor: string, from: string, to: string, timeZone: string }, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }>, previous: { id: string } | null }
   };

export type DeleteSnapshotMutationVariables = Exact<{
  id: string;
}>;


export type DeleteSnapshotMutation = { deleteSnapshot:
    | { __typename: 'Deletion', id: string }
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
   };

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

export type GroupFragment = { __typename: 'Group', id: string, name: string, concurrency: number | null, rate: number | null, per: string | null, running: number, waiting: number };

export type GroupQueryVariables = Exact<{
  name: string;
}>;


export type GroupQuery = { group: { __typename: 'Group', id: string, name: string, concurrency: number | null, rate: number | null, per: string | null, running: number, waiting: number } | null };

export type GroupsQueryVariables = Exact<{
  first?: number | null | undefined;
  after?: string | null | undefined;
}>;


export type GroupsQuery = { groups: { totalCount: number, nodes: Array<{ __typename: 'Group', id: string, name: string, concurrency: number | null, rate: number | null, per: string | null, running: number, waiting: number }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } };

export type SaveGroupMutationVariables = Exact<{
  input: GroupInput;
}>;


export type SaveGroupMutation = { saveGroup:
    | { __typename: 'Group', id: string, name: string, concurrency: number | null, rate: number | null, per: string | null, running: number, waiting: number }
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
   };

export type DeleteGroupMutationVariables = Exact<{
  name: string;
}>;


export type DeleteGroupMutation = { deleteGroup:
    | { __typename: 'Deletion', id: string }
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
   };

export type ScheduleTriggersQueryVariables = Exact<{
  name: string;
  from?: string | Date | null | undefined;
  to?: string | Date | null | undefined;
  outcome?: TriggerOutcome | null | undefined;
  order?: Order;
  first?: number | null | undefined;
  after?: string | null | undefined;
  last?: number | null | undefined;
  before?: string | null | undefined;
}>;


export type ScheduleTriggersQuery = { schedule: { triggers: { nodes: Array<{ scheduled: string, outcome: TriggerOutcome, skipReason: SkipReason | null, schedule: { id: string, name: string }, event: { id: string, origin: EventOrigin, status: EventStatus, actual: string | null } | null }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } } | null };

export type CollectionRecordsQueryVariables = Exact<{
  name: string;
  first?: number | null | undefined;
  after?: string | null | undefined;
  sameVersion?: boolean | null | undefined;
}>;


export type CollectionRecordsQuery = { collection: { records: { totalCount: number, nodes: Array<{ key: string, time: string, data: unknown }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } } | null };

export type FilterSnapshotsQueryVariables = Exact<{
  name: string;
  first?: number | null | undefined;
  after?: string | null | undefined;
}>;


export type FilterSnapshotsQuery = { filter: { snapshots: { nodes: Array<{ __typename: 'Snapshot', id: string, takenAt: string, dataAt: string, dataChangedAt: string, dataEndsAt: string | null, count: number, filter: { id: string, name: string }, definition: { name: string, collection: string, decimalMark: DecimalMark | null, dateOrder: DateOrder | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number }, where: Array<{ field: string, op: Operator, value: unknown, caseSensitive: boolean | null }>, whereAny: Array<{ field: string, op: Operator, value: unknown, caseSensitive: boolean | null }>, summary: { groupBy: Array<string>, every: WindowUnit | null, measures: Array<{ op: MeasureOp, field: string | null, currencyField: string | null }> } | null }, window: { anchor: string, from: string, to: string, timeZone: string }, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }>, previous: { id: string } | null }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } } | null };

export type SnapshotRecordsQueryVariables = Exact<{
  id: string;
  first?: number | null | undefined;
  after?: string | null | undefined;
}>;


export type SnapshotRecordsQuery = { snapshot: { records: { totalCount: number, nodes: Array<{ key: string, time: string, data: unknown }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } } | null };

export type LiveRecordsQueryVariables = Exact<{
  name: string;
  at?: string | null | undefined;
  dataAt?: string | Date | null | undefined;
  first?: number | null | undefined;
  after?: string | null | undefined;
  sameVersion?: boolean | null | undefined;
}>;


export type LiveRecordsQuery = { runFilter:
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
    | { __typename: 'LiveRun', records: { totalCount: number, nodes: Array<{ key: string, time: string, data: unknown }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } }
   };

export type ProblemFragment = { __typename: 'Problem', code: string, message: string, since: string, schedule: { id: string, name: string, state: ScheduleState } | null };

export type ProblemsQueryVariables = Exact<{
  prefix?: string | null | undefined;
  first?: number | null | undefined;
  after?: string | null | undefined;
}>;


export type ProblemsQuery = { problems: { totalCount: number, nodes: Array<{ __typename: 'Problem', code: string, message: string, since: string, schedule: { id: string, name: string, state: ScheduleState } | null }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } };

export type DismissProblemsMutationVariables = Exact<{
  schedule: string;
}>;


export type DismissProblemsMutation = { dismissProblems:
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
    | { __typename: 'Schedule', id: string, name: string, inWords: string, state: ScheduleState, createdAt: string, revision: number, updatedAt: string, pausedAt: string | null, resumesAt: string | null, endedAt: string | null, health: Health, healthInWords: string | null, lastSuccessAt: string | null, coveredThrough: string | null, followers: Array<string>, note: string | null, next: string | null, definition: { name: string, description: string | null, catchUp: CatchUpMode, catchUpWindow: string | null, catchUpLimit: number | null, grace: string, overlap: Overlap, jitter: string | null, payload: unknown, maxAttempts: number, onInterrupt: OnInterrupt | null, retryDelay: string, timeout: string, succeedWithin: string | null, since: string | null, coverFrom: string | null, after: Array<string> | null, expireAfter: string | null, holdAfterFailures: number | null, group: string | null, snapshotFilter: string | null, anchor: Anchor | null, dataAnchor: Anchor | null, keepSnapshots: number | null, waitForData: string | null, cadence: { every: string | null, cron: string | null, cronLines: Array<string> | null, dialect: CronDialect | null, rrule: string | null, once: string | null, onDemand: boolean | null, timeZone: string | null, start: string | null, end: string | null, count: number | null, repeat: { every: number, unit: RepeatUnit } | null, closed: { weekdays: Array<Weekday>, dates: Array<string>, knownThrough: string | null, move: ClosedDayMove } | null }, action: { task: string | null, webhook: { url: string, secret: string | null, permanentStatuses: Array<number>, secretUrl: boolean, deferred: boolean | null, headers: Array<{ name: string, value: string }> | null } | null, command: { name: string, permanentExitCodes: Array<number>, alertOnOutput: boolean | null, env: Array<{ name: string, value: string }> | null } | null, ping: { secret: string | null } | null, email: { to: Array<string> } | null, retentionCheck: { task: string, cycles: number, allowedBytes: number, allowedHandles: number | null, measure: RetentionMeasure, payload: unknown } | null } | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number } | null, sendIf: { measure: number, op: Operator, value: string } | null }, hold: { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> } | null, problems: Array<{ code: string, message: string, since: string }>, lastEvent: { id: string, status: EventStatus, scheduled: string, finishedAt: string | null } | null, tally: { onTime: number, replayed: number, skipped: number, undecided: number }, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }
   };

export type CollectionQueryVariables = Exact<{
  name: string;
}>;


export type CollectionQuery = { collection: { __typename: 'Collection', id: string, name: string, count: number, changedAt: string, fields: Array<string>, keepHistory: string | null } | null };

export type CollectionsQueryVariables = Exact<{
  first?: number | null | undefined;
  after?: string | null | undefined;
}>;


export type CollectionsQuery = { collections: { nodes: Array<{ __typename: 'Collection', id: string, name: string, count: number, changedAt: string, fields: Array<string>, keepHistory: string | null }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } };

export type SaveCollectionMutationVariables = Exact<{
  name: string;
  keepHistory?: string | null | undefined;
}>;


export type SaveCollectionMutation = { saveCollection:
    | { __typename: 'Collection', id: string, name: string, count: number, changedAt: string, fields: Array<string>, keepHistory: string | null }
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
   };

export type SaveRecordsMutationVariables = Exact<{
  collection: string;
  records: Array<RecordInput> | RecordInput;
}>;


export type SaveRecordsMutation = { saveRecords:
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
    | { __typename: 'RecordChanges', added: number, changed: number, unchanged: number, deleted: number, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }
   };

export type ImportRecordsMutationVariables = Exact<{
  collection: string;
  text: string;
  options?: ImportOptions | null | undefined;
}>;


export type ImportRecordsMutation = { importRecords:
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
    | { __typename: 'RecordChanges', added: number, changed: number, unchanged: number, deleted: number, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }
   };

export type ImportFileMutationVariables = Exact<{
  collection: string;
  base64: string;
  options?: ImportOptions | null | undefined;
}>;


export type ImportFileMutation = { importFile:
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
    | { __typename: 'RecordChanges', added: number, changed: number, unchanged: number, deleted: number, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }
   };

export type DeleteRecordsMutationVariables = Exact<{
  collection: string;
  keys: Array<string> | string;
}>;


export type DeleteRecordsMutation = { deleteRecords:
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
    | { __typename: 'RecordChanges', added: number, changed: number, unchanged: number, deleted: number, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }
   };

export type DeleteCollectionMutationVariables = Exact<{
  name: string;
}>;


export type DeleteCollectionMutation = { deleteCollection:
    | { __typename: 'Deletion', id: string }
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
   };

export type RetentionReportQueryVariables = Exact<{
  id: string;
}>;


export type RetentionReportQuery = { retentionReport: { __typename: 'RetentionReport', id: string | null, cycles: number, retainedBytes: number, allowedBytes: number, withinAllowance: boolean, measure: RetentionMeasure, inWords: string, task: string | null, totalRuns: number | null, checkedAt: string | null, nodeVersion: string | null, bufferBytes: number | null, heapBytes: number | null, settlingBytes: number | null, allowedHandles: number | null, retainers: Array<{ path: Array<string>, objects: number, bytes: number }>, handles: Array<{ kind: HandleKind, count: number, openedAt: string | null }>, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> } | null };

export type RetentionReportsQueryVariables = Exact<{
  task?: string | null | undefined;
  first?: number | null | undefined;
  after?: string | null | undefined;
}>;


export type RetentionReportsQuery = { retentionReports: { nodes: Array<{ __typename: 'RetentionReport', id: string | null, cycles: number, retainedBytes: number, allowedBytes: number, withinAllowance: boolean, measure: RetentionMeasure, inWords: string, task: string | null, totalRuns: number | null, checkedAt: string | null, nodeVersion: string | null, bufferBytes: number | null, heapBytes: number | null, settlingBytes: number | null, allowedHandles: number | null, retainers: Array<{ path: Array<string>, objects: number, bytes: number }>, handles: Array<{ kind: HandleKind, count: number, openedAt: string | null }>, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } };

export type CheckRetentionMutationVariables = Exact<{
  input: RetentionCheckInput;
}>;


export type CheckRetentionMutation = { checkRetention:
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
    | { __typename: 'RetentionReport', id: string | null, cycles: number, retainedBytes: number, allowedBytes: number, withinAllowance: boolean, measure: RetentionMeasure, inWords: string, task: string | null, totalRuns: number | null, checkedAt: string | null, nodeVersion: string | null, bufferBytes: number | null, heapBytes: number | null, settlingBytes: number | null, allowedHandles: number | null, retainers: Array<{ path: Array<string>, objects: number, bytes: number }>, handles: Array<{ kind: HandleKind, count: number, openedAt: string | null }>, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }
   };

export type ScheduleQueryVariables = Exact<{
  name: string;
}>;


export type ScheduleQuery = { schedule: { __typename: 'Schedule', id: string, name: string, inWords: string, state: ScheduleState, createdAt: string, revision: number, updatedAt: string, pausedAt: string | null, resumesAt: string | null, endedAt: string | null, health: Health, healthInWords: string | null, lastSuccessAt: string | null, coveredThrough: string | null, followers: Array<string>, note: string | null, next: string | null, definition: { name: string, description: string | null, catchUp: CatchUpMode, catchUpWindow: string | null, catchUpLimit: number | null, grace: string, overlap: Overlap, jitter: string | null, payload: unknown, maxAttempts: number, onInterrupt: OnInterrupt | null, retryDelay: string, timeout: string, succeedWithin: string | null, since: string | null, coverFrom: string | null, after: Array<string> | null, expireAfter: string | null, holdAfterFailures: number | null, group: string | null, snapshotFilter: string | null, anchor: Anchor | null, dataAnchor: Anchor | null, keepSnapshots: number | null, waitForData: string | null, cadence: { every: string | null, cron: string | null, cronLines: Array<string> | null, dialect: CronDialect | null, rrule: string | null, once: string | null, onDemand: boolean | null, timeZone: string | null, start: string | null, end: string | null, count: number | null, repeat: { every: number, unit: RepeatUnit } | null, closed: { weekdays: Array<Weekday>, dates: Array<string>, knownThrough: string | null, move: ClosedDayMove } | null }, action: { task: string | null, webhook: { url: string, secret: string | null, permanentStatuses: Array<number>, secretUrl: boolean, deferred: boolean | null, headers: Array<{ name: string, value: string }> | null } | null, command: { name: string, permanentExitCodes: Array<number>, alertOnOutput: boolean | null, env: Array<{ name: string, value: string }> | null } | null, ping: { secret: string | null } | null, email: { to: Array<string> } | null, retentionCheck: { task: string, cycles: number, allowedBytes: number, allowedHandles: number | null, measure: RetentionMeasure, payload: unknown } | null } | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number } | null, sendIf: { measure: number, op: Operator, value: string } | null }, hold: { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> } | null, problems: Array<{ code: string, message: string, since: string }>, lastEvent: { id: string, status: EventStatus, scheduled: string, finishedAt: string | null } | null, tally: { onTime: number, replayed: number, skipped: number, undecided: number }, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> } | null };

export type SchedulesQueryVariables = Exact<{
  state?: ScheduleState | null | undefined;
  prefix?: string | null | undefined;
  health?: Array<Health> | Health | null | undefined;
  search?: string | null | undefined;
  snapshotFilter?: string | null | undefined;
  group?: string | null | undefined;
  first?: number | null | undefined;
  after?: string | null | undefined;
  last?: number | null | undefined;
  before?: string | null | undefined;
}>;


export type SchedulesQuery = { schedules: { totalCount: number, nodes: Array<{ __typename: 'Schedule', id: string, name: string, inWords: string, state: ScheduleState, createdAt: string, revision: number, updatedAt: string, pausedAt: string | null, resumesAt: string | null, endedAt: string | null, health: Health, healthInWords: string | null, lastSuccessAt: string | null, coveredThrough: string | null, followers: Array<string>, note: string | null, next: string | null, definition: { name: string, description: string | null, catchUp: CatchUpMode, catchUpWindow: string | null, catchUpLimit: number | null, grace: string, overlap: Overlap, jitter: string | null, payload: unknown, maxAttempts: number, onInterrupt: OnInterrupt | null, retryDelay: string, timeout: string, succeedWithin: string | null, since: string | null, coverFrom: string | null, after: Array<string> | null, expireAfter: string | null, holdAfterFailures: number | null, group: string | null, snapshotFilter: string | null, anchor: Anchor | null, dataAnchor: Anchor | null, keepSnapshots: number | null, waitForData: string | null, cadence: { every: string | null, cron: string | null, cronLines: Array<string> | null, dialect: CronDialect | null, rrule: string | null, once: string | null, onDemand: boolean | null, timeZone: string | null, start: string | null, end: string | null, count: number | null, repeat: { every: number, unit: RepeatUnit } | null, closed: { weekdays: Array<Weekday>, dates: Array<string>, knownThrough: string | null, move: ClosedDayMove } | null }, action: { task: string | null, webhook: { url: string, secret: string | null, permanentStatuses: Array<number>, secretUrl: boolean, deferred: boolean | null, headers: Array<{ name: string, value: string }> | null } | null, command: { name: string, permanentExitCodes: Array<number>, alertOnOutput: boolean | null, env: Array<{ name: string, value: string }> | null } | null, ping: { secret: string | null } | null, email: { to: Array<string> } | null, retentionCheck: { task: string, cycles: number, allowedBytes: number, allowedHandles: number | null, measure: RetentionMeasure, payload: unknown } | null } | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number } | null, sendIf: { measure: number, op: Operator, value: string } | null }, hold: { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> } | null, problems: Array<{ code: string, message: string, since: string }>, lastEvent: { id: string, status: EventStatus, scheduled: string, finishedAt: string | null } | null, tally: { onTime: number, replayed: number, skipped: number, undecided: number }, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } };

export type TriggersQueryVariables = Exact<{
  from: string | Date;
  to: string | Date;
  outcome?: TriggerOutcome | null | undefined;
  prefix?: string | null | undefined;
  first?: number | null | undefined;
  after?: string | null | undefined;
  last?: number | null | undefined;
  before?: string | null | undefined;
}>;


export type TriggersQuery = { triggers: { nodes: Array<{ scheduled: string, outcome: TriggerOutcome, skipReason: SkipReason | null, schedule: { id: string, name: string }, event: { id: string, origin: EventOrigin, status: EventStatus, actual: string | null } | null }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } };

export type PreviewCadenceQueryVariables = Exact<{
  cadence: CadenceInput;
  after?: string | Date | null | undefined;
  count?: number;
}>;


export type PreviewCadenceQuery = { previewCadence:
    | { __typename: 'CadencePreview', times: Array<string>, inWords: string, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
   };

export type PreviewResumeQueryVariables = Exact<{
  name: string;
  mode?: CatchUpMode | null | undefined;
}>;


export type PreviewResumeQuery = { previewResume:
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
    | { __typename: 'Resumption', mode: CatchUpMode, resumedAt: string, waiting: number, replayed: number, skipped: number, next: string | null, schedule: { __typename: 'Schedule', id: string, name: string, inWords: string, state: ScheduleState, createdAt: string, revision: number, updatedAt: string, pausedAt: string | null, resumesAt: string | null, endedAt: string | null, health: Health, healthInWords: string | null, lastSuccessAt: string | null, coveredThrough: string | null, followers: Array<string>, note: string | null, next: string | null, definition: { name: string, description: string | null, catchUp: CatchUpMode, catchUpWindow: string | null, catchUpLimit: number | null, grace: string, overlap: Overlap, jitter: string | null, payload: unknown, maxAttempts: number, onInterrupt: OnInterrupt | null, retryDelay: string, timeout: string, succeedWithin: string | null, since: string | null, coverFrom: string | null, after: Array<string> | null, expireAfter: string | null, holdAfterFailures: number | null, group: string | null, snapshotFilter: string | null, anchor: Anchor | null, dataAnchor: Anchor | null, keepSnapshots: number | null, waitForData: string | null, cadence: { every: string | null, cron: string | null, cronLines: Array<string> | null, dialect: CronDialect | null, rrule: string | null, once: string | null, onDemand: boolean | null, timeZone: string | null, start: string | null, end: string | null, count: number | null, repeat: { every: number, unit: RepeatUnit } | null, closed: { weekdays: Array<Weekday>, dates: Array<string>, knownThrough: string | null, move: ClosedDayMove } | null }, action: { task: string | null, webhook: { url: string, secret: string | null, permanentStatuses: Array<number>, secretUrl: boolean, deferred: boolean | null, headers: Array<{ name: string, value: string }> | null } | null, command: { name: string, permanentExitCodes: Array<number>, alertOnOutput: boolean | null, env: Array<{ name: string, value: string }> | null } | null, ping: { secret: string | null } | null, email: { to: Array<string> } | null, retentionCheck: { task: string, cycles: number, allowedBytes: number, allowedHandles: number | null, measure: RetentionMeasure, payload: unknown } | null } | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number } | null, sendIf: { measure: number, op: Operator, value: string } | null }, hold: { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> } | null, problems: Array<{ code: string, message: string, since: string }>, lastEvent: { id: string, status: EventStatus, scheduled: string, finishedAt: string | null } | null, tally: { onTime: number, replayed: number, skipped: number, undecided: number }, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }, triggers: { nodes: Array<{ scheduled: string, outcome: TriggerOutcome, skipReason: SkipReason | null, schedule: { id: string, name: string }, event: { id: string, origin: EventOrigin, status: EventStatus, actual: string | null } | null }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } }
   };

export type SaveScheduleMutationVariables = Exact<{
  input: ScheduleInput;
  ifRevision?: number | null | undefined;
}>;


export type SaveScheduleMutation = { saveSchedule:
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
    | { __typename: 'Schedule', id: string, name: string, inWords: string, state: ScheduleState, createdAt: string, revision: number, updatedAt: string, pausedAt: string | null, resumesAt: string | null, endedAt: string | null, health: Health, healthInWords: string | null, lastSuccessAt: string | null, coveredThrough: string | null, followers: Array<string>, note: string | null, next: string | null, definition: { name: string, description: string | null, catchUp: CatchUpMode, catchUpWindow: string | null, catchUpLimit: number | null, grace: string, overlap: Overlap, jitter: string | null, payload: unknown, maxAttempts: number, onInterrupt: OnInterrupt | null, retryDelay: string, timeout: string, succeedWithin: string | null, since: string | null, coverFrom: string | null, after: Array<string> | null, expireAfter: string | null, holdAfterFailures: number | null, group: string | null, snapshotFilter: string | null, anchor: Anchor | null, dataAnchor: Anchor | null, keepSnapshots: number | null, waitForData: string | null, cadence: { every: string | null, cron: string | null, cronLines: Array<string> | null, dialect: CronDialect | null, rrule: string | null, once: string | null, onDemand: boolean | null, timeZone: string | null, start: string | null, end: string | null, count: number | null, repeat: { every: number, unit: RepeatUnit } | null, closed: { weekdays: Array<Weekday>, dates: Array<string>, knownThrough: string | null, move: ClosedDayMove } | null }, action: { task: string | null, webhook: { url: string, secret: string | null, permanentStatuses: Array<number>, secretUrl: boolean, deferred: boolean | null, headers: Array<{ name: string, value: string }> | null } | null, command: { name: string, permanentExitCodes: Array<number>, alertOnOutput: boolean | null, env: Array<{ name: string, value: string }> | null } | null, ping: { secret: string | null } | null, email: { to: Array<string> } | null, retentionCheck: { task: string, cycles: number, allowedBytes: number, allowedHandles: number | null, measure: RetentionMeasure, payload: unknown } | null } | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number } | null, sendIf: { measure: number, op: Operator, value: string } | null }, hold: { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> } | null, problems: Array<{ code: string, message: string, since: string }>, lastEvent: { id: string, status: EventStatus, scheduled: string, finishedAt: string | null } | null, tally: { onTime: number, replayed: number, skipped: number, undecided: number }, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }
   };

export type SaveSchedulesMutationVariables = Exact<{
  inputs: Array<ScheduleInput> | ScheduleInput;
}>;


export type SaveSchedulesMutation = { saveSchedules:
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
    | { __typename: 'ScheduleChanges', added: number, changed: number, unchanged: number, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }
   };

export type CheckSchedulesMutationVariables = Exact<{
  inputs: Array<ScheduleInput> | ScheduleInput;
  groups?: Array<string> | string | null | undefined;
  filters?: Array<string> | string | null | undefined;
  schedules?: Array<string> | string | null | undefined;
}>;


export type CheckSchedulesMutation = { checkSchedules:
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
    | { __typename: 'SchedulesCheck', edits: Array<{ upcoming: Array<string>, before: { name: string, description: string | null, catchUp: CatchUpMode, catchUpWindow: string | null, catchUpLimit: number | null, grace: string, overlap: Overlap, jitter: string | null, payload: unknown, maxAttempts: number, onInterrupt: OnInterrupt | null, retryDelay: string, timeout: string, succeedWithin: string | null, since: string | null, coverFrom: string | null, after: Array<string> | null, expireAfter: string | null, holdAfterFailures: number | null, group: string | null, snapshotFilter: string | null, anchor: Anchor | null, dataAnchor: Anchor | null, keepSnapshots: number | null, waitForData: string | null, cadence: { every: string | null, cron: string | null, cronLines: Array<string> | null, dialect: CronDialect | null, rrule: string | null, once: string | null, onDemand: boolean | null, timeZone: string | null, start: string | null, end: string | null, count: number | null, repeat: { every: number, unit: RepeatUnit } | null, closed: { weekdays: Array<Weekday>, dates: Array<string>, knownThrough: string | null, move: ClosedDayMove } | null }, action: { task: string | null, webhook: { url: string, secret: string | null, permanentStatuses: Array<number>, secretUrl: boolean, deferred: boolean | null, headers: Array<{ name: string, value: string }> | null } | null, command: { name: string, permanentExitCodes: Array<number>, alertOnOutput: boolean | null, env: Array<{ name: string, value: string }> | null } | null, ping: { secret: string | null } | null, email: { to: Array<string> } | null, retentionCheck: { task: string, cycles: number, allowedBytes: number, allowedHandles: number | null, measure: RetentionMeasure, payload: unknown } | null } | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number } | null, sendIf: { measure: number, op: Operator, value: string } | null } | null, after: { name: string, description: string | null, catchUp: CatchUpMode, catchUpWindow: string | null, catchUpLimit: number | null, grace: string, overlap: Overlap, jitter: string | null, payload: unknown, maxAttempts: number, onInterrupt: OnInterrupt | null, retryDelay: string, timeout: string, succeedWithin: string | null, since: string | null, coverFrom: string | null, after: Array<string> | null, expireAfter: string | null, holdAfterFailures: number | null, group: string | null, snapshotFilter: string | null, anchor: Anchor | null, dataAnchor: Anchor | null, keepSnapshots: number | null, waitForData: string | null, cadence: { every: string | null, cron: string | null, cronLines: Array<string> | null, dialect: CronDialect | null, rrule: string | null, once: string | null, onDemand: boolean | null, timeZone: string | null, start: string | null, end: string | null, count: number | null, repeat: { every: number, unit: RepeatUnit } | null, closed: { weekdays: Array<Weekday>, dates: Array<string>, knownThrough: string | null, move: ClosedDayMove } | null }, action: { task: string | null, webhook: { url: string, secret: string | null, permanentStatuses: Array<number>, secretUrl: boolean, deferred: boolean | null, headers: Array<{ name: string, value: string }> | null } | null, command: { name: string, permanentExitCodes: Array<number>, alertOnOutput: boolean | null, env: Array<{ name: string, value: string }> | null } | null, ping: { secret: string | null } | null, email: { to: Array<string> } | null, retentionCheck: { task: string, cycles: number, allowedBytes: number, allowedHandles: number | null, measure: RetentionMeasure, payload: unknown } | null } | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number } | null, sendIf: { measure: number, op: Operator, value: string } | null } }>, ended: Array<{ name: string, note: string | null }>, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }
   };

export type PauseScheduleMutationVariables = Exact<{
  name: string;
  note?: string | null | undefined;
  until?: string | Date | null | undefined;
}>;


export type PauseScheduleMutation = { pauseSchedule:
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
    | { __typename: 'Schedule', id: string, name: string, inWords: string, state: ScheduleState, createdAt: string, revision: number, updatedAt: string, pausedAt: string | null, resumesAt: string | null, endedAt: string | null, health: Health, healthInWords: string | null, lastSuccessAt: string | null, coveredThrough: string | null, followers: Array<string>, note: string | null, next: string | null, definition: { name: string, description: string | null, catchUp: CatchUpMode, catchUpWindow: string | null, catchUpLimit: number | null, grace: string, overlap: Overlap, jitter: string | null, payload: unknown, maxAttempts: number, onInterrupt: OnInterrupt | null, retryDelay: string, timeout: string, succeedWithin: string | null, since: string | null, coverFrom: string | null, after: Array<string> | null, expireAfter: string | null, holdAfterFailures: number | null, group: string | null, snapshotFilter: string | null, anchor: Anchor | null, dataAnchor: Anchor | null, keepSnapshots: number | null, waitForData: string | null, cadence: { every: string | null, cron: string | null, cronLines: Array<string> | null, dialect: CronDialect | null, rrule: string | null, once: string | null, onDemand: boolean | null, timeZone: string | null, start: string | null, end: string | null, count: number | null, repeat: { every: number, unit: RepeatUnit } | null, closed: { weekdays: Array<Weekday>, dates: Array<string>, knownThrough: string | null, move: ClosedDayMove } | null }, action: { task: string | null, webhook: { url: string, secret: string | null, permanentStatuses: Array<number>, secretUrl: boolean, deferred: boolean | null, headers: Array<{ name: string, value: string }> | null } | null, command: { name: string, permanentExitCodes: Array<number>, alertOnOutput: boolean | null, env: Array<{ name: string, value: string }> | null } | null, ping: { secret: string | null } | null, email: { to: Array<string> } | null, retentionCheck: { task: string, cycles: number, allowedBytes: number, allowedHandles: number | null, measure: RetentionMeasure, payload: unknown } | null } | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number } | null, sendIf: { measure: number, op: Operator, value: string } | null }, hold: { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> } | null, problems: Array<{ code: string, message: string, since: string }>, lastEvent: { id: string, status: EventStatus, scheduled: string, finishedAt: string | null } | null, tally: { onTime: number, replayed: number, skipped: number, undecided: number }, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }
   };

export type ResumeScheduleMutationVariables = Exact<{
  name: string;
  mode?: CatchUpMode | null | undefined;
}>;


export type ResumeScheduleMutation = { resumeSchedule:
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
    | { __typename: 'Resumption', mode: CatchUpMode, resumedAt: string, waiting: number, replayed: number, skipped: number, next: string | null, schedule: { __typename: 'Schedule', id: string, name: string, inWords: string, state: ScheduleState, createdAt: string, revision: number, updatedAt: string, pausedAt: string | null, resumesAt: string | null, endedAt: string | null, health: Health, healthInWords: string | null, lastSuccessAt: string | null, coveredThrough: string | null, followers: Array<string>, note: string | null, next: string | null, definition: { name: string, description: string | null, catchUp: CatchUpMode, catchUpWindow: string | null, catchUpLimit: number | null, grace: string, overlap: Overlap, jitter: string | null, payload: unknown, maxAttempts: number, onInterrupt: OnInterrupt | null, retryDelay: string, timeout: string, succeedWithin: string | null, since: string | null, coverFrom: string | null, after: Array<string> | null, expireAfter: string | null, holdAfterFailures: number | null, group: string | null, snapshotFilter: string | null, anchor: Anchor | null, dataAnchor: Anchor | null, keepSnapshots: number | null, waitForData: string | null, cadence: { every: string | null, cron: string | null, cronLines: Array<string> | null, dialect: CronDialect | null, rrule: string | null, once: string | null, onDemand: boolean | null, timeZone: string | null, start: string | null, end: string | null, count: number | null, repeat: { every: number, unit: RepeatUnit } | null, closed: { weekdays: Array<Weekday>, dates: Array<string>, knownThrough: string | null, move: ClosedDayMove } | null }, action: { task: string | null, webhook: { url: string, secret: string | null, permanentStatuses: Array<number>, secretUrl: boolean, deferred: boolean | null, headers: Array<{ name: string, value: string }> | null } | null, command: { name: string, permanentExitCodes: Array<number>, alertOnOutput: boolean | null, env: Array<{ name: string, value: string }> | null } | null, ping: { secret: string | null } | null, email: { to: Array<string> } | null, retentionCheck: { task: string, cycles: number, allowedBytes: number, allowedHandles: number | null, measure: RetentionMeasure, payload: unknown } | null } | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number } | null, sendIf: { measure: number, op: Operator, value: string } | null }, hold: { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> } | null, problems: Array<{ code: string, message: string, since: string }>, lastEvent: { id: string, status: EventStatus, scheduled: string, finishedAt: string | null } | null, tally: { onTime: number, replayed: number, skipped: number, undecided: number }, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }, triggers: { nodes: Array<{ scheduled: string, outcome: TriggerOutcome, skipReason: SkipReason | null, schedule: { id: string, name: string }, event: { id: string, origin: EventOrigin, status: EventStatus, actual: string | null } | null }>, pageInfo: { hasNextPage: boolean, hasPreviousPage: boolean, startCursor: string | null, endCursor: string | null } } }
   };

export type SkipTriggerMutationVariables = Exact<{
  name: string;
  scheduled: string | Date;
}>;


export type SkipTriggerMutation = { skipTrigger:
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
    | { __typename: 'Trigger', scheduled: string, outcome: TriggerOutcome, skipReason: SkipReason | null, schedule: { id: string, name: string }, event: { id: string, origin: EventOrigin, status: EventStatus, actual: string | null } | null }
   };

export type UnskipTriggerMutationVariables = Exact<{
  name: string;
  scheduled: string | Date;
}>;


export type UnskipTriggerMutation = { unskipTrigger:
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
    | { __typename: 'Trigger', scheduled: string, outcome: TriggerOutcome, skipReason: SkipReason | null, schedule: { id: string, name: string }, event: { id: string, origin: EventOrigin, status: EventStatus, actual: string | null } | null }
   };

export type DeleteScheduleMutationVariables = Exact<{
  name: string;
  withHistory?: boolean | null | undefined;
}>;


export type DeleteScheduleMutation = { deleteSchedule:
    | { __typename: 'Deletion', id: string }
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
   };

export type RunScheduleMutationVariables = Exact<{
  name: string;
  key?: string | null | undefined;
  payload?: unknown;
}>;


export type RunScheduleMutation = { runSchedule:
    | { __typename: 'Event', id: string, key: string | null, origin: EventOrigin, waitingFor: string | null, scheduled: string, nominal: string | null, actual: string | null, finishedAt: string | null, status: EventStatus, cancelReason: string | null, dismissedAt: string | null, nextAttemptAt: string | null, error: string | null, payload: unknown, output: unknown, schedule: { id: string, name: string }, awaited: { scheduled: string, schedule: { id: string, name: string }, event: { id: string } | null } | null, attempts: Array<{ number: number, startedAt: string, finishedAt: string | null, error: string | null, httpStatus: number | null }>, window: { anchor: string, from: string, to: string, timeZone: string } | null, snapshot: { id: string, count: number } | null, retentionReport: { id: string | null, retainedBytes: number, allowedBytes: number, withinAllowance: boolean } | null }
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
   };

export type BackfillScheduleMutationVariables = Exact<{
  name: string;
  from: string | Date;
  to: string | Date;
  allowRepeats?: boolean | null | undefined;
}>;


export type BackfillScheduleMutation = { backfillSchedule:
    | { __typename: 'Backfill', created: number, existing: number, underOtherCadence: number, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
   };

export type PreviewBackfillQueryVariables = Exact<{
  name: string;
  from: string | Date;
  to: string | Date;
}>;


export type PreviewBackfillQuery = { previewBackfill:
    | { __typename: 'Backfill', created: number, existing: number, underOtherCadence: number, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
   };

export type EndScheduleMutationVariables = Exact<{
  name: string;
  cancelPending?: boolean | null | undefined;
  note?: string | null | undefined;
}>;


export type EndScheduleMutation = { endSchedule:
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
    | { __typename: 'Schedule', id: string, name: string, inWords: string, state: ScheduleState, createdAt: string, revision: number, updatedAt: string, pausedAt: string | null, resumesAt: string | null, endedAt: string | null, health: Health, healthInWords: string | null, lastSuccessAt: string | null, coveredThrough: string | null, followers: Array<string>, note: string | null, next: string | null, definition: { name: string, description: string | null, catchUp: CatchUpMode, catchUpWindow: string | null, catchUpLimit: number | null, grace: string, overlap: Overlap, jitter: string | null, payload: unknown, maxAttempts: number, onInterrupt: OnInterrupt | null, retryDelay: string, timeout: string, succeedWithin: string | null, since: string | null, coverFrom: string | null, after: Array<string> | null, expireAfter: string | null, holdAfterFailures: number | null, group: string | null, snapshotFilter: string | null, anchor: Anchor | null, dataAnchor: Anchor | null, keepSnapshots: number | null, waitForData: string | null, cadence: { every: string | null, cron: string | null, cronLines: Array<string> | null, dialect: CronDialect | null, rrule: string | null, once: string | null, onDemand: boolean | null, timeZone: string | null, start: string | null, end: string | null, count: number | null, repeat: { every: number, unit: RepeatUnit } | null, closed: { weekdays: Array<Weekday>, dates: Array<string>, knownThrough: string | null, move: ClosedDayMove } | null }, action: { task: string | null, webhook: { url: string, secret: string | null, permanentStatuses: Array<number>, secretUrl: boolean, deferred: boolean | null, headers: Array<{ name: string, value: string }> | null } | null, command: { name: string, permanentExitCodes: Array<number>, alertOnOutput: boolean | null, env: Array<{ name: string, value: string }> | null } | null, ping: { secret: string | null } | null, email: { to: Array<string> } | null, retentionCheck: { task: string, cycles: number, allowedBytes: number, allowedHandles: number | null, measure: RetentionMeasure, payload: unknown } | null } | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number } | null, sendIf: { measure: number, op: Operator, value: string } | null }, hold: { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> } | null, problems: Array<{ code: string, message: string, since: string }>, lastEvent: { id: string, status: EventStatus, scheduled: string, finishedAt: string | null } | null, tally: { onTime: number, replayed: number, skipped: number, undecided: number }, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> }
   };

export type PauseSchedulesMutationVariables = Exact<{
  prefix: string;
  note: string;
  until?: string | Date | null | undefined;
}>;


export type PauseSchedulesMutation = { pauseSchedules:
    | { __typename: 'BulkChanges', changed: number, held: Array<string> }
    | { __typename: 'Held', reason: HeldReason, field: string | null, message: string, choices: Array<string> }
   };

export type ResumeSchedulesMutationVariables = Exact<{
  prefix: string;
  note: string;
  mode?: CatchUpMode | null | undefined;
}>;


export type ResumeSchedulesMutation = { resumeSchedules:
    | { __typename: 'BulkChanges', changed: number, held: Array<string> }
    | { __typename: 'Held', reason: HeldReason, field: string | null, message: string, choices: Array<string> }
   };

export type RewindSchedulesMutationVariables = Exact<{
  prefix: string;
  discardEvents?: boolean | null | undefined;
}>;


export type RewindSchedulesMutation = { rewindSchedules:
    | { __typename: 'BulkChanges', changed: number, held: Array<string> }
    | { __typename: 'Held', reason: HeldReason, field: string | null, message: string, choices: Array<string> }
   };

export type ScheduleChangedSubscriptionVariables = Exact<{
  name?: string | null | undefined;
  prefix?: string | null | undefined;
}>;


export type ScheduleChangedSubscription = { scheduleChanged: { name: string, schedule: { __typename: 'Schedule', id: string, name: string, inWords: string, state: ScheduleState, createdAt: string, revision: number, updatedAt: string, pausedAt: string | null, resumesAt: string | null, endedAt: string | null, health: Health, healthInWords: string | null, lastSuccessAt: string | null, coveredThrough: string | null, followers: Array<string>, note: string | null, next: string | null, definition: { name: string, description: string | null, catchUp: CatchUpMode, catchUpWindow: string | null, catchUpLimit: number | null, grace: string, overlap: Overlap, jitter: string | null, payload: unknown, maxAttempts: number, onInterrupt: OnInterrupt | null, retryDelay: string, timeout: string, succeedWithin: string | null, since: string | null, coverFrom: string | null, after: Array<string> | null, expireAfter: string | null, holdAfterFailures: number | null, group: string | null, snapshotFilter: string | null, anchor: Anchor | null, dataAnchor: Anchor | null, keepSnapshots: number | null, waitForData: string | null, cadence: { every: string | null, cron: string | null, cronLines: Array<string> | null, dialect: CronDialect | null, rrule: string | null, once: string | null, onDemand: boolean | null, timeZone: string | null, start: string | null, end: string | null, count: number | null, repeat: { every: number, unit: RepeatUnit } | null, closed: { weekdays: Array<Weekday>, dates: Array<string>, knownThrough: string | null, move: ClosedDayMove } | null }, action: { task: string | null, webhook: { url: string, secret: string | null, permanentStatuses: Array<number>, secretUrl: boolean, deferred: boolean | null, headers: Array<{ name: string, value: string }> | null } | null, command: { name: string, permanentExitCodes: Array<number>, alertOnOutput: boolean | null, env: Array<{ name: string, value: string }> | null } | null, ping: { secret: string | null } | null, email: { to: Array<string> } | null, retentionCheck: { task: string, cycles: number, allowedBytes: number, allowedHandles: number | null, measure: RetentionMeasure, payload: unknown } | null } | null, window: { last: number | null, unit: WindowUnit | null, includeCurrent: boolean | null, from: string | null, to: string | null, timeZone: string, weekStart: Weekday, fiscalYearStartMonth: number } | null, sendIf: { measure: number, op: Operator, value: string } | null }, hold: { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> } | null, problems: Array<{ code: string, message: string, since: string }>, lastEvent: { id: string, status: EventStatus, scheduled: string, finishedAt: string | null } | null, tally: { onTime: number, replayed: number, skipped: number, undecided: number }, warnings: Array<{ __typename: 'Warning', code: string, field: string | null, message: string, choices: Array<string> }> } | null } };

export type ClockQueryVariables = Exact<{ [key: string]: never; }>;


export type ClockQuery = { clock: { __typename: 'Clock', now: string, manual: boolean } };

export type TasksQueryVariables = Exact<{ [key: string]: never; }>;


export type TasksQuery = { tasks: Array<string> };

export type CommandsQueryVariables = Exact<{ [key: string]: never; }>;


export type CommandsQuery = { commands: Array<string> };

export type AdvanceClockMutationVariables = Exact<{
  to: string | Date;
  outage?: boolean;
}>;


export type AdvanceClockMutation = { advanceClock:
    | { __typename: 'Clock', now: string, manual: boolean }
    | { __typename: 'Held', held: boolean, reason: HeldReason, field: string | null, message: string, choices: Array<string> }
   };

export type AccessQueryVariables = Exact<{ [key: string]: never; }>;


export type AccessQuery = { access: Access };

export type NodeQueryVariables = Exact<{
  id: string;
}>;


export type NodeQuery = { node:
    | { __typename: 'Collection', name: string, id: string }
    | { __typename: 'Event', id: string }
    | { __typename: 'Filter', name: string, id: string }
    | { __typename: 'Group', name: string, id: string }
    | { __typename: 'Schedule', name: string, id: string }
    | { __typename: 'Snapshot', id: string }
   | null };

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
export const GrantFragmentDoc = new TypedDocumentString(`
    fragment Grant on Grant {
  __typename
  actor
  access
  prefix
  tasks
  webhookOrigins
  group
  maxSchedules
  minInterval
  expiresAt
}
    `, {"fragmentName":"Grant"}) as unknown as TypedDocumentString<GrantFragment, unknown>;
export const TokenFragmentDoc = new TypedDocumentString(`
    fragment Token on Token {
  __typename
  name
  access
  prefix
  tasks
  webhookOrigins
  group
  maxSchedules
  minInterval
  expiresAt
  createdAt
  createdBy
}
    `, {"fragmentName":"Token"}) as unknown as TypedDocumentString<TokenFragment, unknown>;
export const ChangeFragmentDoc = new TypedDocumentString(`
    fragment Change on Change {
  __typename
  at
  actor
  operation
  kind
  subject
  before
  after
}
    `, {"fragmentName":"Change"}) as unknown as TypedDocumentString<ChangeFragment, unknown>;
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
export const GroupFragmentDoc = new TypedDocumentString(`
    fragment Group on Group {
  __typename
  id
  name
  concurrency
  rate
  per
  running
  waiting
}
    `, {"fragmentName":"Group"}) as unknown as TypedDocumentString<GroupFragment, unknown>;
export const ProblemFragmentDoc = new TypedDocumentString(`
    fragment Problem on Problem {
  __typename
  code
  schedule {
    id
    name
    state
  }
  message
  since
}
    `, {"fragmentName":"Problem"}) as unknown as TypedDocumentString<ProblemFragment, unknown>;
export const GrantDocument = new TypedDocumentString(`
    query Grant {
  grant {
    ...Grant
  }
}
    fragment Grant on Grant {
  __typename
  actor
  access
  prefix
  tasks
  webhookOrigins
  group
  maxSchedules
  minInterval
  expiresAt
}`) as unknown as TypedDocumentString<GrantQuery, GrantQueryVariables>;
export const TokensDocument = new TypedDocumentString(`
    query Tokens($first: Int, $after: String) {
  tokens(first: $first, after: $after) {
    nodes {
      ...Token
    }
    pageInfo {
      ...PageInfo
    }
  }
}
    fragment Token on Token {
  __typename
  name
  access
  prefix
  tasks
  webhookOrigins
  group
  maxSchedules
  minInterval
  expiresAt
  createdAt
  createdBy
}
fragment PageInfo on PageInfo {
  hasNextPage
  hasPreviousPage
  startCursor
  endCursor
}`) as unknown as TypedDocumentString<TokensQuery, TokensQueryVariables>;
export const ChangesDocument = new TypedDocumentString(`
    query Changes($subject: String, $kind: SubjectKind, $first: Int, $after: String) {
  changes(subject: $subject, kind: $kind, first: $first, after: $after) {
    nodes {
      ...Change
    }
    pageInfo {
      ...PageInfo
    }
  }
}
    fragment Change on Change {
  __typename
  at
  actor
  operation
  kind
  subject
  before
  after
}
fragment PageInfo on PageInfo {
  hasNextPage
  hasPreviousPage
  startCursor
  endCursor
}`) as unknown as TypedDocumentString<ChangesQuery, ChangesQueryVariables>;
export const CreateTokenDocument = new TypedDocumentString(`
    mutation CreateToken($input: TokenInput!) {
  createToken(input: $input) {
    __typename
    ... on NewToken {
      name
      secret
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
}`) as unknown as TypedDocumentString<CreateTokenMutation, CreateTokenMutationVariables>;
export const RevokeTokenDocument = new TypedDocumentString(`
    mutation RevokeToken($name: String!) {
  revokeToken(name: $name) {
    __typename
    ...Deletion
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
fragment Deletion on Deletion {
  __typename
  id
}`) as unknown as TypedDocumentString<RevokeTokenMutation, RevokeTokenMutationVariables>;
export const AttemptLogsDocument = new TypedDocumentString(`
    query AttemptLogs($id: ID!) {
  event(id: $id) {
    status
    waitingFor
    attempts {
      number
      startedAt
      finishedAt
      error
      httpStatus
      exitCode
      log
    }
  }
}
    `) as unknown as TypedDocumentString<AttemptLogsQuery, AttemptLogsQueryVariables>;
export const ScheduleNamesDocument = new TypedDocumentString(`
    query ScheduleNames($prefix: String!, $after: String) {
  schedules(prefix: $prefix, first: 1000, after: $after) {
    nodes {
      name
      state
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
}`) as unknown as TypedDocumentString<ScheduleNamesQuery, ScheduleNamesQueryVariables>;
export const FirstTriggerDocument = new TypedDocumentString(`
    query FirstTrigger($name: String!, $from: DateTime!, $to: DateTime!, $outcome: TriggerOutcome) {
  schedule(name: $name) {
    triggers(from: $from, to: $to, outcome: $outcome, first: 1) {
      nodes {
        scheduled
      }
    }
  }
}
    `) as unknown as TypedDocumentString<FirstTriggerQuery, FirstTriggerQueryVariables>;
export const CatchUpDocument = new TypedDocumentString(`
    query CatchUp($input: CatchUpInput!, $path: Path! = REQUIRED) {
  catchUp(input: $input, path: $path) {
    __typename
    ... on CatchUpPlan {
      events {
        scheduled
        actual
      }
      skipped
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
}`) as unknown as TypedDocumentString<CatchUpQuery, CatchUpQueryVariables>;
export const SelectionDocument = new TypedDocumentString(`
    query Selection($input: SelectionInput!, $path: Path! = REQUIRED) {
  selection(input: $input, path: $path) {
    __typename
    ... on Selection {
      liveIds
      snapshotIds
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
}`) as unknown as TypedDocumentString<SelectionQuery, SelectionQueryVariables>;
export const RetentionDocument = new TypedDocumentString(`
    query Retention($input: RetentionInput!, $path: Path! = REQUIRED) {
  retention(input: $input, path: $path) {
    __typename
    ...RetentionReport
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
}`) as unknown as TypedDocumentString<RetentionQuery, RetentionQueryVariables>;
export const EventDocument = new TypedDocumentString(`
    query Event($id: ID!) {
  event(id: $id) {
    ...Event
    attempts {
      exitCode
      log
    }
  }
}
    fragment Window on Window {
  anchor
  from
  to
  timeZone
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
}`) as unknown as TypedDocumentString<EventQuery, EventQueryVariables>;
export const EventsDocument = new TypedDocumentString(`
    query Events($where: EventWhere, $order: Order! = OLDEST_FIRST, $first: Int, $after: String, $last: Int, $before: String) {
  events(
    where: $where
    order: $order
    first: $first
    after: $after
    last: $last
    before: $before
  ) {
    nodes {
      ...Event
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
fragment Window on Window {
  anchor
  from
  to
  timeZone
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
}`) as unknown as TypedDocumentString<EventsQuery, EventsQueryVariables>;
export const EnqueueDocument = new TypedDocumentString(`
    mutation Enqueue($schedule: String!, $jobs: [JobInput!]!, $ifExists: IfExists) {
  enqueue(schedule: $schedule, jobs: $jobs, ifExists: $ifExists) {
    __typename
    ... on Enqueued {
      added
      replaced
      kept
      ids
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
}`) as unknown as TypedDocumentString<EnqueueMutation, EnqueueMutationVariables>;
export const RetryEventDocument = new TypedDocumentString(`
    mutation RetryEvent($id: ID!, $now: Boolean) {
  retryEvent(id: $id, now: $now) {
    __typename
    ...Event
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
fragment Window on Window {
  anchor
  from
  to
  timeZone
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
}`) as unknown as TypedDocumentString<RetryEventMutation, RetryEventMutationVariables>;
export const CancelEventDocument = new TypedDocumentString(`
    mutation CancelEvent($id: ID!) {
  cancelEvent(id: $id) {
    __typename
    ...Event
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
fragment Window on Window {
  anchor
  from
  to
  timeZone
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
}`) as unknown as TypedDocumentString<CancelEventMutation, CancelEventMutationVariables>;
export const RetryEventsDocument = new TypedDocumentString(`
    mutation RetryEvents($where: EventWhere!) {
  retryEvents(where: $where) {
    __typename
    ... on EventChanges {
      changed
      warnings {
        ...Warning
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
}`) as unknown as TypedDocumentString<RetryEventsMutation, RetryEventsMutationVariables>;
export const CancelEventsDocument = new TypedDocumentString(`
    mutation CancelEvents($where: EventWhere!) {
  cancelEvents(where: $where) {
    __typename
    ... on EventChanges {
      changed
      warnings {
        ...Warning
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
}`) as unknown as TypedDocumentString<CancelEventsMutation, CancelEventsMutationVariables>;
export const AbortEventDocument = new TypedDocumentString(`
    mutation AbortEvent($id: ID!) {
  abortEvent(id: $id) {
    __typename
    ...Event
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
fragment Window on Window {
  anchor
  from
  to
  timeZone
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
}`) as unknown as TypedDocumentString<AbortEventMutation, AbortEventMutationVariables>;
export const FinishAttemptDocument = new TypedDocumentString(`
    mutation FinishAttempt($token: String!, $output: JSON, $error: String) {
  finishAttempt(token: $token, output: $output, error: $error) {
    __typename
    ...Event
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
fragment Window on Window {
  anchor
  from
  to
  timeZone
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
}`) as unknown as TypedDocumentString<FinishAttemptMutation, FinishAttemptMutationVariables>;
export const DismissEventDocument = new TypedDocumentString(`
    mutation DismissEvent($id: ID!) {
  dismissEvent(id: $id) {
    __typename
    ...Event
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
fragment Window on Window {
  anchor
  from
  to
  timeZone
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
}`) as unknown as TypedDocumentString<DismissEventMutation, DismissEventMutationVariables>;
export const DismissEventsDocument = new TypedDocumentString(`
    mutation DismissEvents($where: EventWhere!) {
  dismissEvents(where: $where) {
    __typename
    ... on EventChanges {
      changed
      warnings {
        ...Warning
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
}`) as unknown as TypedDocumentString<DismissEventsMutation, DismissEventsMutationVariables>;
export const EventChangedDocument = new TypedDocumentString(`
    subscription EventChanged($schedule: String, $prefix: String) {
  eventChanged(schedule: $schedule, prefix: $prefix) {
    ...Event
  }
}
    fragment Window on Window {
  anchor
  from
  to
  timeZone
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
}`) as unknown as TypedDocumentString<EventChangedSubscription, EventChangedSubscriptionVariables>;
export const FilterDocument = new TypedDocumentString(`
    query Filter($name: String!) {
  filter(name: $name) {
    ...Filter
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
}`) as unknown as TypedDocumentString<FilterQuery, FilterQueryVariables>;
export const FiltersDocument = new TypedDocumentString(`
    query Filters($first: Int, $after: String) {
  filters(first: $first, after: $after) {
    nodes {
      ...Filter
    }
    pageInfo {
      ...PageInfo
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
}`) as unknown as TypedDocumentString<FiltersQuery, FiltersQueryVariables>;
export const SnapshotDocument = new TypedDocumentString(`
    query Snapshot($id: ID!, $withSummary: Boolean! = false, $of: SummaryInput) {
  snapshot(id: $id) {
    ...Snapshot
    summary(of: $of) @include(if: $withSummary) {
      __typename
      ...Summary
      ...Held
    }
    records {
      ...RecordPage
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
}`) as unknown as TypedDocumentString<SnapshotQuery, SnapshotQueryVariables>;
export const PreviewWindowDocument = new TypedDocumentString(`
    query PreviewWindow($window: WindowInput!, $at: String) {
  previewWindow(window: $window, at: $at) {
    __typename
    ...Window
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
fragment Window on Window {
  anchor
  from
  to
  timeZone
}`) as unknown as TypedDocumentString<PreviewWindowQuery, PreviewWindowQueryVariables>;
export const RunFilterDocument = new TypedDocumentString(`
    query RunFilter($name: String!, $at: String, $dataAt: DateTime, $withSummary: Boolean! = false, $of: SummaryInput) {
  runFilter(name: $name, at: $at, dataAt: $dataAt) {
    __typename
    ... on LiveRun {
      filter {
        ...Filter
      }
      window {
        ...Window
      }
      count
      dataEndsAt
      warnings {
        ...Warning
      }
      summary(of: $of) @include(if: $withSummary) {
        __typename
        ...Summary
        ...Held
      }
      records {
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
}`) as unknown as TypedDocumentString<RunFilterQuery, RunFilterQueryVariables>;
export const PreviewFilterDocument = new TypedDocumentString(`
    query PreviewFilter($input: FilterInput!, $at: String, $withSummary: Boolean! = false, $of: SummaryInput) {
  previewFilter(input: $input, at: $at) {
    __typename
    ... on FilterPreview {
      window {
        ...Window
      }
      count
      dataEndsAt
      warnings {
        ...Warning
      }
      summary(of: $of) @include(if: $withSummary) {
        __typename
        ...Summary
        ...Held
      }
      records {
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
}
fragment RecordPage on DataRecordConnection {
  nodes {
    ...DataRecord
  }
  pageInfo {
    ...PageInfo
  }
  totalCount
}`) as unknown as TypedDocumentString<PreviewFilterQuery, PreviewFilterQueryVariables>;
export const SaveFilterDocument = new TypedDocumentString(`
    mutation SaveFilter($input: FilterInput!) {
  saveFilter(input: $input) {
    __typename
    ...Filter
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
}`) as unknown as TypedDocumentString<SaveFilterMutation, SaveFilterMutationVariables>;
export const DeleteFilterDocument = new TypedDocumentString(`
    mutation DeleteFilter($name: String!) {
  deleteFilter(name: $name) {
    __typename
    ...Deletion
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
fragment Deletion on Deletion {
  __typename
  id
}`) as unknown as TypedDocumentString<DeleteFilterMutation, DeleteFilterMutationVariables>;
export const TakeSnapshotDocument = new TypedDocumentString(`
    mutation TakeSnapshot($filter: String!, $at: String, $dataAt: DateTime) {
  takeSnapshot(filter: $filter, at: $at, dataAt: $dataAt) {
    __typename
    ...Snapshot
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
}`) as unknown as TypedDocumentString<TakeSnapshotMutation, TakeSnapshotMutationVariables>;
export const DeleteSnapshotDocument = new TypedDocumentString(`
    mutation DeleteSnapshot($id: ID!) {
  deleteSnapshot(id: $id) {
    __typename
    ...Deletion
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
fragment Deletion on Deletion {
  __typename
  id
}`) as unknown as TypedDocumentString<DeleteSnapshotMutation, DeleteSnapshotMutationVariables>;
export const GroupDocument = new TypedDocumentString(`
    query Group($name: String!) {
  group(name: $name) {
    ...Group
  }
}
    fragment Group on Group {
  __typename
  id
  name
  concurrency
  rate
  per
  running
  waiting
}`) as unknown as TypedDocumentString<GroupQuery, GroupQueryVariables>;
export const GroupsDocument = new TypedDocumentString(`
    query Groups($first: Int, $after: String) {
  groups(first: $first, after: $after) {
    nodes {
      ...Group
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
fragment Group on Group {
  __typename
  id
  name
  concurrency
  rate
  per
  running
  waiting
}`) as unknown as TypedDocumentString<GroupsQuery, GroupsQueryVariables>;
export const SaveGroupDocument = new TypedDocumentString(`
    mutation SaveGroup($input: GroupInput!) {
  saveGroup(input: $input) {
    __typename
    ...Group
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
fragment Group on Group {
  __typename
  id
  name
  concurrency
  rate
  per
  running
  waiting
}`) as unknown as TypedDocumentString<SaveGroupMutation, SaveGroupMutationVariables>;
export const DeleteGroupDocument = new TypedDocumentString(`
    mutation DeleteGroup($name: String!) {
  deleteGroup(name: $name) {
    __typename
    ...Deletion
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
fragment Deletion on Deletion {
  __typename
  id
}`) as unknown as TypedDocumentString<DeleteGroupMutation, DeleteGroupMutationVariables>;
export const ScheduleTriggersDocument = new TypedDocumentString(`
    query ScheduleTriggers($name: String!, $from: DateTime, $to: DateTime, $outcome: TriggerOutcome, $order: Order! = OLDEST_FIRST, $first: Int, $after: String, $last: Int, $before: String) {
  schedule(name: $name) {
    triggers(
      from: $from
      to: $to
      outcome: $outcome
      order: $order
      first: $first
      after: $after
      last: $last
      before: $before
    ) {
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
}`) as unknown as TypedDocumentString<ScheduleTriggersQuery, ScheduleTriggersQueryVariables>;
export const CollectionRecordsDocument = new TypedDocumentString(`
    query CollectionRecords($name: String!, $first: Int, $after: String, $sameVersion: Boolean) {
  collection(name: $name) {
    records(first: $first, after: $after, sameVersion: $sameVersion) {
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
}`) as unknown as TypedDocumentString<CollectionRecordsQuery, CollectionRecordsQueryVariables>;
export const FilterSnapshotsDocument = new TypedDocumentString(`
    query FilterSnapshots($name: String!, $first: Int, $after: String) {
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
}`) as unknown as TypedDocumentString<FilterSnapshotsQuery, FilterSnapshotsQueryVariables>;
export const SnapshotRecordsDocument = new TypedDocumentString(`
    query SnapshotRecords($id: ID!, $first: Int, $after: String) {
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
}`) as unknown as TypedDocumentString<SnapshotRecordsQuery, SnapshotRecordsQueryVariables>;
export const LiveRecordsDocument = new TypedDocumentString(`
    query LiveRecords($name: String!, $at: String, $dataAt: DateTime, $first: Int, $after: String, $sameVersion: Boolean) {
  runFilter(name: $name, at: $at, dataAt: $dataAt) {
    __typename
    ... on LiveRun {
      records(first: $first, after: $after, sameVersion: $sameVersion) {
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
}`) as unknown as TypedDocumentString<LiveRecordsQuery, LiveRecordsQueryVariables>;
export const ProblemsDocument = new TypedDocumentString(`
    query Problems($prefix: String, $first: Int, $after: String) {
  problems(prefix: $prefix, first: $first, after: $after) {
    nodes {
      ...Problem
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
fragment Problem on Problem {
  __typename
  code
  schedule {
    id
    name
    state
  }
  message
  since
}`) as unknown as TypedDocumentString<ProblemsQuery, ProblemsQueryVariables>;
export const DismissProblemsDocument = new TypedDocumentString(`
    mutation DismissProblems($schedule: String!) {
  dismissProblems(schedule: $schedule) {
    ...Schedule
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
}`) as unknown as TypedDocumentString<DismissProblemsMutation, DismissProblemsMutationVariables>;
export const CollectionDocument = new TypedDocumentString(`
    query Collection($name: String!) {
  collection(name: $name) {
    ...Collection
  }
}
    fragment Collection on Collection {
  __typename
  id
  name
  count
  changedAt
  fields
  keepHistory
}`) as unknown as TypedDocumentString<CollectionQuery, CollectionQueryVariables>;
export const CollectionsDocument = new TypedDocumentString(`
    query Collections($first: Int, $after: String) {
  collections(first: $first, after: $after) {
    nodes {
      ...Collection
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
}
fragment Collection on Collection {
  __typename
  id
  name
  count
  changedAt
  fields
  keepHistory
}`) as unknown as TypedDocumentString<CollectionsQuery, CollectionsQueryVariables>;
export const SaveCollectionDocument = new TypedDocumentString(`
    mutation SaveCollection($name: String!, $keepHistory: String) {
  saveCollection(name: $name, keepHistory: $keepHistory) {
    __typename
    ...Collection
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
fragment Collection on Collection {
  __typename
  id
  name
  count
  changedAt
  fields
  keepHistory
}`) as unknown as TypedDocumentString<SaveCollectionMutation, SaveCollectionMutationVariables>;
export const SaveRecordsDocument = new TypedDocumentString(`
    mutation SaveRecords($collection: String!, $records: [RecordInput!]!) {
  saveRecords(collection: $collection, records: $records) {
    __typename
    ...RecordChanges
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
fragment RecordChanges on RecordChanges {
  __typename
  added
  changed
  unchanged
  deleted
  warnings {
    ...Warning
  }
}`) as unknown as TypedDocumentString<SaveRecordsMutation, SaveRecordsMutationVariables>;
export const ImportRecordsDocument = new TypedDocumentString(`
    mutation ImportRecords($collection: String!, $text: String!, $options: ImportOptions) {
  importRecords(collection: $collection, text: $text, options: $options) {
    __typename
    ...RecordChanges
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
fragment RecordChanges on RecordChanges {
  __typename
  added
  changed
  unchanged
  deleted
  warnings {
    ...Warning
  }
}`) as unknown as TypedDocumentString<ImportRecordsMutation, ImportRecordsMutationVariables>;
export const ImportFileDocument = new TypedDocumentString(`
    mutation ImportFile($collection: String!, $base64: String!, $options: ImportOptions) {
  importFile(collection: $collection, base64: $base64, options: $options) {
    __typename
    ...RecordChanges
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
fragment RecordChanges on RecordChanges {
  __typename
  added
  changed
  unchanged
  deleted
  warnings {
    ...Warning
  }
}`) as unknown as TypedDocumentString<ImportFileMutation, ImportFileMutationVariables>;
export const DeleteRecordsDocument = new TypedDocumentString(`
    mutation DeleteRecords($collection: String!, $keys: [String!]!) {
  deleteRecords(collection: $collection, keys: $keys) {
    __typename
    ...RecordChanges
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
fragment RecordChanges on RecordChanges {
  __typename
  added
  changed
  unchanged
  deleted
  warnings {
    ...Warning
  }
}`) as unknown as TypedDocumentString<DeleteRecordsMutation, DeleteRecordsMutationVariables>;
export const DeleteCollectionDocument = new TypedDocumentString(`
    mutation DeleteCollection($name: String!) {
  deleteCollection(name: $name) {
    __typename
    ...Deletion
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
fragment Deletion on Deletion {
  __typename
  id
}`) as unknown as TypedDocumentString<DeleteCollectionMutation, DeleteCollectionMutationVariables>;
export const RetentionReportDocument = new TypedDocumentString(`
    query RetentionReport($id: ID!) {
  retentionReport(id: $id) {
    ...RetentionReport
  }
}
    fragment Warning on Warning {
  __typename
  code
  field
  message
  choices
}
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
}`) as unknown as TypedDocumentString<RetentionReportQuery, RetentionReportQueryVariables>;
export const RetentionReportsDocument = new TypedDocumentString(`
    query RetentionReports($task: String, $first: Int, $after: String) {
  retentionReports(task: $task, first: $first, after: $after) {
    nodes {
      ...RetentionReport
    }
    pageInfo {
      ...PageInfo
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
}`) as unknown as TypedDocumentString<RetentionReportsQuery, RetentionReportsQueryVariables>;
export const CheckRetentionDocument = new TypedDocumentString(`
    mutation CheckRetention($input: RetentionCheckInput!) {
  checkRetention(input: $input) {
    __typename
    ...RetentionReport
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
}`) as unknown as TypedDocumentString<CheckRetentionMutation, CheckRetentionMutationVariables>;
export const ScheduleDocument = new TypedDocumentString(`
    query Schedule($name: String!) {
  schedule(name: $name) {
    ...Schedule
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
}`) as unknown as TypedDocumentString<ScheduleQuery, ScheduleQueryVariables>;
export const SchedulesDocument = new TypedDocumentString(`
    query Schedules($state: ScheduleState, $prefix: String, $health: [Health!], $search: String, $snapshotFilter: String, $group: String, $first: Int, $after: String, $last: Int, $before: String) {
  schedules(
    state: $state
    prefix: $prefix
    health: $health
    search: $search
    snapshotFilter: $snapshotFilter
    group: $group
    first: $first
    after: $after
    last: $last
    before: $before
  ) {
    nodes {
      ...Schedule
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
}`) as unknown as TypedDocumentString<SchedulesQuery, SchedulesQueryVariables>;
export const TriggersDocument = new TypedDocumentString(`
    query Triggers($from: DateTime!, $to: DateTime!, $outcome: TriggerOutcome, $prefix: String, $first: Int, $after: String, $last: Int, $before: String) {
  triggers(
    from: $from
    to: $to
    outcome: $outcome
    prefix: $prefix
    first: $first
    after: $after
    last: $last
    before: $before
  ) {
    ...TriggerPage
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
}`) as unknown as TypedDocumentString<TriggersQuery, TriggersQueryVariables>;
export const PreviewCadenceDocument = new TypedDocumentString(`
    query PreviewCadence($cadence: CadenceInput!, $after: DateTime, $count: Int! = 5) {
  previewCadence(cadence: $cadence, after: $after, count: $count) {
    __typename
    ... on CadencePreview {
      times
      inWords
      warnings {
        ...Warning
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
}`) as unknown as TypedDocumentString<PreviewCadenceQuery, PreviewCadenceQueryVariables>;
export const PreviewResumeDocument = new TypedDocumentString(`
    query PreviewResume($name: String!, $mode: CatchUpMode) {
  previewResume(name: $name, mode: $mode) {
    __typename
    ...Resumption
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
}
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
}`) as unknown as TypedDocumentString<PreviewResumeQuery, PreviewResumeQueryVariables>;
export const SaveScheduleDocument = new TypedDocumentString(`
    mutation SaveSchedule($input: ScheduleInput!, $ifRevision: Int) {
  saveSchedule(input: $input, ifRevision: $ifRevision) {
    __typename
    ...Schedule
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
}`) as unknown as TypedDocumentString<SaveScheduleMutation, SaveScheduleMutationVariables>;
export const SaveSchedulesDocument = new TypedDocumentString(`
    mutation SaveSchedules($inputs: [ScheduleInput!]!) {
  saveSchedules(inputs: $inputs) {
    __typename
    ... on ScheduleChanges {
      added
      changed
      unchanged
      warnings {
        ...Warning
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
}`) as unknown as TypedDocumentString<SaveSchedulesMutation, SaveSchedulesMutationVariables>;
export const CheckSchedulesDocument = new TypedDocumentString(`
    mutation CheckSchedules($inputs: [ScheduleInput!]!, $groups: [String!], $filters: [String!], $schedules: [String!]) {
  checkSchedules(
    inputs: $inputs
    groups: $groups
    filters: $filters
    schedules: $schedules
  ) {
    __typename
    ... on SchedulesCheck {
      edits {
        before {
          ...ScheduleDefinition
        }
        after {
          ...ScheduleDefinition
        }
        upcoming
      }
      ended {
        name
        note
      }
      warnings {
        ...Warning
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
}`) as unknown as TypedDocumentString<CheckSchedulesMutation, CheckSchedulesMutationVariables>;
export const PauseScheduleDocument = new TypedDocumentString(`
    mutation PauseSchedule($name: String!, $note: String, $until: DateTime) {
  pauseSchedule(name: $name, note: $note, until: $until) {
    __typename
    ...Schedule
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
}`) as unknown as TypedDocumentString<PauseScheduleMutation, PauseScheduleMutationVariables>;
export const ResumeScheduleDocument = new TypedDocumentString(`
    mutation ResumeSchedule($name: String!, $mode: CatchUpMode) {
  resumeSchedule(name: $name, mode: $mode) {
    __typename
    ...Resumption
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
}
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
}`) as unknown as TypedDocumentString<ResumeScheduleMutation, ResumeScheduleMutationVariables>;
export const SkipTriggerDocument = new TypedDocumentString(`
    mutation SkipTrigger($name: String!, $scheduled: DateTime!) {
  skipTrigger(name: $name, scheduled: $scheduled) {
    __typename
    ...Trigger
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
}`) as unknown as TypedDocumentString<SkipTriggerMutation, SkipTriggerMutationVariables>;
export const UnskipTriggerDocument = new TypedDocumentString(`
    mutation UnskipTrigger($name: String!, $scheduled: DateTime!) {
  unskipTrigger(name: $name, scheduled: $scheduled) {
    __typename
    ...Trigger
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
}`) as unknown as TypedDocumentString<UnskipTriggerMutation, UnskipTriggerMutationVariables>;
export const DeleteScheduleDocument = new TypedDocumentString(`
    mutation DeleteSchedule($name: String!, $withHistory: Boolean) {
  deleteSchedule(name: $name, withHistory: $withHistory) {
    __typename
    ...Deletion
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
fragment Deletion on Deletion {
  __typename
  id
}`) as unknown as TypedDocumentString<DeleteScheduleMutation, DeleteScheduleMutationVariables>;
export const RunScheduleDocument = new TypedDocumentString(`
    mutation RunSchedule($name: String!, $key: String, $payload: JSON) {
  runSchedule(name: $name, key: $key, payload: $payload) {
    __typename
    ...Event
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
fragment Window on Window {
  anchor
  from
  to
  timeZone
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
}`) as unknown as TypedDocumentString<RunScheduleMutation, RunScheduleMutationVariables>;
export const BackfillScheduleDocument = new TypedDocumentString(`
    mutation BackfillSchedule($name: String!, $from: DateTime!, $to: DateTime!, $allowRepeats: Boolean) {
  backfillSchedule(name: $name, from: $from, to: $to, allowRepeats: $allowRepeats) {
    __typename
    ...Backfill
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
fragment Backfill on Backfill {
  __typename
  created
  existing
  underOtherCadence
  warnings {
    ...Warning
  }
}`) as unknown as TypedDocumentString<BackfillScheduleMutation, BackfillScheduleMutationVariables>;
export const PreviewBackfillDocument = new TypedDocumentString(`
    query PreviewBackfill($name: String!, $from: DateTime!, $to: DateTime!) {
  previewBackfill(name: $name, from: $from, to: $to) {
    __typename
    ...Backfill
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
fragment Backfill on Backfill {
  __typename
  created
  existing
  underOtherCadence
  warnings {
    ...Warning
  }
}`) as unknown as TypedDocumentString<PreviewBackfillQuery, PreviewBackfillQueryVariables>;
export const EndScheduleDocument = new TypedDocumentString(`
    mutation EndSchedule($name: String!, $cancelPending: Boolean, $note: String) {
  endSchedule(name: $name, cancelPending: $cancelPending, note: $note) {
    __typename
    ...Schedule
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
}`) as unknown as TypedDocumentString<EndScheduleMutation, EndScheduleMutationVariables>;
export const PauseSchedulesDocument = new TypedDocumentString(`
    mutation PauseSchedules($prefix: String!, $note: String!, $until: DateTime) {
  pauseSchedules(prefix: $prefix, note: $note, until: $until) {
    __typename
    ...BulkChanges
    ...HeldBesideBulkChanges
  }
}
    fragment HeldBesideBulkChanges on Held {
  __typename
  reason
  field
  message
  choices
}
fragment BulkChanges on BulkChanges {
  __typename
  changed
  held
}`) as unknown as TypedDocumentString<PauseSchedulesMutation, PauseSchedulesMutationVariables>;
export const ResumeSchedulesDocument = new TypedDocumentString(`
    mutation ResumeSchedules($prefix: String!, $note: String!, $mode: CatchUpMode) {
  resumeSchedules(prefix: $prefix, note: $note, mode: $mode) {
    __typename
    ...BulkChanges
    ...HeldBesideBulkChanges
  }
}
    fragment HeldBesideBulkChanges on Held {
  __typename
  reason
  field
  message
  choices
}
fragment BulkChanges on BulkChanges {
  __typename
  changed
  held
}`) as unknown as TypedDocumentString<ResumeSchedulesMutation, ResumeSchedulesMutationVariables>;
export const RewindSchedulesDocument = new TypedDocumentString(`
    mutation RewindSchedules($prefix: String!, $discardEvents: Boolean) {
  rewindSchedules(prefix: $prefix, discardEvents: $discardEvents) {
    __typename
    ...BulkChanges
    ...HeldBesideBulkChanges
  }
}
    fragment HeldBesideBulkChanges on Held {
  __typename
  reason
  field
  message
  choices
}
fragment BulkChanges on BulkChanges {
  __typename
  changed
  held
}`) as unknown as TypedDocumentString<RewindSchedulesMutation, RewindSchedulesMutationVariables>;
export const ScheduleChangedDocument = new TypedDocumentString(`
    subscription ScheduleChanged($name: String, $prefix: String) {
  scheduleChanged(name: $name, prefix: $prefix) {
    name
    schedule {
      ...Schedule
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
}`) as unknown as TypedDocumentString<ScheduleChangedSubscription, ScheduleChangedSubscriptionVariables>;
export const ClockDocument = new TypedDocumentString(`
    query Clock {
  clock {
    ...Clock
  }
}
    fragment Clock on Clock {
  __typename
  now
  manual
}`) as unknown as TypedDocumentString<ClockQuery, ClockQueryVariables>;
export const TasksDocument = new TypedDocumentString(`
    query Tasks {
  tasks
}
    `) as unknown as TypedDocumentString<TasksQuery, TasksQueryVariables>;
export const CommandsDocument = new TypedDocumentString(`
    query Commands {
  commands
}
    `) as unknown as TypedDocumentString<CommandsQuery, CommandsQueryVariables>;
export const AdvanceClockDocument = new TypedDocumentString(`
    mutation AdvanceClock($to: DateTime!, $outage: Boolean! = false) {
  advanceClock(to: $to, outage: $outage) {
    __typename
    ...Clock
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
fragment Clock on Clock {
  __typename
  now
  manual
}`) as unknown as TypedDocumentString<AdvanceClockMutation, AdvanceClockMutationVariables>;
export const AccessDocument = new TypedDocumentString(`
    query Access {
  access
}
    `) as unknown as TypedDocumentString<AccessQuery, AccessQueryVariables>;
export const NodeDocument = new TypedDocumentString(`
    query Node($id: ID!) {
  node(id: $id) {
    __typename
    id
    ... on Schedule {
      name
    }
    ... on Group {
      name
    }
    ... on Collection {
      name
    }
    ... on Filter {
      name
    }
  }
}
    `) as unknown as TypedDocumentString<NodeQuery, NodeQueryVariables>;