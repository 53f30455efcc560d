import { expect, test } from "vitest";
import { ok, startDuly } from "../../support/harness.js";
import { SECRET } from "../../support/receiver.js";
import { job, save } from "../../support/schedules.js";
import { receiverAnswering, SOON } from "../actions/support.js";

const weekends = { weekdays: ["SATURDAY", "SUNDAY"], move: "NEXT" };
const at9 = (date: string) => `2026-${date}T09:00:00.000Z`;
// 31 January and 28 February 2026 are Saturdays.
const monthly = (closed: object | null, more = {}) => ({
  repeat: { every: 1, unit: "MONTH" },
  start: at9("01-31"),
  timeZone: "UTC",
  closed,
  ...more,
});
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);

test("a moved event keeps its nominal time, for its task, its window and after an edit", async () => {
  const calls = [];
  const duly = await startDuly({ tasks: { bill: (event) => void calls.push(event) } });
  const settings = {
    action: { task: "bill" },
    window: { from: "now/M", to: "now", timeZone: "UTC" },
    anchor: "SCHEDULED",
  };
  await save(duly, { ...settings, cadence: monthly(weekends) });
  await duly.advance(at9("04-01"), true);
  await save(duly, { ...settings, cadence: monthly(null) });

  expect(
    calls.map(({ scheduled, nominal, window }) => [scheduled, nominal, window.from.slice(0, 10)]),
  ).toEqual([
    [at9("02-02"), at9("01-31"), "2026-01-01"],
    [at9("03-02"), at9("02-28"), "2026-02-01"],
    [at9("03-31"), undefined, "2026-03-01"],
  ]);
  const { events } = await duly.graphql("{ events { nodes { nominal } } }");
  expect(events.nodes.map(({ nominal }) => nominal)).toEqual([at9("01-31"), at9("02-28"), null]);
});

test("a backfilled webhook carries the nominal time", async () => {
  const receiver = await receiverAnswering();
  const duly = await startDuly({ clock: at9("02-10") });
  await save(duly, {
    cadence: monthly(weekends),
    action: { webhook: { url: receiver.url, secret: SECRET } },
  });
  ok(await duly.client.backfillSchedule({ name: "job", from: at9("01-01"), to: at9("02-10") }));
  await duly.advance(at9("02-11"));
  expect(receiver.deliveries).toMatchObject([
    { body: { data: { scheduled: at9("02-02"), nominal: at9("01-31") } } },
  ]);
});

test("what the client reads saves again unchanged, and count ends the schedule", async () => {
  const duly = await startDuly();
  const closed = { ...weekends, dates: ["2026-02-02"], knownThrough: "2026-12-31" };
  const { definition } = await save(duly, { cadence: monthly(closed, { count: 2 }) });
  expect(definition.cadence).toMatchObject(monthly(closed, { count: 2 }));
  expect(await duly.client.saveSchedules({ inputs: [definition] })).toMatchObject({ unchanged: 1 });
  await duly.advance(at9("12-01"));
  expect(await duly.client.schedule({ name: "job" })).toMatchObject({
    state: "ENDED",
    tally: { onTime: 2 },
    warnings: [],
  });
});

test("a first trigger that moves into the past is held until since covers it", async () => {
  const duly = await startDuly({ clock: "2026-01-30T12:00:00Z" });
  const cadence = monthly({ ...weekends, move: "PREVIOUS" });
  const held: any = await duly.client.saveSchedule({ input: job({ cadence }) });
  expect(held).toMatchObject({ reason: "MISSING", field: "since" });
  expect(
    await duly.client.saveSchedule({ input: job({ cadence, since: at9("01-30") }) }),
  ).toMatchObject({ field: "since" });
  expect(await save(duly, { cadence, since: held.choices[0] })).toMatchObject({
    tally: { replayed: 1 },
    next: at9("02-27"),
  });
});

test.each([
  [{ ...weekends, move: "PREVIOUS" }, null, /no second one/],
  [weekends, { ...weekends, move: "PREVIOUS" }, /is missed/],
  [weekends, { ...weekends, dates: ["2026-02-02"], knownThrough: "2026-12-31" }, null],
])(
  "an edit of the closed days keeps a period whose trigger it carries across now (%#)",
  async (before, after, words) => {
    const duly = await startDuly();
    await save(duly, { cadence: monthly(before) });
    await duly.advance("2026-01-30T12:00:00Z");
    expect((await save(duly, { cadence: monthly(after) })).warnings).toMatchObject(
      words ? [{ code: "PERIOD_KEPT", message: expect.stringMatching(words) }] : [],
    );
  },
);

test("a line's warning stays on its schedule until dialect settles it", async () => {
  const duly = await startDuly();
  const cadence = { cron: "0 10 1-7 * 1", timeZone: "UTC" };
  expect(await duly.client.saveSchedules({ inputs: [job({ cadence })] })).toMatchObject({
    warnings: [{ code: "CRON_DIALECT", field: "inputs.0.cadence.cron" }],
  });
  expect(codesOf(await duly.client.schedule({ name: "job" }))).toEqual(["CRON_DIALECT"]);
  await save(duly, { cadence: { ...cadence, dialect: "UNIX" } });
  expect(codesOf(await duly.client.schedule({ name: "job" }))).toEqual([]);
});

test("closed dates that run out warn from 60 days before, with one alert for each end", async () => {
  const alerts = await receiverAnswering();
  const duly = await startDuly({ notify: alerts.url, notifySecret: SECRET });
  const through = (knownThrough: string) => ({
    cadence: monthly({ ...weekends, dates: [], knownThrough }),
  });
  const codesAt = async (instant: string) => {
    await duly.advance(instant);
    return codesOf(await duly.client.schedule({ name: "job" }));
  };
  await save(duly, through("2026-06-30"));
  expect(await codesAt("2026-04-30T23:59:59Z")).toEqual([]);
  expect(await codesAt("2026-05-01T00:00:00Z")).toEqual(["CLOSED_DATES_END"]);
  await expect.poll(() => alerts.deliveries, SOON).toHaveLength(1);

  await save(duly, { ...through("2026-06-30"), description: "edited" });
  expect(await codesAt(at9("07-02"))).toEqual(["CLOSED_DATES_END"]);
  expect(codesOf(await save(duly, through("2026-12-31")))).toEqual([]);
  expect(await codesAt(at9("11-02"))).toEqual(["CLOSED_DATES_END"]);
  await expect
    .poll(() => alerts.deliveries, SOON)
    .toMatchObject(
      ["2026-06-30", "2026-12-31"].map((date) => ({
        body: {
          type: "duly.schedule.warning",
          data: {
            schedule: "job",
            code: "CLOSED_DATES_END",
            message: expect.stringContaining(date),
          },
        },
      })),
    );
});

test("a server on the real clock raises that alert by itself", async () => {
  const alerts = await receiverAnswering();
  const duly = await startDuly({ clock: "2020-01-01T00:00:00Z" });
  const closed = { ...weekends, dates: [], knownThrough: "2020-12-31" };
  const cadence = { cron: "0 9 1 * *", timeZone: "UTC", closed };
  await save(duly, { cadence, catchUp: "FUTURE_ONLY" });
  await duly.restart({ clock: undefined, notify: alerts.url, notifySecret: SECRET });
  await expect
    .poll(() => alerts.deliveries.map(({ body }) => String(body.type)).sort(), SOON)
    .toEqual(["duly.schedule.missed", "duly.schedule.warning"]);
});

test("a year of seconds on open days is skipped without stepping", async () => {
  const duly = await startDuly();
  const cadence = { cron: "* * * * * *", timeZone: "UTC", closed: { ...weekends, move: "SKIP" } };
  await save(duly, { cadence, catchUp: "FUTURE_ONLY", grace: "0s" });
  // 2026 has 261 days from Monday to Friday, and 1 January 2027 is a Friday.
  await duly.advance("2027-01-02T12:00:00Z", true);
  expect((await duly.client.schedule({ name: "job" })).tally).toMatchObject({
    onTime: 0,
    skipped: 262 * 86_400 - 1,
  });
});
