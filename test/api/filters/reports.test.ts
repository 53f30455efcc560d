import { expect, test } from "vitest";
import { ok, startDuly } from "../../support/harness.js";
import { type Duly, LAST_7_DAYS, frozen, keysOf, march, save, saveFilter } from "./support.js";

const TODAY = { ...LAST_7_DAYS, last: 1 };
const midnight = (day: number) => march(day).replace("T12", "T00");

/** At midnight on the 10th, with one order at noon on each day from the 10th to the 13th. */
async function start(onCall: (event: any) => unknown = () => null) {
  const calls: any[] = [];
  const report = (event: any) => (calls.push(event), onCall(event));
  const duly = await startDuly({ clock: midnight(10), tasks: { report } });
  await save(
    duly,
    [10, 11, 12, 13].map((day) => ({ key: `d${day}`, time: march(day) })),
  );
  await saveFilter(duly, { window: TODAY });
  return { duly, calls };
}

async function schedule(duly: Duly, changes: object) {
  const cadence = { cron: "0 12 * * *", timeZone: "UTC" };
  const input: any = {
    name: "daily",
    cadence,
    catchUp: "REPLAY",
    action: { task: "report" },
    ...changes,
  };
  return ok(await duly.client.saveSchedule({ input }));
}

async function events(duly: Duly) {
  const data = await duly.graphql(`{ events { nodes {
    id status window { anchor from to timeZone } snapshot { id count records { nodes { key } } } } } }`);
  return data.events.nodes;
}

test.each([
  ["SCHEDULED", [10, 11, 12], [march(10), march(11), march(12)]],
  ["ACTUAL", [13, 13, 13], [midnight(13), midnight(13), midnight(13)]],
])("three replayed days under %s", async (anchor, days, anchors) => {
  const windows = days.map((day, index) => ({
    anchor: anchors[index],
    from: midnight(day),
    to: midnight(day + 1),
    timeZone: "UTC",
  }));

  const plain = await start();
  await schedule(plain.duly, { window: TODAY, anchor });
  await plain.duly.advance(midnight(13), true);
  const bare = windows.map((window) => ({ window, snapshot: null }));
  expect(plain.calls).toMatchObject(bare);
  expect(await events(plain.duly)).toMatchObject(bare);

  const { duly, calls } = await start();
  await schedule(duly, { snapshotFilter: "week", anchor });
  await duly.advance(midnight(13), true);
  const stored = await events(duly);
  expect(stored).toMatchObject(
    days.map((day, index) => ({
      window: windows[index],
      snapshot: { records: { nodes: [{ key: `d${day}` }] } },
    })),
  );
  const ids = stored.map(({ snapshot }) => snapshot.id);
  expect(calls).toMatchObject(
    ids.map((id, index) => ({
      window: windows[index],
      snapshot: { id, count: 1, previousId: ids[index - 1] ?? null },
    })),
  );
});

test("a replay moves the window back, and takes the data of the moment it runs", async () => {
  const { duly, calls } = await start();
  await schedule(duly, { snapshotFilter: "week", anchor: "SCHEDULED" });
  ok(await duly.client.pauseSchedule({ name: "daily" }));
  await duly.advance(midnight(11));
  await save(duly, [{ key: "late", time: march(10) }]);
  ok(await duly.client.resumeSchedule({ name: "daily" }));
  await duly.advance(midnight(11));
  expect(keysOf(await frozen(duly, calls[0].snapshot.id))).toEqual(["d10", "late"]);
});

test("a retry keeps the first attempt's window and snapshot, across a restart", async () => {
  const { duly: before, calls } = await start(({ attempt }) => {
    if (attempt === 1) throw new Error("no luck");
  });
  await schedule(before, { snapshotFilter: "week", anchor: "ACTUAL", retryDelay: "1h" });
  await before.advance(march(10));
  await save(before, [{ key: "late", time: march(10) }]);
  await saveFilter(before, { window: LAST_7_DAYS });
  const duly = await before.restart({ clock: march(10) });
  await duly.advance(midnight(11));

  const { window, snapshot } = calls[0];
  expect(calls).toMatchObject([
    { attempt: 1, snapshot: { count: 1 } },
    { attempt: 2, window, snapshot },
  ]);
  const { filter } = await duly.graphql(`{ filter(name: "week") { snapshots { nodes { id } } } }`);
  expect(filter.snapshots.nodes).toEqual([{ id: snapshot.id }]);
});

test("a filter stays while a schedule or a pending event needs it", async () => {
  const { duly } = await start();
  const deleteFilter = () => duly.client.deleteFilter({ name: "week" });
  await schedule(duly, { snapshotFilter: "week", anchor: "SCHEDULED" });
  expect(await deleteFilter()).toMatchObject({ reason: "CONFLICT", field: "name" });

  ok(await duly.client.pauseSchedule({ name: "daily" }));
  const event = ok(await duly.client.runSchedule({ name: "daily" }));
  await schedule(duly, {});
  expect(await deleteFilter()).toMatchObject({ reason: "CONFLICT" });
  ok(await duly.client.cancelEvent({ id: event.id }));
  expect(await deleteFilter()).toMatchObject({ __typename: "Deletion" });
});

test("snapshots outlive their schedule, and an event outlives its snapshot", async () => {
  const { duly, calls } = await start();
  await schedule(duly, { snapshotFilter: "week", anchor: "SCHEDULED" });
  await duly.advance(march(11));

  ok(await duly.client.deleteSnapshot({ id: calls[0].snapshot.id }));
  expect((await events(duly))[0]).toMatchObject({
    status: "SUCCEEDED",
    window: calls[0].window,
    snapshot: null,
  });
  ok(await duly.client.deleteSchedule({ name: "daily", withHistory: true }));
  expect(keysOf(await frozen(duly, calls[1].snapshot.id))).toEqual(["d11"]);
});
