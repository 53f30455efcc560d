import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { spanText } from "../../src/base/words.js";
import { readValue, spellValue } from "../../src/console/filters/condition-value.js";
import { toCsv } from "../../src/console/filters/files.js";
import { filterInput, filterValues } from "../../src/console/filters/filter-values.js";
import { withLabels } from "../../src/console/lib/messages.js";
import { byteCount, json } from "../../src/console/lib/values.js";
import { fromWallTime, toWallTime } from "../../src/console/lib/time.js";
import {
  droppedCadenceFields,
  scheduleInput,
  scheduleValues,
} from "../../src/console/schedules/schedule-values.js";
import { extent, missedRuns, ticks } from "../../src/console/schedules/timeline-layout.js";
import { writeRecords } from "../../src/records/export/write-records.js";
import { minute, ok, startDuly } from "../support/harness.js";

describe("files", () => {
  test("a download imports again unchanged, and keeps a formula as text", async () => {
    const { client } = await startDuly();
    const records = [
      { key: "007", time: "2026-01-01", data: { key: "=1+1", note: 'a "b",\nc', amount: "-5" } },
      { key: "@b", time: minute(1), data: { key: "x;y", note: "Büro", amount: "1" } },
    ];
    ok(await client.saveRecords({ collection: "a", records }));
    const text = toCsv(records);
    expect(text).toContain(",'=1+1,");
    expect(await client.importRecords({ collection: "a", text })).toMatchObject({
      added: 0,
      changed: 0,
      unchanged: 2,
    });
  });

  test("a download is what duly export writes", async () => {
    const values = [
      "=A1",
      " +1",
      "'@a",
      "-5",
      "-1e3",
      "-x",
      "＝1",
      "\ta",
      "a;b",
      'a"b',
      "a ",
      "",
      null,
      7,
      [1],
      { a: 1 },
    ];
    const records = values.flatMap((value, index) => [
      { key: `-k${index}`, time: "2026-01-01", data: { "=name": value } },
      { key: `k${index}`, time: minute(1), data: value },
    ]);
    const slices = async function* () {
      yield records;
    };
    let exported = "";
    for await (const piece of (await writeRecords({ slices }, "csv")) as AsyncIterable<string>)
      exported += piece;
    expect(`\uFEFF${toCsv(records)}`).toBe(exported);
  });
});

test.each([
  { every: "10m", timeZone: "Asia/Tokyo" },
  { once: minute(5), end: minute(9) },
  { cron: "0 9 * * *", timeZone: "UTC", start: minute(1) },
])("saving the untouched form of %o changes nothing", async (cadence) => {
  const { client } = await startDuly();
  const { definition } = ok(
    await client.saveSchedule({ input: { name: "a", cadence, catchUp: "ASK", payload: false } }),
  );
  const inputs = [scheduleInput(scheduleValues(definition))];
  expect(await client.saveSchedules({ inputs })).toMatchObject({ changed: 0, unchanged: 1 });
});

describe("an editor keeps what it does not show", () => {
  const window = { last: 7, unit: "DAY", includeCurrent: true, timeZone: "UTC", later: 1 };
  const webhook = { url: "https://a.example/", headers: [], secret: "whsec_a", later: [410] };
  const schedule: any = {
    name: "spaced ",
    cadence: { cron: "0 9 * * *", timeZone: "UTC", later: { dates: ["2026-12-25"] } },
    action: { webhook },
    payload: { kept: 1, removed: 2 },
    window,
    later: "x",
  };
  const save = (saved, edits) =>
    JSON.parse(JSON.stringify(scheduleInput({ ...scheduleValues(saved), ...edits })));

  test("at every level of a schedule", () => {
    const edits = {
      "cadence.cron": "5 9 * * *",
      "action.webhook.url": "https://a.example/v2",
      "window.last": "8",
      payload: '{"kept": 1}',
    };
    expect(save(schedule, edits)).toEqual({
      ...schedule,
      cadence: { ...schedule.cadence, cron: "5 9 * * *" },
      action: { webhook: { ...webhook, url: "https://a.example/v2" } },
      window: { ...window, last: 8 },
      payload: { kept: 1 },
    });
  });

  test("whole kinds too, until another kind is chosen", () => {
    const saved = { ...schedule, cadence: { rule: "R", timeZone: "UTC" }, action: { other: {} } };
    expect(save(saved, { "cadence.end": minute(5) })).toEqual({
      ...saved,
      cadence: { ...saved.cadence, end: minute(5) },
    });
    const edits = { cadence: "every", "cadence.every": "1h", action: "task", "action.task": "t" };
    expect(save(saved, edits)).toEqual({
      ...saved,
      cadence: { every: "1h" },
      action: { task: "t" },
    });
    expect(droppedCadenceFields({ ...scheduleValues(saved), ...edits })).toEqual(["rule"]);
    expect(save(saved, { action: "none" }).action).toBeUndefined();
  });

  test("in a filter and its conditions", () => {
    const where = [
      { field: "spaced ", op: "EQ", value: " 1e400", later: true },
      { field: "n", op: "GT", value: 2 ** 60, later: false },
    ];
    const summary = { measures: [{ op: "SUM", field: " n" }], groupBy: ["a"], every: null };
    const saved: any = {
      name: "f",
      collection: "c",
      window,
      where,
      whereAny: where,
      summary,
      later: [{ op: "SUM" }],
    };
    expect(filterInput({ ...filterValues(saved), "where.1.op": "LT" })).toEqual({
      ...saved,
      where: [where[0], { ...where[1], op: "LT" }],
    });
  });
});

test("a condition's value is a number or a question where it could be one, and is shown so that it reads back", () => {
  for (const [op, typed, value] of [
    ["GT", "100,00", 100],
    ["EQ", "1.120,50 €", 1120.5],
    ["LT", "(45.00)", -45],
    ["GT", "1.1250", 1.125],
    ["GT", "007", 7],
    ["EQ", "007", "007"],
    ["EQ", "12345678901234567891", "12345678901234567891"],
    ["EQ", '"100,00"', "100,00"],
    ["GTE", "2026-03-01", "2026-03-01"],
    ["CONTAINS", "100", "100"],
    ["CONTAINS", '" a"', " a"],
    ["IN", '["a", 1]', ["a", 1]],
    ["EQ", "true", true],
  ] as const) {
    expect(readValue("v", op, typed), typed).toEqual(value);
    expect(readValue("v", op, spellValue(op, value)), typed).toEqual(value);
  }
  expect(() => readValue("v", "GT", "1,125")).toThrow("Is 1,125 the number 1.1250 or 1125?");
  expect(() => readValue("v", "GT", "12345678901234567891")).toThrow("cannot be kept exactly");
});

test("typed numbers are kept exactly, or refused", () => {
  for (const a of ["1e400", "[-1E+400]", '{"a": 1e-400}', "12345678901234567891"])
    expect(() => json({ a }, "a")).toThrow("cannot be kept exactly");
  expect(json({ a: '["1e400", 0.0, 0e5, -1.5e3, true, false]' }, "a")).toEqual([
    "1e400",
    0,
    0,
    -1500,
    true,
    false,
  ]);
  expect(["0", "4KiB", "1.5 mib", "12 bytes"].map((a) => byteCount({ a }, "a"))).toEqual([
    0, 4096, 1_572_864, 12,
  ]);
  for (const a of ["4KB", "1.5", "-1", "KiB"]) expect(() => byteCount({ a }, "a")).toThrow("4KiB");
});

test.each([
  ["cadence.timeZone", "timeZone is missing.", "“Label” is missing."],
  ["cadence.timeZone", "cadence.timeZone is missing.", "“Label” is missing."],
  ["to", "`to` is too late.", "“Label” is too late."],
  ["name", 'There is no name "name".', 'There is no name "name".'],
  ["timeZone", "Zone names have a slash.", "Zone names have a slash."],
  ["to", "`to` is before `from`. Swap them.", "“Label” is before “From”. Swap them."],
  ["jitter", "Make expireAfter the longer.", "Make “Expire after” the longer."],
  ["name", 'Rename "expireAfter", from 1.5 on.', 'Rename "expireAfter", from 1.5 on.'],
  ["since", "Use backfillSchedule.", "Use “Backfill”."],
])("a message about %s has the form's labels for the API's names: %s", (field, message, shown) => {
  const labels = { [field]: "Label", from: "From", expireAfter: "Expire after" };
  expect(withLabels({ field, message }, labels)).toBe(shown);
});

test("wall times follow the chosen zone across a clock change", () => {
  expect(fromWallTime("2026-03-29T01:30", "Europe/Berlin")).toBe("2026-03-29T00:30:00.000Z");
  expect(fromWallTime("2026-03-29T03:30", "Europe/Berlin")).toBe("2026-03-29T01:30:00.000Z");
  expect(toWallTime("2026-03-29T01:30:00Z", "Europe/Berlin")).toBe("2026-03-29T03:30:00");
  expect(fromWallTime("", "UTC")).toBeNull();
  expect([12, 59_000, 5_400_000, 86_400_000].map(spanText)).toEqual([
    "12ms",
    "59s",
    "1h 30m",
    "1d",
  ]);
});

describe("the timeline", () => {
  const trigger = (at: number, outcome: string, skipReason = null, actual = null): any => ({
    scheduled: minute(at),
    outcome,
    skipReason,
    event: actual && { actual },
  });

  test("groups neighbours that were skipped for one reason", () => {
    const triggers = [
      trigger(1, "SKIPPED", "OUTSIDE_WINDOW"),
      trigger(2, "SKIPPED", "OUTSIDE_WINDOW"),
      trigger(3, "SKIPPED", "OVER_LIMIT"),
      trigger(4, "REPLAYED"),
      trigger(5, "SKIPPED", "OVER_LIMIT"),
      trigger(6, "UNDECIDED"),
    ];
    expect(missedRuns(triggers).map(({ length }) => length)).toEqual([2, 1, 1, 1]);
  });

  test("reaches a near start, but is not squeezed by a distant now", () => {
    const triggers = [trigger(0, "ON_TIME"), trigger(30, "REPLAYED", null, minute(40))];
    expect(extent(triggers, Date.parse(minute(9000)))).toEqual(
      [minute(-1), minute(41)].map(Date.parse),
    );
  });

  test("has an axis wherever now lies, to the millisecond", () => {
    const start = Date.parse(minute(0));
    const spacing = fc.constantFrom(1000, 1500, 60_000, 86_400_000, 31 * 86_400_000);
    const zone = fc.constantFrom("UTC", "Europe/Berlin", "Asia/Kathmandu");
    const place = fc.double({ min: -30, max: 30, noNaN: true });
    fc.assert(
      fc.property(
        spacing,
        fc.integer({ min: 1, max: 28 }),
        place,
        zone,
        (step, length, at, name) => {
          const triggers = Array.from({ length }, (_, index) => ({
            scheduled: new Date(start + index * step).toISOString(),
          }));
          const [from, to] = extent(triggers as never, start + Math.round(at * step));
          const outside = ticks(from, to, name, 9).filter((tick) => tick.at < from || tick.at > to);
          expect(outside).toEqual([]);
        },
      ),
      { seed: 1 },
    );
  });

  test("puts ticks on round wall times, at any scale", () => {
    const labels = (minutes: number, zone: string) =>
      ticks(Date.parse(minute(0)), Date.parse(minute(minutes)), zone, 3).map(({ label }) => label);
    expect(labels(180, "Asia/Kathmandu")).toEqual(["06:00", "07:00", "08:00"]);
    expect(labels(3 * 1440, "America/New_York")).toEqual(["1 Jan", "2 Jan", "3 Jan"]);
    expect(labels(900 * 1440, "UTC")).toEqual(["Jan 2026", "Jan 2027", "Jan 2028"]);
  });
});
