import { afterEach, expect, test } from "vitest";
import { fileWith } from "../../cli/support.js";
import { ok, startDuly } from "../../support/harness.js";
import { cleanUp, runCommand } from "../../support/process.js";
import { SUM, save, saveFilter } from "./support.js";

const at = (day: number, time = "00:00") =>
  `2026-03-${String(day).padStart(2, "0")}T${time}:00.000Z`;
const sales = (first: number, last: number) =>
  Array.from({ length: last - first + 1 }, (_, index) => at(first + index).slice(0, 10)).map(
    (date) => ({ key: date, time: date, data: { amount: 10 } }),
  );
const WEEKLY: any = {
  name: "weekly",
  cadence: { cron: "0 8 * * MON", timeZone: "UTC" },
  catchUp: "REPLAY",
  action: { task: "report" },
  snapshotFilter: "week",
  anchor: "SCHEDULED",
  waitForData: "6h",
};

afterEach(cleanUp);

/** On Sunday the 15th. The export of that week has stopped on its Wednesday. */
async function start(changes = {}, records: any[] = sales(2, 11)) {
  const sent: string[] = [];
  const report = ({ snapshot }) => void sent.push(snapshot.summary.text);
  const duly = await startDuly({ clock: at(15), concurrency: 1, tasks: { report, other() {} } });
  await save(duly, records);
  const window = { last: 1, unit: "WEEK", includeCurrent: false, timeZone: "UTC" };
  await saveFilter(duly, { window, summary: SUM });
  ok(await duly.client.saveSchedule({ input: { ...WEEKLY, ...changes } }));
  const event = async (on = duly) => {
    const { events } = await on.graphql(`{ events(where: { schedule: "weekly" }) {
      nodes { id status waitingFor error attempts { number } snapshot { count } } } }`);
    return events.nodes[0];
  };
  return { duly, sent, event };
}

test("a report waits with no slot, attempt or snapshot, until a write completes its data", async () => {
  const { duly, sent, event } = await start();
  const other = { name: "other", cadence: { once: at(16, "09:00") }, action: { task: "other" } };
  ok(await duly.client.saveSchedule({ input: { ...other, catchUp: "REPLAY" } }));
  await duly.advance(at(16, "10:01"));
  expect((await duly.client.schedule({ name: "other" })).lastEvent.status).toBe("SUCCEEDED");
  await save(duly, sales(12, 13));
  await duly.advance(at(16, "10:01"));
  expect(await event()).toMatchObject({
    status: "PENDING",
    waitingFor: `Its data ends early. It waits for the rest until ${at(16, "14:00")}.`,
    attempts: [],
    snapshot: null,
  });
  expect((await duly.graphql("{ problems { totalCount } }")).problems.totalCount).toBe(0);

  await save(duly, sales(14, 15));
  await duly.advance(at(16, "10:01"));
  expect(sent).toEqual([
    "weekly: 2026-03-09 to 2026-03-15 (UTC)\nSum of amount: 70 (before: 70, 0%)",
  ]);
});

test("an import by another process ends the wait, also across a restart", async () => {
  const { duly: before, sent } = await start();
  await before.advance(at(16, "08:01"));
  const duly = await before.restart({ clock: at(16, "08:01") });
  const file = fileWith("id,date,amount\nlast,2026-03-15,5\n", "rest.csv");
  await runCommand(["import", file, "--collection=orders", "--db", duly.db]);
  await duly.advance(at(16, "08:01"));
  expect(sent).toEqual([expect.stringContaining("Sum of amount: 35")]);
});

test.each([
  ["the whole week, once the rest is there", sales(12, 15), /^weekly: .*\nSum of amount: 70/],
  ["what there is, and says so", [], /^The data ends early.*\nweekly: .*\nSum of amount: 30$/],
])("after its time it fails, and a retry sends %s", async (_, rest, text) => {
  const { duly, sent, event } = await start();
  await duly.advance(at(16, "11:00"));
  await save(duly, sales(1, 1));
  await duly.advance(at(16, "13:59"));
  expect(await event()).toMatchObject({ status: "PENDING" });
  await duly.advance(at(16, "14:00"));
  const failed = await event();
  expect(failed).toMatchObject({ status: "FAILED", error: expect.stringContaining("after 6h") });
  expect((await duly.graphql("{ problems { nodes { code } } }")).problems.nodes).toEqual([
    { code: "FAILED" },
  ]);

  await save(duly, rest);
  await duly.advance(at(16, "15:00"));
  expect(sent).toEqual([]);
  ok(await duly.client.retryEvent({ id: failed.id }));
  await duly.advance(at(16, "15:00"));
  expect(sent).toEqual([expect.stringMatching(text)]);
});

test("a record with a wrong year does not end the wait", async () => {
  const typo = { key: "typo", time: "2062-03-10", data: { amount: 10 } };
  const { duly, sent, event } = await start({}, [...sales(2, 11), typo]);
  await duly.advance(at(16, "08:01"));
  expect([(await event()).status, sent]).toEqual(["PENDING", []]);
});

test("a replay waits from when it was recorded", async () => {
  const { duly, event } = await start();
  await duly.advance(at(17), true);
  expect((await event()).waitingFor).toContain(at(17, "06:00"));
});

test("data that came during an outage is sent, even after the deadline", async () => {
  const { duly, sent } = await start();
  await duly.advance(at(16, "08:00"));
  await save(duly, sales(12, 15));
  await duly.advance(at(18), true);
  expect(sent).toHaveLength(1);
});

test("an edit of waitForData applies to the event that waits", async () => {
  const { duly, sent, event } = await start();
  await duly.advance(at(16, "08:01"));
  ok(await duly.client.saveSchedule({ input: { ...WEEKLY, waitForData: "1d" } }));
  await duly.advance(at(16, "08:01"));
  expect((await event()).waitingFor).toContain(at(17, "08:00"));
  ok(await duly.client.saveSchedule({ input: { ...WEEKLY, waitForData: null } }));
  await duly.advance(at(16, "08:01"));
  expect(sent).toEqual([expect.stringMatching(/^The data ends early/)]);
});

test("a collection too large to read in one claim gets the same answer", async () => {
  const everyMinute = Array.from({ length: 10_000 }, (_, index) => ({
    key: String(index),
    time: new Date(Date.parse(at(15, "23:00")) - index * 60_000).toISOString(),
    data: { amount: 1 },
  }));
  const { duly, sent, event } = await start({}, everyMinute);
  await duly.advance(at(16, "08:00"));
  expect(await event()).toMatchObject({ status: "PENDING", attempts: [] });
  // An earlier record shows that a pause of this length is usual.
  await save(duly, [{ key: "early", time: at(3), data: { amount: 1 } }]);
  await duly.advance(at(16, "08:00"));
  expect(sent).toEqual([expect.stringMatching(/^weekly/)]);
});

test("waitForData needs a filter, a length, and data that can still change", async () => {
  const { duly } = await start();
  ok(await duly.client.saveCollection({ name: "orders", keepHistory: "7d" }));
  for (const wrong of [
    { snapshotFilter: null, anchor: null },
    { waitForData: "0s" },
    { dataAnchor: "SCHEDULED" },
  ])
    expect(await duly.client.saveSchedule({ input: { ...WEEKLY, ...wrong } })).toMatchObject({
      __typename: "Held",
      field: "waitForData",
    });
});
