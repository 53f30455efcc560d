import { expect, test } from "vitest";
import { ok, startDuly } from "../../support/harness.js";
import { type Duly, run, save, saveFilter, snap } from "./support.js";

const DAY = 86_400_000;
const LAST_WEEK = { last: 1, unit: "WEEK", includeCurrent: false, timeZone: "Europe/Berlin" };
const dateOf = (time: number) => new Date(time).toISOString().slice(0, 10);

/** The dates from the first to the last. */
function dates(first: string, last: string) {
  const count = (Date.parse(last) - Date.parse(first)) / DAY + 1;
  return Array.from({ length: count }, (_, index) => dateOf(Date.parse(first) + index * DAY));
}
const isWeekday = (date: string) => new Date(date).getUTCDay() % 6 !== 0;
const openHours = (date: string) => ["09", "12", "16"].map((hour) => `${date}T${hour}:00:00Z`);

let collections = 0;
async function endOf(duly: Duly, times: string[], at: string, filter: object = {}) {
  const collection = `c${collections++}`;
  const records = times.map((time, index) => ({ key: String(index), time, data: { n: index } }));
  await save(duly, records, collection);
  await saveFilter(duly, { collection, window: LAST_WEEK, ...filter });
  return ok(await run(duly, { at })).dataEndsAt;
}

const MONDAY = "2026-03-16T07:00:00Z";

test("an export that stopped in the middle of the week says where its data ends", async () => {
  const duly = await startDuly({ clock: MONDAY });
  const times = dates("2026-02-16", "2026-03-11").flatMap(openHours);
  const dataEndsAt = "2026-03-11T16:00:00.000Z";
  expect(await endOf(duly, times, MONDAY)).toBe(dataEndsAt);
  const warnings = [{ code: "DATA_ENDS_EARLY", message: expect.stringContaining("03-11 17:00") }];
  expect(await run(duly, { at: MONDAY })).toMatchObject({ warnings });
  const { id, definition } = await snap(duly, MONDAY);

  await save(duly, [{ key: "rest", time: "2026-03-15T23:00:00Z" }], definition.collection);
  expect(await run(duly, { at: MONDAY })).toMatchObject({ dataEndsAt: null, warnings: [] });
  expect(await duly.client.snapshot({ id })).toMatchObject({ dataEndsAt, warnings });
  ok(await duly.client.deleteRecords({ collection: definition.collection, keys: ["rest"] }));
  expect(await run(duly, { at: MONDAY })).toMatchObject({ dataEndsAt });
});

test("a plain date stands for its whole day, and conditions play no part", async () => {
  const duly = await startDuly({ clock: MONDAY });
  const where = [{ field: "n", op: "LT", value: 10 }];
  expect(await endOf(duly, dates("2026-03-02", "2026-03-15"), MONDAY, { where })).toBeNull();
  expect(await endOf(duly, dates("2026-03-02", "2026-03-14"), MONDAY)).toBe(
    "2026-03-13T23:00:00.000Z",
  );
  const manyADay = dates("2026-03-02", "2026-03-14").flatMap((date) => Array(150).fill(date));
  expect(await endOf(duly, manyADay, MONDAY)).toBe("2026-03-13T23:00:00.000Z");
});

test("a shop that closes at weekends is never told, also when the clocks change", async () => {
  const duly = await startDuly({ clock: "2026-12-01T00:00:00Z" });
  for (const monday of ["2026-03-16", "2026-03-30", "2026-04-06", "2026-10-26", "2026-11-02"]) {
    const days = dates(dateOf(Date.parse(monday) - 28 * DAY), monday).slice(0, -1);
    for (const times of [days.filter(isWeekday), days.filter(isWeekday).flatMap(openHours)])
      expect(await endOf(duly, times, `${monday}T07:00:00Z`), monday).toBeNull();
  }
});

test("a collection with a few records a month is told only after an unusual pause", async () => {
  const duly = await startDuly({ clock: "2026-12-01T00:00:00Z" });
  const all = dates("2025-06-01", "2026-06-30").filter((date) => /-(03|09|20)$/.test(date));
  for (const monday of dates("2026-01-05", "2026-04-27").filter((_, day) => day % 7 === 0)) {
    const soFar = all.filter((date) => date < monday);
    expect(await endOf(duly, soFar, `${monday}T07:00:00Z`), monday).toBeNull();
  }
  expect(await endOf(duly, all, "2026-07-13T07:00:00Z")).toBe("2026-06-19T22:00:00.000Z");
  expect(await endOf(duly, all.slice(0, 2), "2026-07-13T07:00:00Z")).toBeNull();
});

test("a wrong year does not hide the end of the data, and a booking is no wrong year", async () => {
  const duly = await startDuly({ clock: MONDAY });
  const halfWeek = dates("2026-02-16", "2026-03-11").flatMap(openHours);
  for (const strays of [["2062-03-10"], ["2027-03-09T12:00:00Z"], openHours("2062-03-10")])
    expect(await endOf(duly, [...halfWeek, ...strays], MONDAY)).toBe("2026-03-11T16:00:00.000Z");
  for (const bookings of [["2026-03-20"], ["2026-12-24T18:00:00Z", "2028-06-01"]])
    expect(await endOf(duly, [...halfWeek, ...bookings], MONDAY)).toBeNull();
  const wholeWeek = dates("2026-02-16", "2026-03-15");
  expect(await endOf(duly, [...wholeWeek, "2028-06-01"], MONDAY)).toBeNull();
});

test("a window that has not ended counts up to now", async () => {
  const now = "2026-03-11T17:00:00Z";
  const duly = await startDuly({ clock: now });
  const thisWeek = { window: { ...LAST_WEEK, includeCurrent: true } };
  const until = (last: string) => dates("2026-03-01", last).flatMap(openHours);
  expect(await endOf(duly, until("2026-03-11"), now, thisWeek)).toBeNull();
  expect(await endOf(duly, until("2026-03-10"), now, thisWeek)).toBe("2026-03-10T16:00:00.000Z");
});
