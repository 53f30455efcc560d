import { describe, expect, test } from "vitest";
import { isHeld } from "../../src/base/held.js";
import {
  type CadenceInput,
  cadenceOf,
  defineCadence,
  sameCadence,
} from "../../src/time/cadences/cadence.js";
import { previewCadence } from "../../src/time/cadences/preview.js";

const NEW_YEAR = Date.parse("2027-01-01T00:00:00Z");
const line = (cron: string, dialect?: any) => ({ cron, dialect, timeZone: "UTC" });

function unheld<T>(result: T) {
  if (isHeld(result)) throw new Error(result.message);
  return result as Exclude<T, { held: true }>;
}
const defined = (input: CadenceInput) => unheld(defineCadence(input));
const preview = (input: CadenceInput) => unheld(previewCadence(input, NEW_YEAR, 5));

test.each([
  ["QUARTZ", "0 15 10 ? * 6L", "15 10 * * FRIL"],
  ["QUARTZ", "0 15 10 ? * 6#3", "15 10 * * 5#3"],
  ["QUARTZ", "0 0 9 ? * L", "0 9 * * SAT"],
  ["QUARTZ", "0 0 9 ? * 6-2", "0 9 * * FRI,SAT,SUN,MON"],
  ["QUARTZ", "0 0 9 ? * SAT-SUN *", "0 9 * * 0,6"],
  ["QUARTZ", "0 /5 9 ? * 2/2", "*/5 9 * * 1,3,5"],
  ["EVENTBRIDGE", "cron(0/15 9 ? * 1 *)", "0,15,30,45 9 * * 0"],
  ["EVENTBRIDGE", "@daily", "0 0 * * *"],
  ["NODE_CRON", "30 0 10 1-7 * Monday", "30 0 10 * * 1#1"],
  ["NODE_CRON", "0 22-2 * * *", "0 0,1,2,22,23 * * *"],
  ["NODE_CRON", "0 9 * * 6-2/2", "0 9 * * SAT,MON"],
  ["QUARTZ", "0 0 0/1 * * ?", "0 * * * *"],
  ["TEMPORAL", "0 9 * * 1/2 # a comment", "0 9 * * 1,3,5,0"],
  ["TEMPORAL", "30 0 9 8-14 * 7 *", "30 0 9 * * 0#2"],
  ["UNIX", "0 22-2/2 * November-february *", "0 0,2,22 * 1,2,11,12 *"],
  ["UNIX", "TZ=utc 0 9 */100,1-7 * MON", "0 9 * * 1#1"],
])("%s reads %j as %j", (dialect, cron, plain) => {
  expect(sameCadence(defined(line(cron, dialect)), defined(line(plain)))).toBe(true);
});

test("a stored Quartz line with a step after a name goes on firing as it did", () => {
  const numbered = defined(line("0 0 9 1 1/3 ?", "QUARTZ"));
  expect(sameCadence({ ...numbered, cron: "0 0 9 1 JAN/3 ?" }, numbered)).toBe(true);
});

test("the manual's spelling of pg-boss's 0 0 */2 * 1 fires on odd days and on Mondays", () => {
  const { times } = preview(line("0 0 1-31/2 * 1", "UNIX"));
  expect(times.map((time) => new Date(time).getUTCDate())).toEqual([3, 4, 5, 7, 9]);
});

test("a year field bounds the line", () => {
  const cadence = cadenceOf(defined(line("0 0 29 2 ? 2027-2033", "EVENTBRIDGE")));
  const times = ["2028-02-29", "2032-02-29"].map(Date.parse);
  expect([cadence.next(-Infinity), cadence.previous(Infinity)]).toEqual(times);
  expect(cadence.count(-Infinity, Infinity)).toBe(2);
});

test("a prefix gives the zone", () => {
  expect(defined({ cron: "CRON_TZ=Asia/Tokyo @daily" }).timeZone).toBe("Asia/Tokyo");
  expect(defined({ cronLines: ["@weekly", "TZ=Asia/Tokyo @monthly"] }).timeZone).toBe("Asia/Tokyo");
});

test.each([
  [line("0 12 * * ? *"), "dialect", "EVENTBRIDGE", ["EVENTBRIDGE"]],
  [line("cron(0 12 * * ? *)"), "dialect", "EVENTBRIDGE", ["EVENTBRIDGE"]],
  [line("0 0 12 ? * MON 2030"), "dialect", "QUARTZ", ["QUARTZ"]],
  [line("0 12 1 1 * 2030"), "dialect", "TEMPORAL", ["TEMPORAL"]],
  [line("0 0 12 * * MON", "QUARTZ"), "cron", "? in exactly one", []],
  [line("0 0 12 ? * 0", "QUARTZ"), "cron", "1-7 or SUN-SAT", []],
  [line("0 0 29 2 ? 2027", "EVENTBRIDGE"), "cron", "never fire", []],
  [line("0 0 1 1 ? 2030-2028", "EVENTBRIDGE"), "cron", "as its year", []],
  [line("CRON_TZ=Asia/Tokyo @daily"), "timeZone", "Keep only one", ["Asia/Tokyo"]],
  [line("45 6 * * 1-5 Europe/Lisbon"), "cron", 'zone "Europe/Lisbon". Take it off', []],
  [line("0 45 6 * * ? UTC", "QUARTZ"), "cron", "give the zone in timeZone", []],
  [line("@daily EST"), "cron", "give the zone in timeZone", []],
  [line("0 45 6 * * MOM"), "cron", "as its day of the week", []],
  [line("0 0 9 1 JAN/3 ?", "QUARTZ"), "cron", "reads JAN/3 as JAN.", []],
  [line("0 0 9 ? * SUN,MON-FRI/2", "QUARTZ"), "cron", "reads MON-FRI/2 as MON-FRI.", []],
  [line("@every 5m"), "cron", 'every: "5m"', []],
  [line("rate(2 hours)", "EVENTBRIDGE"), "cron", 'every: "2 hours"', []],
  [{ every: "1 month" }, "every", "Use repeat", []],
  [{ every: "1h", dialect: "QUARTZ" }, "dialect", "Leave it out", []],
  [
    { cron: "@daily", timeZone: "W. Europe Standard Time" },
    "timeZone",
    "Windows",
    ["Europe/Berlin"],
  ],
  [{ cronLines: ["@daily", "60 * * * *"], timeZone: "UTC" }, "cronLines.1", "its minute", []],
  [{ cronLines: [], timeZone: "UTC" }, "cronLines", "empty", []],
  [{ cronLines: Array(21).fill("@daily"), timeZone: "UTC" }, "cronLines", "limit of 20", []],
  [
    { cronLines: Array.from({ length: 20 }, (_, n) => `* * * */${n + 1} * *`), timeZone: "UTC" },
    "cronLines",
    "too costly",
    [],
  ],
])("%j is held, and says what to do", (input, field, words, choices) => {
  expect(defineCadence(input as CadenceInput)).toMatchObject({
    field,
    choices,
    message: expect.stringContaining(words),
  });
});

describe("warnings", () => {
  test.each([
    [line("0 10 1-7 * 1"), "CRON_DIALECT", ["UNIX", "NODE_CRON", "TEMPORAL"]],
    [line("0 0 9 ? * 6#3"), "CRON_DIALECT", ["UNIX", "QUARTZ"]],
    [line("0 9 * * 1-5 *"), "CRON_DIALECT", ["UNIX", "TEMPORAL"]],
    [line("0 9 15,30 * *"), "SHORT_MONTHS", []],
    [line("0 0 9 31W * ?", "QUARTZ"), "SHORT_MONTHS", []],
  ])("%j warns %s", (input, code, choices) => {
    expect(preview(input).warnings).toMatchObject([{ code, field: "cadence.cron", choices }]);
  });

  test.each([
    line("0 10 1-7 * 1", "UNIX"),
    line("0 22-2 * * *", "NODE_CRON"),
    line("0 0 9 ? * FRI#3"),
    line("0 0 9 * * 1-5"),
    line("0 */5 * * * *"),
    line("0 0 */2 * FRI"),
    line("0 9 31 1,3 *"),
    line("0 9 25-31 * *"),
  ])("%j has none", (input) => {
    expect(preview(input).warnings).toEqual([]);
  });

  test("each of several lines has its own", () => {
    const { warnings } = preview({ cronLines: ["@daily", "0 9 31 * *"], timeZone: "UTC" });
    expect(warnings).toMatchObject([{ code: "SHORT_MONTHS", field: "cadence.cronLines.1" }]);
  });
});

test.each([
  [line("*/45 * * * *"), "At 0 and 45 minutes past the hour"],
  [line("0 */7 * * *"), "At 00:00, 07:00, 14:00 and 21:00"],
  [line("*/15 9-17 * * 1-5"), "Every 15 minutes, between 09:00 and 17:59, Monday through Friday"],
  [line("*/5 9,17 * * *"), "Every 5 minutes, in the hours from 09:00 and 17:00"],
  [line("* 0 * * * *", "UNIX"), "Every second, during the first minute of each hour"],
  [
    line("0 0 */15 */5 *"),
    "At 00:00, on days 1, 16, and 31 of the month, only in January, June, and November",
  ],
  [line("0 8 1-31 * 1"), "At 08:00"],
  [line("0 10 1-7 * 1", "NODE_CRON"), "At 10:00, on days 1 through 7 of the month, only on Monday"],
  [line("0 0 9 ? * 2-6 2030", "QUARTZ"), "At 09:00, Monday through Friday, only in 2030"],
  [
    line("0 9 15W,LW * *"),
    "At 09:00, on the weekday nearest day 15 and the last weekday of the month",
  ],
  [line("0 9 * * 1#2"), "At 09:00, on the second Monday of the month"],
  [
    { cronLines: ["0 9 * * MON", "30 13 L * *"], timeZone: "UTC" },
    "At 09:00, only on Monday; and at 13:30, on the last day of the month",
  ],
])("%j in words", (input, words) => {
  expect(preview(input).inWords).toBe(`${words} (UTC)`);
});

test("a cadence that uses nothing later is stored as release 0.1.0 stores it", () => {
  const unused = {
    cronLines: null,
    repeat: null,
    rrule: null,
    dialect: null,
    count: null,
    closed: null,
  };
  const stored = defined({ ...unused, timeZone: "UTC", cron: "0 9 L,15 jan 5L,FRI-SUN" });
  expect(JSON.stringify(stored)).toBe(
    '{"every":null,"cron":"0 9 L,15 jan 5L,FRI-SUN","once":null,"timeZone":"UTC","start":null,"end":null}',
  );
});
