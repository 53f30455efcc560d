import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { TimeReader } from "../../../src/records/import/time-reader.js";
import { isHeld } from "../../../src/base/held.js";
import { isInstant } from "../../../src/time/instant.js";
import { lines, read, timesOf } from "./reading.js";

const column = (...values) => `id,date\n${lines(values.length, (id) => `${id},"${values[id]}"`)}`;
const NEW_YORK = { timeZone: "America/New_York" };

describe("one value", () => {
  it.each([
    "2026-03-14",
    "2026/3/14",
    "2026.03.14",
    "20260314",
    "14/03/2026",
    "3/14/2026",
    "14.3.2026",
    "14 Mar 2026",
    "14-MAR-2026",
    "14MAR2026",
    "March 14th, 2026",
    "Sat, Mar. 14 2026",
    "2026-Mar-14",
    "14. März 2026",
    "14 de marzo de 2026",
    "2026年3月14日",
  ])("%s is a plain date", async (text) => {
    expect(await timesOf(column(text))).toEqual(["2026-03-14"]);
  });

  it.each(
    [
      ["2026-03-14T17:30:00Z"],
      ["2026-03-14 17:30:00.000999+00"],
      ["2026-03-14T23:00+05:30"],
      ["2026-03-14 18:30:00 +0100"],
      ["2026-03-14T18:30:00+01:00[Europe/Paris]"],
      ["20260314T173000Z"],
      ["Sat, 14 Mar 2026 17:30:00 GMT"],
      ["Sat Mar 14 17:30:00 UTC 2026"],
      ["14/Mar/2026:17:30:00 +0000"],
      ["Sat Mar 14 2026 13:30:00 GMT-0400 (Eastern Daylight Time)"],
      ["1773509400"],
      ["1773509400.0"],
      ["1773509400000"],
      ["2026-03-14 13:30", NEW_YORK],
      ["3/14/26 1:30\u202FPM", { ...NEW_YORK, firstYear: 2000 }],
      ["March 14, 2026 at 1:30 p.m. EDT", NEW_YORK],
      ["20260314133000", NEW_YORK],
      ["2026-03-14 18:30 CET", { timeZone: "Europe/Berlin" }],
      ["46095.5625", { ...NEW_YORK, timeUnit: "EXCEL_DAYS" }],
      ["46095,72917", { timeZone: "UTC", timeUnit: "EXCEL_DAYS" }],
    ].map(([text, options = {}]) => [text, options]),
  )("%s is an instant", async (text, options) => {
    expect(await timesOf(column(text), options)).toEqual(["2026-03-14T17:30:00.000Z"]);
  });

  it.each([
    ["46095", { timeUnit: "EXCEL_DAYS" }, "2026-03-14"],
    ["-1.5", { timeUnit: "SECONDS" }, "1969-12-31T23:59:58.500Z"],
    ["1773509400", { timeUnit: "MILLISECONDS" }, "1970-01-21T12:38:29.400Z"],
    ["3/14/49", { firstYear: 1950 }, "2049-03-14"],
    ["14-Mar-50", { firstYear: 1950 }, "1950-03-14"],
    ["04/03/2026", { dateOrder: "DMY" }, "2026-03-04"],
    ["04/04/2026", {}, "2026-04-04"],
    ["26/05/03", { dateOrder: "YMD", firstYear: 1950 }, "2026-05-03"],
    ["26.05.03", { dateOrder: "DMY", firstYear: 1950 }, "2003-05-26"],
    ["99-05-03", { firstYear: 1950 }, "1999-05-03"],
    ["14/03/99", { firstYear: 1950 }, "1999-03-14"],
    ["2569-03-14", { firstYear: 2500 }, "2569-03-14"],
    ["2026-03-14 12:05 AM UTC", {}, "2026-03-14T00:05:00.000Z"],
    ["2026-03-14T24:00Z", {}, "2026-03-15T00:00:00.000Z"],
    ["2026-11-01 01:30 EDT", NEW_YORK, "2026-11-01T05:30:00.000Z"],
    ["2026-11-01 01:30 EST", NEW_YORK, "2026-11-01T06:30:00.000Z"],
  ])("%s with %j is %s", async (text, options, time) => {
    expect(await timesOf(column(text), options)).toEqual([time]);
  });

  it.each([
    ["03/04/2026", {}, "AMBIGUOUS", "options.dateOrder"],
    ["26-03-14", { firstYear: 2000 }, "AMBIGUOUS", "options.dateOrder"],
    ["26/05/03", { firstYear: 1950 }, "AMBIGUOUS", "options.dateOrder"],
    ["26.05.03", { firstYear: 1950 }, "AMBIGUOUS", "options.dateOrder"],
    ["03/04/2026", { dateOrder: "YMD" }, "INVALID", "options.dateOrder"],
    ["14/03/2569", {}, "AMBIGUOUS", "text"],
    ["2569-03-14T10:00:00Z", { firstYear: 1950 }, "AMBIGUOUS", "text"],
    ["1404/12/23", {}, "AMBIGUOUS", "text"],
    ["14/03/2026", { dateOrder: "MDY" }, "INVALID", "options.dateOrder"],
    ["3/14/26", {}, "AMBIGUOUS", "options.firstYear"],
    ["2026-03-14 00:00:00", {}, "AMBIGUOUS", "options.timeZone"],
    ["2026-03-14 09:00 CST", {}, "AMBIGUOUS", "options.timeZone"],
    ["2026-07-14 09:00 PDT", NEW_YORK, "INVALID", "options.timeZone"],
    ["46095", {}, "AMBIGUOUS", "options.timeUnit"],
    ["14032026", {}, "AMBIGUOUS", "options.timeUnit"],
    ["2026031409", {}, "AMBIGUOUS", "options.timeUnit"],
    ["60", { timeUnit: "EXCEL_DAYS" }, "OUT_OF_RANGE", "options.timeUnit"],
    ["1773509400000", { timeUnit: "SECONDS" }, "OUT_OF_RANGE", "options.timeUnit"],
    ["1.77351E+09", {}, "INVALID", "text"],
    ["2026-02-29", {}, "INVALID", "text"],
    ["31/04/2026", {}, "INVALID", "text"],
    ["13/13/2026", {}, "INVALID", "text"],
    ["0000-00-00", {}, "INVALID", "text"],
    ["March 2026", {}, "INVALID", "options.timeField"],
    ["2026-03-14 25:00Z", {}, "INVALID", "options.timeField"],
    ["2026-03-14 13:00 PM", NEW_YORK, "INVALID", "options.timeField"],
    ["2026-03-14 09:00 or so", NEW_YORK, "INVALID", "options.timeField"],
  ])("%s with %j is held", async (text, options, reason, field) => {
    const message = expect.stringContaining(`Line 2: "${text}"`);
    expect(await read(column(text), options)).toMatchObject({ reason, field, message });
  });
});

describe("a column", () => {
  const open = Array(30_000).fill("03/04/2026");

  it.each([
    ["13/04/2026", "2026-04-03"],
    ["04/13/2026", "2026-03-04"],
  ])("is settled by %s in its last row", async (last, first) => {
    const times = await timesOf(Buffer.from(column(...open, last)));
    expect([times.length, times[0], times.at(-1)]).toEqual([30_001, first, "2026-04-13"]);
  });

  it("is held when its last row contradicts its first", async () => {
    const { message } = await read(column("13/04/2026", ...open, "04/13/2026"));
    expect(message).toMatch(/Line 30003: "04\/13\/2026".*"13\/04\/2026" on line 2/);
  });

  it("is settled by two rows that each rule out one order", async () => {
    const times = await timesOf(column("14/03/26", "5/03/26"), { firstYear: 2000 });
    expect(times).toEqual(["2026-03-14", "2026-03-05"]);
  });

  it("is not settled by ISO dates among the others", async () => {
    expect(await read(column("2026-04-13", "03/04/2026"))).toMatchObject({
      choices: ["DMY", "MDY"],
    });
  });

  it("reads wall times at a clock change as windows do, and says so", async () => {
    const file = column(
      "2026-03-08 01:59",
      "2026-03-08 02:30",
      "2026-11-01 01:30",
      "2026-11-01 02:00",
    );
    let notes;
    const records = await read(
      file,
      NEW_YORK,
      (progress) => (notes = progress.warnings.map(({ message }) => message)),
    );
    expect(records.map(({ time }) => time.slice(11, 16))).toEqual([
      "06:59",
      "07:30",
      "05:30",
      "07:00",
    ]);
    expect(notes).toEqual([expect.stringContaining("2, the first on line 3")]);
  });
});

describe("on any text", () => {
  const options = fc.record(
    {
      timeZone: fc.constantFrom("UTC", "America/New_York", "Pacific/Apia"),
      dateOrder: fc.constantFrom("DMY", "MDY", "YMD"),
      firstYear: fc.integer({ min: 100, max: 9900 }),
      timeUnit: fc.constantFrom("SECONDS", "MILLISECONDS", "EXCEL_DAYS"),
    },
    { requiredKeys: [] },
  );

  it("the date reader gives an instant or a Held, and never throws", () => {
    const shaped = fc.stringMatching(
      /^(\d{1,4}[-/.](\d\d?|Mar)[-/.]\d{1,4}|(0000|0001|9999)-(01-01|12-31))([T ][012]\d:\d\d( ?(Z|PM|EST|[-+]\d\d))?)?$/,
    );
    const text = fc.oneof(
      shaped,
      fc.string({ unit: "binary" }),
      fc.stringMatching(/^-?\d{1,30}(\.\d+)?$/),
    );
    fc.assert(
      fc.property(text, options, (written, given) => {
        const result = new TimeReader(given).read(written, 1);
        expect(isHeld(result) || isInstant(result.time)).toBe(true);
      }),
      { seed: 8601, numRuns: 5000 },
    );
  });

  it("the file reader gives records or a Held, and never throws", async () => {
    const parts = [
      "id",
      "date",
      "2026-03-04",
      "1",
      '"id":',
      '"date":"2026-03-04"',
      "//",
      "é",
      "\0",
    ];
    const file = fc.string({
      unit: fc.constantFrom(...parts, ...',;"\n\r {}[]:\\'.split("")),
      maxLength: 30,
    });
    await fc.assert(
      fc.asyncProperty(file, options, async (text, given) => {
        const result = await read(Buffer.from(text), given);
        expect(isHeld(result) || Array.isArray(result)).toBe(true);
      }),
      { seed: 8259, numRuns: 1500 },
    );
  });
});

it("reads the usual ISO form as it reads the same instant spelled another way", () => {
  const two = (max) => fc.integer({ min: 0, max }).map((value) => String(value).padStart(2, "0"));
  const offset = fc.tuple(fc.constantFrom("+", "-"), two(15), two(60));
  const parts = fc.tuple(
    fc.integer({ min: 1000, max: 3100 }),
    ...[13, 32, 25, 60, 60].map(two),
    fc.constantFrom("", ".000", ".057", ".999"),
    fc.oneof(
      fc.constant("Z"),
      offset.map(([sign, hours, minutes]) => `${sign}${hours}:${minutes}`),
    ),
  );
  const outcome = (text) => {
    const result = new TimeReader({}).read(text, 1);
    return isHeld(result) ? result.reason : result;
  };
  fc.assert(
    fc.property(parts, ([year, month, day, hour, minute, second, fraction, zone]: unknown[]) => {
      const clock = [[hour, minute, second].join(":"), fraction, zone].join("");
      const date = [year, month, day];
      expect(outcome(`${date.join("-")}T${clock}`)).toEqual(outcome(`${date.join("/")}T${clock}`));
    }),
    { seed: 3339, numRuns: 5000 },
  );
});
