import { expect, onTestFinished, test } from "vitest";
import { ok, startDuly } from "../../support/harness.js";
import { startReceiver } from "../../support/receiver.js";
import { type Duly, LAST_7_DAYS, SUM, march, save, saveFilter, snap } from "./support.js";

const TODAY = { ...LAST_7_DAYS, last: 1 };
const midnight = (day: number) => march(day).replace("T12", "T00");
const order = (day: number, amount: unknown, shop = "a") => ({
  key: `${day} ${shop}`,
  time: midnight(day),
  data: { amount, shop },
});

/** At midnight on the 10th. The orders of the 10th to the 14th come to 10, 11 and so on. */
async function start(onCall: (event: any) => unknown = () => null, options = {}) {
  const calls: any[] = [];
  const report = (event: any) => (calls.push(event), onCall(event));
  const duly = await startDuly({ clock: midnight(10), tasks: { report }, ...options });
  await save(
    duly,
    [10, 11, 12, 13, 14].map((day) => order(day, day)),
  );
  await saveFilter(duly, { window: TODAY, summary: SUM });
  const totals = () =>
    calls.map(({ snapshot: { summary } }) => `${summary.totals} after ${summary.previousTotals}`);
  return { duly, calls, totals };
}

function schedule(duly: Duly, changes: object = {}): Promise<any> {
  const input: any = {
    name: "daily",
    cadence: { cron: "0 12 * * *", timeZone: "UTC" },
    catchUp: "REPLAY",
    action: { task: "report" },
    snapshotFilter: "week",
    anchor: "SCHEDULED",
    ...changes,
  };
  return duly.client.saveSchedule({ input });
}

async function snapshotDays(duly: Duly) {
  const { filter } = await duly.graphql(
    '{ filter(name: "week") { snapshots { nodes { window { from } } } } }',
  );
  return filter.snapshots.nodes.map(({ window }) => Number(window.from.slice(8, 10)));
}

test("previousTotals are of the trigger before, whatever became of it and whatever else took snapshots", async () => {
  const { duly, totals } = await start();
  ok(await schedule(duly, { catchUp: "FUTURE_ONLY" }));
  await duly.advance(midnight(11));
  await snap(duly, march(14));
  await duly.advance(midnight(12));
  await duly.advance(midnight(13), true);
  await duly.advance(midnight(14));
  ok(await duly.client.backfillSchedule({ name: "daily", from: midnight(12), to: midnight(13) }));
  ok(await schedule(duly, { cadence: { cron: "0 13 * * *", timeZone: "UTC" } }));
  await duly.advance(midnight(15));
  expect(totals()).toEqual([
    "10 after null",
    "11 after 10",
    "13 after 12",
    "12 after 11",
    "14 after 13",
  ]);
});

test("a correction counts in the comparison, and a retry keeps its figures", async () => {
  const { duly, calls, totals } = await start(({ scheduled, attempt }) => {
    if (scheduled === march(11) && attempt === 1) throw new Error("Not now");
  });
  ok(await schedule(duly, { retryDelay: "1h" }));
  await duly.advance(midnight(11));
  await save(duly, [order(10, 12, "late")]);
  await duly.advance(march(11));
  await save(duly, [order(10, 999)]);
  await duly.advance(midnight(12));
  expect(totals()).toEqual(["10 after null", "11 after 22", "11 after 22"]);
  expect(calls[1].snapshot.summary.text).toContain("11 (before: 22, -50%)");
});

test("a first report is compared too, a quiet day with 0, and a day in another currency with nothing", async () => {
  const { duly, totals } = await start();
  await save(duly, [order(9, "9 BGN"), order(10, "10 EUR"), order(11, 11, "b")]);
  ok(await duly.client.deleteRecords({ collection: "orders", keys: ["11 a"] }));
  await saveFilter(duly, {
    window: TODAY,
    summary: SUM,
    where: [{ field: "shop", op: "EQ", value: "a" }],
  });
  ok(await schedule(duly));
  await duly.advance(midnight(13));
  expect(totals()).toEqual(["10 after ", "0 after 10", "12 after 0"]);
});

test.each([
  ["on its first morning", ["2026-03-02T09:00:00Z"], ["3"]],
  ["before it", ["2025-12-01", "2026-03-07"], ["3"]],
  ["on its Saturday", ["2026-03-07"], null],
  ["on its Tuesday", ["2026-03-03"], null],
  ["on its Saturday, but for a wrong year", ["2025-03-06", "2026-03-07"], null],
])(
  "with data that begins %s, the week before is compared only if it is whole",
  async (_, times, before) => {
    const { duly, calls } = await start();
    const records = [...times, "2026-03-08"].map((time) => ({
      key: time,
      time,
      data: { amount: 1.5 },
    }));
    await save(duly, [...records, order(15, 15)]);
    const window = { last: 1, unit: "WEEK", includeCurrent: false, timeZone: "UTC" };
    await saveFilter(duly, { window, summary: SUM });
    ok(await schedule(duly, { cadence: { cron: "0 8 * * MON", timeZone: "UTC" } }));
    await duly.advance(midnight(17));
    const { previousTotals, text } = calls[0].snapshot.summary;
    expect([previousTotals, text.includes("before")]).toEqual([before, before !== null]);
  },
);

test("a window that stands still is compared with the last report", async () => {
  const { duly, totals } = await start();
  await saveFilter(duly, { window: { ...TODAY, unit: "MONTH" }, summary: SUM });
  ok(await schedule(duly));
  await duly.advance(midnight(11));
  await save(duly, [order(15, 15)]);
  await duly.advance(midnight(12));
  expect(totals()).toEqual(["60 after null", "75 after 60"]);
});

test("previousId is the schedule's own snapshot of the period before", async () => {
  const { duly, calls } = await start();
  ok(await schedule(duly, { catchUp: "FUTURE_ONLY" }));
  ok(await schedule(duly, { name: "other", action: null }));
  await duly.advance(midnight(11));
  await duly.advance(midnight(12), true);
  await duly.advance(midnight(13));
  ok(await duly.client.backfillSchedule({ name: "daily", from: midnight(11), to: midnight(12) }));
  await snap(duly, march(12));
  await duly.advance(midnight(14));
  const dayOf = (id: string) => calls.find(({ snapshot }) => snapshot.id === id)?.scheduled ?? id;
  expect(calls.map(({ scheduled, snapshot }) => [scheduled, dayOf(snapshot.previousId)])).toEqual([
    [march(10), null],
    [march(12), march(10)],
    [march(11), march(10)],
    [march(13), march(12)],
  ]);
});

test("sendIf runs the action only for a total that meets it, is null or is incomplete", async () => {
  const { duly, calls } = await start();
  await save(duly, [order(12, "1 EUR"), order(12, "1 JPY", "b")]);
  const sendIf = { measure: 0, op: "GTE", value: "14.0" };
  expect(ok(await schedule(duly, { sendIf })).definition.sendIf).toEqual(sendIf);
  await duly.advance(midnight(17));
  expect(calls.map(({ scheduled }) => scheduled)).toEqual([12, 14, 15, 16].map(march));
  const { events } = await duly.graphql(
    "{ events { nodes { status output snapshot { count } } } }",
  );
  expect(events.nodes[0]).toEqual({
    status: "SUCCEEDED",
    output: expect.stringContaining("nothing to send"),
    snapshot: { count: 1 },
  });
});

test("a sendIf that could never be tested is held", async () => {
  const { duly } = await start();
  const sendIf = { measure: 0, op: "GT", value: "0" };
  for (const [wrong, reason] of [
    [{ measure: 1 }, "OUT_OF_RANGE"],
    [{ measure: -1 }, "OUT_OF_RANGE"],
    [{ op: "IN" }, "INVALID"],
    [{ value: "1,200" }, "INVALID"],
  ]) {
    const field = `sendIf.${Object.keys(wrong)[0]}`;
    expect(await schedule(duly, { sendIf: { ...sendIf, ...wrong } })).toMatchObject({
      reason,
      field,
    });
  }
  expect(await schedule(duly, { sendIf, snapshotFilter: null, anchor: null })).toMatchObject({
    field: "sendIf",
  });
  await saveFilter(duly, { window: TODAY });
  expect(await schedule(duly, { sendIf })).toMatchObject({
    reason: "CONFLICT",
    field: "sendIf.measure",
  });
});

test("a period that is sent again by hand is compared with the one before, not with itself", async () => {
  const { duly, totals } = await start();
  await save(duly, [order(9, 9)]);
  ok(await schedule(duly));
  for (const time of [march(10).replace("T12", "T18"), midnight(11)]) {
    await duly.advance(time);
    ok(await duly.client.runSchedule({ name: "daily" }));
    await duly.advance(time);
  }
  expect(totals()).toEqual(["10 after 9", "10 after 9", "11 after 10"]);
});

test("previousTotals outlast the events that --keep prunes", async () => {
  const { duly, totals } = await start(undefined, { keep: "1h" });
  ok(await schedule(duly));
  await duly.advance(midnight(11));
  expect((await duly.client.events({})).nodes).toEqual([]);
  await duly.advance(midnight(12));
  expect(totals()).toEqual(["10 after null", "11 after 10"]);
});

test("with dataAnchor SCHEDULED, a replay has the data of its own time", async () => {
  const { duly, totals } = await start();
  expect(await schedule(duly, { dataAnchor: "SCHEDULED" })).toMatchObject({ field: "dataAnchor" });
  ok(await duly.client.saveCollection({ name: "orders", keepHistory: "7d" }));
  const saved = ok(await schedule(duly, { dataAnchor: "SCHEDULED" }));
  expect(saved.definition.dataAnchor).toBe("SCHEDULED");
  ok(await duly.client.pauseSchedule({ name: "daily" }));
  await duly.advance(midnight(11));
  await save(duly, [order(10, 999), order(11, 5)]);
  await duly.advance(midnight(12));
  await save(duly, [order(11, 999)]);
  ok(await duly.client.resumeSchedule({ name: "daily" }));
  await duly.advance(midnight(12));
  expect(totals()).toEqual(["10 after null", "5 after 999"]);
});

test("history is neither ended nor shortened under a schedule that needs it", async () => {
  const { duly } = await start();
  const keep = (keepHistory: string | null) =>
    duly.client.saveCollection({ name: "orders", keepHistory });
  ok(await keep("7d"));
  ok(await schedule(duly, { dataAnchor: "SCHEDULED" }));
  const held = {
    reason: "CONFLICT",
    field: "keepHistory",
    message: expect.stringContaining('"daily"'),
  };
  expect([await keep(null), await keep("6d")]).toMatchObject([held, held]);
  ok(await keep("8d"));
  ok(await schedule(duly));
  ok(await keep("2d"));
  ok(await schedule(duly, { dataAnchor: "SCHEDULED" }));
  ok(await duly.client.endSchedule({ name: "daily" }));
  ok(await keep(null));
});

test("fields about snapshots need a filter, and at least two are kept", async () => {
  const { duly } = await start();
  const plain = { snapshotFilter: null, anchor: null };
  expect(await schedule(duly, { ...plain, dataAnchor: "ACTUAL" })).toMatchObject({
    field: "dataAnchor",
  });
  expect(await schedule(duly, { ...plain, keepSnapshots: 5 })).toMatchObject({
    field: "keepSnapshots",
  });
  expect(await schedule(duly, { keepSnapshots: 1 })).toMatchObject({ reason: "OUT_OF_RANGE" });
});

test("a schedule prunes only its own snapshots, and a retry keeps its summary", async () => {
  const { duly, calls } = await start(({ scheduled, attempt }) => {
    if (scheduled === march(11) && attempt === 1) throw new Error("Not now");
  });
  await snap(duly, march(1));
  ok(await schedule(duly, { keepSnapshots: 2, overlap: "ALLOW", retryDelay: "50h" }));
  await duly.advance(march(13));
  expect(await snapshotDays(duly)).toEqual([13, 12, 11, 1]);
  await save(duly, [order(11, 999)]);
  await duly.advance(march(14));
  expect(await snapshotDays(duly)).toEqual([14, 13, 1]);
  const [first, second] = calls.filter(({ scheduled }) => scheduled === march(11));
  expect(first.snapshot.summary).toMatchObject({ totals: ["11"], previousTotals: ["10"] });
  expect(second.snapshot).toEqual(first.snapshot);
});

test("a report that would have to guess fails, and can be retried once the filter is mended", async () => {
  const { duly, totals } = await start();
  await save(duly, [order(10, "1,200")]);
  ok(await schedule(duly));
  await duly.advance(midnight(11));
  const [event] = (await duly.client.events({})).nodes;
  expect(event).toMatchObject({
    status: "FAILED",
    attempts: [{ error: expect.stringContaining("decimalMark") }],
  });
  await saveFilter(duly, { window: TODAY, summary: SUM, decimalMark: "POINT" });
  ok(await duly.client.retryEvent({ id: event.id }));
  await duly.advance(midnight(11));
  expect(totals()).toEqual(["1200 after null"]);
});

test("a webhook's text is short, shows warnings, and lets no record ping anyone", async () => {
  const { duly } = await start();
  const receiver = await startReceiver();
  onTestFinished(() => receiver.close());
  const shops = [
    "<!channel> @everyone\nhttps://example.com",
    ...Array.from({ length: 30 }, (_, n) => `${"z".repeat(200)}${n}`),
  ];
  await save(
    duly,
    shops.map((shop, index) => order(11, index === 0 ? "<@U1>" : 1, shop)),
  );
  await saveFilter(duly, { window: TODAY, summary: { ...SUM, groupBy: ["shop"] } });
  ok(await schedule(duly, { action: { webhook: { url: receiver.url, secret: receiver.secret } } }));
  await duly.advance(midnight(12));
  const { body, verified } = receiver.deliveries[1];
  const lines = body.text.split("\n");
  expect([verified, body.data.snapshot.summary.rows.length]).toEqual([true, 32]);
  expect(lines[0]).toBe("daily: 2026-03-11 (UTC)");
  expect(lines[1]).toMatch(/^Warning: "amount" has 1 value/);
  expect(lines[2]).toBe("Sum of amount: 41 (before: 10, +310%)");
  expect(lines.at(-1)).toBe("… and 17 more");
  expect(body.text).not.toMatch(/[<>@]|:\/\//);
  expect(body.text.length).toBeLessThan(2000);
});
