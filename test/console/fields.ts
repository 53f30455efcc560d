// An example of every field of ScheduleInput and FilterInput. A field that the schema gains needs a
// line here. `fields.test.ts` then checks that the form's code sets and clears it, and
// `test/browser/fields.test.ts` that the editor has a control for it and its page shows it.
import type { Client } from "../../src/client/index.js";
import { minute, ok } from "../support/harness.js";

/** By its path in the input: a value, and what its page then says. */
type Fields = Record<string, [value: unknown, shown: string]>;

/** An example is saved with all its fields, and then without the optional ones. */
export interface Example {
  needed: Fields;
  optional?: Fields;
}

const REPLAY: Fields = { catchUp: ["REPLAY", "Catch-up: Replay"] };
const HOURLY: Fields = { ...REPLAY, "cadence.every": ["1h", "Every: 1h"] };
const IN_TOKYO: Fields = { ...REPLAY, "cadence.timeZone": ["Asia/Tokyo", "Time zone: Asia/Tokyo"] };
const START: Fields = { "cadence.start": [minute(60), "Start: 1 Jan, 10:00 (Asia/Tokyo)"] };
const ANCHORED: Fields = { anchor: ["SCHEDULED", "Anchor: Scheduled time"] };
const LAST_DAYS: Fields = {
  "window.last": [3, "Window: Last 3"],
  "window.unit": ["DAY", "× day"],
  "window.includeCurrent": [false, "without the current one"],
  "window.timeZone": ["Europe/Oslo", "Europe/Oslo"],
};
const DATE_MATH: Fields = {
  "window.from": ["now-1w/w", "Window: now-1w/w"],
  "window.to": ["now/d", "to now/d"],
  "window.timeZone": ["UTC", "now/d, UTC"],
};
const CALENDAR: Fields = {
  "window.weekStart": ["SUNDAY", "Weeks start on: Sunday"],
  "window.fiscalYearStartMonth": [4, "Fiscal year starts in month: 4"],
};

/** Each is an edit of the one before, which clears the kinds that it no longer has. */
export const SCHEDULES: Example[] = [
  // `since` counts only when a schedule is created, and stays from then on.
  { needed: { ...HOURLY, since: [minute(-5), "Since: 31 Dec 2025, 23:55"] } },
  {
    needed: { ...HOURLY, "action.task": ["empty-clean", "Task: empty-clean"] },
    optional: {
      description: ["Sends the bills", "Sends the bills"],
      payload: [{ plan: "pro" }, '"plan": "pro"'],
      catchUpWindow: ["6h", "Catch-up window: 6h"],
      catchUpLimit: [7, "Catch-up limit: 7"],
      grace: ["2m", "Grace: 2m"],
      overlap: ["SKIP", "Overlap: Skip"],
      jitter: ["3s", "Jitter: 3s"],
      maxAttempts: [4, "Attempts: 4"],
      retryDelay: ["20s", "Retry delay: 20s"],
      timeout: ["9m", "Timeout: 9m"],
      succeedWithin: ["30m", "Succeed within: 30m"],
      expireAfter: ["2h", "Expire after: 2h"],
      onInterrupt: ["FAIL", "If interrupted: Fail, and alert"],
      holdAfterFailures: [6, "Hold after failures: 6"],
      group: ["mail", "Group: mail"],
      after: [["export"], "Comes after: export"],
      coverFrom: [minute(-90), "Cover from: 31 Dec 2025, 22:30"],
    },
  },
  {
    needed: {
      ...IN_TOKYO,
      "cadence.cron": ["0 9 * * *", "Cron: 0 9 * * *"],
      "action.command.name": ["job.sh", "Command: job.sh"],
    },
    optional: {
      ...START,
      "cadence.dialect": ["NODE_CRON", "Written for: node-cron"],
      "cadence.end": ["2026-06-01T00:00:00.000Z", "End: 1 Jun, 09:00 (Asia/Tokyo)"],
      "cadence.closed.weekdays": [["SUNDAY"], "Closed weekdays: Sunday"],
      "cadence.closed.dates": [["2026-05-05"], "2026-05-05"],
      "cadence.closed.knownThrough": ["2026-12-31", "known through 2026-12-31"],
      "cadence.closed.move": ["SKIP", "On a closed day: Does not fire"],
      "action.command.env.0.name": ["JOB_DISK", "JOB_DISK="],
      "action.command.env.0.value": ["sda", "=sda"],
      "action.command.permanentExitCodes": [[2, 64], "No retry after: 2, 64"],
      "action.command.alertOnOutput": [true, "What it prints: Is sent as an alert"],
    },
  },
  {
    needed: {
      ...IN_TOKYO,
      ...START,
      "cadence.repeat.every": [2, "Every: 2"],
      "cadence.repeat.unit": ["WEEK", "2 weeks"],
      "action.webhook.url": ["https://hooks.example/a", "https://hooks.example/a"],
      "action.webhook.secret": [`whsec_${"A".repeat(32)}`, "whsec_AAAA"],
    },
    optional: {
      "cadence.count": [12, "Number of times: 12"],
      "action.webhook.headers.0.name": ["x-team", "x-team:"],
      "action.webhook.headers.0.value": ["billing", ": billing"],
      "action.webhook.permanentStatuses": [[402], "No retry after: 402"],
      "action.webhook.deferred": [true, "After a 202: The attempt stays open"],
      "action.webhook.secretUrl": [true, "https://hooks.example (secret)"],
    },
  },
  {
    needed: {
      ...IN_TOKYO,
      ...START,
      "cadence.rrule": ["FREQ=DAILY", "Rule: FREQ=DAILY"],
      "action.retentionCheck.task": ["empty-clean", "Retention check: empty-clean"],
      "action.retentionCheck.cycles": [50, "50 cycles"],
      "action.retentionCheck.allowedBytes": [64, "64 bytes allowed"],
      "action.retentionCheck.measure": ["BUFFERS", "Measure: Buffers"],
    },
    optional: {
      "action.retentionCheck.allowedHandles": [3, "Allowed handles: 3"],
      "action.retentionCheck.payload": ["small", 'Payload for the check: "small"'],
    },
  },
  {
    needed: { ...IN_TOKYO, "cadence.cronLines": [["0 9 * * *", "5 17 * * *"], "5 17 * * *"] },
    optional: { ...LAST_DAYS, ...CALENDAR, ...ANCHORED },
  },
  {
    needed: { ...REPLAY, "cadence.once": [minute(90), "Once: 1 Jan, 01:30"] },
    optional: { ...DATE_MATH, ...ANCHORED },
  },
  {
    needed: { ...HOURLY, ...ANCHORED, snapshotFilter: ["sales", "Snapshot of: sales"] },
    optional: {
      "action.email.to": [
        ["a@example.com", "b@example.com"],
        "E-mail to: a@example.com, b@example.com",
      ],
      dataAnchor: ["SCHEDULED", "Records as they were: When the event was due"],
      keepSnapshots: [8, "Snapshots to keep: 8"],
      "sendIf.measure": [0, "Sent only if: The filter’s total no. 1"],
      "sendIf.op": ["LT", "no. 1 is below"],
      "sendIf.value": ["99.5", "is below 99.5"],
    },
  },
  {
    needed: { ...HOURLY, ...ANCHORED, snapshotFilter: ["sales", "Snapshot of: sales"] },
    optional: { waitForData: ["6h", "Wait for data: 6h"] },
  },
  { needed: { "cadence.onDemand": [true, "Cadence: On demand"] } },
  // Last, because the tests delete its model to free the secret, which loses `since`.
  { needed: { ...HOURLY, "action.ping.secret": ["a-secret-of-some-length", "Waits for a ping"] } },
];

const ORDERS: Fields = { collection: ["orders", "Collection: orders"] };

export const FILTERS: Example[] = [
  {
    needed: { ...ORDERS, ...LAST_DAYS },
    optional: {
      ...CALENDAR,
      decimalMark: ["COMMA", "Decimal mark: Comma"],
      dateOrder: ["YMD", "Date order: Year first"],
      "where.0.field": ["shop", "Conditions: shop"],
      "where.0.op": ["IN", "shop is one of"],
      "where.0.value": [["a", 1], '["a",1]'],
      "where.0.caseSensitive": [true, "1] (matching case)"],
      "whereAny.0.field": ["note", "and note"],
      "whereAny.0.op": ["NE", "note is not"],
      "whereAny.0.value": ["x", '"x"'],
      "whereAny.0.caseSensitive": [true, '"x" (matching case)'],
      "summary.measures.0.op": ["AVERAGE", "Totals: Average"],
      "summary.measures.0.field": ["total", "of total"],
      "summary.measures.0.currencyField": ["code", "(currency in code)"],
      "summary.measures.1.op": ["SUM", "Sum"],
      "summary.measures.1.field": ["weight", "of weight"],
      "summary.measures.1.currencyField": ["", "(not money)"],
      "summary.groupBy": [["shop"], "Grouped by: shop"],
      "summary.every": ["WEEK", "For each: Week"],
    },
  },
  { needed: { ...ORDERS, ...DATE_MATH } },
];

/** The definitions to save, one after the other. */
export function stepsOf(examples: Example[]): Fields[] {
  return examples.flatMap(({ needed, optional }) =>
    optional ? [{ ...needed, ...optional }, needed] : [needed],
  );
}

export function inputOf(name: string, fields: Fields): any {
  const input = { name };
  for (const [path, [value]] of Object.entries(fields)) {
    const keys = path.split(".");
    const parent = keys
      .slice(0, -1)
      .reduce((part, key, at) => (part[key] ??= /^\d/.test(keys[at + 1]) ? [] : {}), input);
    parent[keys.at(-1)] = value;
  }
  return input;
}

/** Saves what the examples name. */
export async function prepare(client: Client) {
  ok(await client.saveGroup({ input: { name: "mail", concurrency: 1 } }));
  ok(await client.saveSchedule({ input: inputOf("export", HOURLY) }));
  const data = { shop: "a", note: "b", total: 1, weight: 2, code: "EUR" };
  ok(
    await client.saveRecords({
      collection: "orders",
      records: [{ key: "a", time: minute(0), data }],
    }),
  );
  ok(await client.saveCollection({ name: "orders", keepHistory: "30d" }));
  const summary = { measures: [{ op: "SUM", field: "total" }] };
  ok(
    await client.saveFilter({
      input: { ...inputOf("sales", { ...ORDERS, ...LAST_DAYS }), summary },
    }),
  );
}
