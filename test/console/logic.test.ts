import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decodeFile, toCsv } from "../../src/console/filters/files.js";
import { fromWallTime, spanText, toWallTime } from "../../src/console/lib/time.js";
import { scheduleInput, scheduleValues } from "../../src/console/schedules/schedule-values.js";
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

  test("an upload's encoding is read where it is certain, and asked for where it is not", () => {
    expect(decodeFile(Buffer.from("\uFEFFBüro"), false)).toBe("Büro");
    expect(decodeFile(Buffer.from("\uFEFFBüro", "utf16le"), false)).toBe("Büro");
    expect(() => decodeFile(Buffer.from("Büro", "latin1"), false)).toThrow("it reads “Büro”");
    expect(decodeFile(Buffer.from("Büro", "latin1"), true)).toBe("Büro");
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
