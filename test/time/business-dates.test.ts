import { describe, expect, test } from "vitest";
import { isHeld } from "../../src/base/held.js";
import { cadenceOf, defineCadence } from "../../src/time/cadences/cadence.js";
import { previewCadence } from "../../src/time/cadences/preview.js";
import { formatInstant } from "../../src/time/instant.js";

const at = Date.parse;
const from31st = { start: at("2027-01-31T09:00:00Z"), timeZone: "UTC" };
const monthly = { repeat: { every: 1, unit: "MONTH" }, ...from31st };
const rule = (rrule: string) => ({ rrule, ...from31st });
const weekends = { weekdays: ["SATURDAY", "SUNDAY"], move: "NEXT" };

function preview(input: any, count = 4, after = 0) {
  const result = previewCadence(input, after, count);
  if (isHeld(result)) throw new Error(result.message);
  return { ...result, times: result.times.map((time) => formatInstant(time).slice(5, 16)) };
}

describe("rrule", () => {
  test.each([
    ["FREQ=MONTHLY", "01-31 03-31 05-31 07-31"],
    ["RSCALE=GREGORIAN;FREQ=MONTHLY;SKIP=BACKWARD", "01-31 02-28 03-31 04-30"],
    ["RSCALE=GREGORIAN;FREQ=MONTHLY;SKIP=FORWARD", "01-31 03-01 03-31 05-01"],
    ["FREQ=MONTHLY;INTERVAL=3;SKIP=FORWARD", "01-31 05-01 07-31 10-31"],
    ["FREQ=MONTHLY;BYMONTHDAY=1,30;SKIP=FORWARD", "02-01 03-01 03-30 04-01"],
    ["FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=29;SKIP=BACKWARD", "02-28 02-29 02-28 02-28"],
    ["FREQ=YEARLY;BYWEEKNO=1;BYDAY=MO", "01-03 01-01 12-31 12-30"],
    ["FREQ=YEARLY;BYWEEKNO=-1;BYDAY=SA", "01-01 12-30 12-29 12-28"],
    ["FREQ=YEARLY;BYWEEKNO=20", "05-23 05-21 05-20 05-19"],
    ["FREQ=YEARLY;BYYEARDAY=60,-1", "03-01 12-31 02-29 12-31"],
    ["FREQ=DAILY;UNTIL=20270202", "01-31 02-01 02-02"],
    ["FREQ=DAILY;UNTIL=20270202T085959Z", "01-31 02-01"],
    ["FREQ=WEEKLY;BYDAY=MO;COUNT=2", "02-01 02-08"],
  ])("%s", (rrule, days) => {
    expect(preview(rule(rrule)).times.join(" ").replaceAll("T09:00", "")).toBe(days);
  });

  test.each([
    ["", "not a part"],
    ["BYDAY=MO", "no FREQ"],
    ["FREQ=DAILY;BYEASTER=1", "not a part"],
    ["FREQ=DAILY;FREQ=WEEKLY", "twice"],
    ["FREQ=DAILY;INTERVAL=0", "from 1"],
    ["FREQ=DAILY;COUNT=100001", "limit of 100,000"],
    ["FREQ=DAILY;COUNT=2;UNTIL=20300101", "both"],
    ["FREQ=DAILY;UNTIL=20200101", "never fires"],
    ["FREQ=WEEKLY;BYDAY=1MO", "numbered BYDAY"],
    ["FREQ=MONTHLY;BYMONTHDAY=0", "not 0"],
    ["RSCALE=HEBREW;FREQ=YEARLY", "Gregorian"],
    ["DTSTART:20270101T000000Z\nRRULE:FREQ=DAILY", "as start"],
    ["FREQ=SECONDLY;BYMONTH=2;BYMONTHDAY=30", "never fires"],
    ["FREQ=SECONDLY;INTERVAL=2;BYSECOND=1", "never fires"],
    ["FREQ=SECONDLY;BYHOUR=3;BYSETPOS=2", "never fires"],
    ["FREQ=DAILY;INTERVAL=7;BYDAY=MO", "never fires"],
    ["FREQ=SECONDLY;INTERVAL=86399", "too costly"],
  ])("holds %j", (rrule, words) => {
    expect(defineCadence(rule(rrule))).toMatchObject({
      field: "rrule",
      message: expect.stringContaining(words),
    });
  });

  test("a day that short months lack warns, unless SKIP moves it", () => {
    expect(preview(rule("FREQ=MONTHLY")).warnings).toMatchObject([
      { code: "SHORT_MONTHS", field: "cadence.rrule" },
    ]);
    expect(preview(rule("FREQ=MONTHLY;SKIP=BACKWARD")).warnings).toEqual([]);
  });
});

test.each([
  monthly,
  rule("FREQ=MONTHLY"),
  { ...monthly, closed: { ...weekends, weekdays: ["MONDAY"] } },
])("%j keeps its first trigger when start is in the second pass of a repeated hour", (input) => {
  const start = at("2027-10-31T01:30:00.123Z");
  const cadence = cadenceOf(
    defineCadence({ ...input, start, timeZone: "Europe/Berlin" } as any) as any,
  );
  expect([cadence.next(0), cadence.next(start - 1), cadence.previous(start + 1)]).toEqual([
    start,
    start,
    start,
  ]);
  expect([cadence.count(0, start - 1), cadence.count(0, start), cadence.previous(start)]).toEqual([
    0,
    1,
    null,
  ]);
});

test.each([
  [{ ...monthly, repeat: { every: 1001, unit: "DAY" } }, "OUT_OF_RANGE", "repeat.every"],
  [{ ...monthly, count: 0 }, "OUT_OF_RANGE", "count"],
  [{ every: "1h", count: 3 }, "MISSING", "start"],
  [{ every: "1d", timeZone: "UTC", closed: weekends }, "INVALID", "closed"],
  [{ ...monthly, closed: { move: "SKIP" } }, "MISSING", "closed.weekdays"],
  [
    { ...monthly, closed: { ...weekends, dates: ["2027-12-25"] } },
    "MISSING",
    "closed.knownThrough",
  ],
  [
    { ...monthly, closed: { ...weekends, dates: ["25.12.2027"], knownThrough: "2027-12-31" } },
    "INVALID",
    "closed.dates.0",
  ],
  [
    { ...monthly, closed: { ...weekends, dates: ["2028-01-01"], knownThrough: "2027-12-31" } },
    "INVALID",
    "closed.knownThrough",
  ],
  [
    { ...monthly, closed: { ...weekends, dates: Array(1001).fill("2027-12-25") } },
    "OUT_OF_RANGE",
    "closed.dates",
  ],
  [
    {
      ...monthly,
      closed: {
        move: "NEXT",
        weekdays: "MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY SUNDAY".split(" "),
      },
    },
    "INVALID",
    "closed.weekdays",
  ],
  [
    { cron: "0 9 * * SAT", timeZone: "UTC", closed: { ...weekends, move: "SKIP" } },
    "INVALID",
    "closed",
  ],
])("mistake %# is held as %s", (input, reason, field) => {
  expect(defineCadence(input as any)).toMatchObject({ reason, field });
});

test.each([
  [
    { ...monthly, closed: weekends, count: 12 },
    "Every month on day 31, or the last day of a shorter month, at 09:00 (UTC), moved from Saturday and Sunday to the next open day, from 2027-01-31T09:00:00Z, 12 times",
  ],
  [
    { ...monthly, repeat: { every: 2, unit: "WEEK" }, timeZone: "Asia/Tokyo" },
    "Every 2 weeks on Sunday at 18:00 (Asia/Tokyo), from 2027-01-31 18:00 (Asia/Tokyo)",
  ],
  [
    rule("FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1"),
    "Every month, on Monday through Friday, at 09:00, only the last of these in the month (UTC), from 2027-01-31T09:00:00Z",
  ],
  [
    rule("FREQ=YEARLY;BYMONTH=11;BYDAY=4TH;COUNT=3"),
    "Every year, in November, on the fourth Thursday of the month, at 09:00, 3 times in all (UTC), from 2027-01-31T09:00:00Z",
  ],
])("cadence %# in words", (input, words) => {
  expect(preview(input).inWords).toBe(words);
});

test("a preview warns near the end of the closed dates, or when it looks past it", () => {
  const closed = { ...weekends, dates: ["2027-03-31"], knownThrough: "2027-06-30" };
  const codes = (input: object, count: number, after = 0) =>
    preview({ ...monthly, closed, ...input }, count, after).warnings.map(({ code }) => code);
  expect(codes({}, 6)).toEqual([]);
  expect(codes({}, 7)).toEqual(["CLOSED_DATES_END"]);
  expect(codes({}, 1, at("2027-05-01T00:00:00Z"))).toEqual(["CLOSED_DATES_END"]);
  expect(codes({ count: 6 }, 7, at("2027-05-01T00:00:00Z"))).toEqual([]);
});

// 2028 has 366 days, of which 260 are from Monday to Friday.
test.each([
  [{ rrule: "FREQ=SECONDLY", start: 0 }, 366 * 86_400],
  [{ rrule: "FREQ=MINUTELY;INTERVAL=61", start: at("2028-01-01T00:00:00Z") }, 8640],
  [{ cronLines: ["*/2 * * * * *", "*/3 * * * * *"] }, 366 * 1440 * 40],
  [{ cron: "* * * * * *", closed: weekends }, 260 * 86_400],
])("counts a year of %j without stepping", (input, count) => {
  const cadence = cadenceOf(defineCadence({ ...input, timeZone: "UTC" } as any) as any);
  expect(cadence.count(at("2028-01-01T00:00:00Z") - 1, at("2029-01-01T00:00:00Z") - 1)).toBe(count);
});
