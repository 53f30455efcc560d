import { expect, test } from "vitest";
import { randomFrom } from "../../faults/random.js";
import { minute, ok, START, startDuly } from "../../support/harness.js";
import { events, job, minutesOf, save } from "../../support/schedules.js";

const SYNC = {
  catchUp: "LATEST",
  coverFrom: minute(-60),
  action: { task: "sync" },
  maxAttempts: 1,
};
const WINDOW = { window: { from: "now-1h", to: "now", timeZone: "UTC" }, anchor: "SCHEDULED" };

async function startSync(fails: (event) => boolean = () => false, options = {}) {
  const synced: number[][] = [];
  const sync = (event) => {
    if (fails(event)) throw new Error("The source is down.");
    synced.push([minutesOf(event.window.from)!, minutesOf(event.window.to)!]);
  };
  const duly = await startDuly({ tasks: { sync }, ...options });
  const covered = async () =>
    minutesOf(ok(await duly.client.schedule({ name: "job" })).coveredThrough);
  return { duly, synced, covered };
}

test("one run covers a whole outage, and the next run covers a failed one", async () => {
  const { duly, synced, covered } = await startSync(({ scheduled }) => scheduled === minute(70));
  expect(await save(duly, SYNC)).toMatchObject({ coveredThrough: minute(-60), warnings: [] });
  await duly.advance(minute(10));
  await duly.advance(minute(65), true);
  await duly.advance(minute(70));
  expect(await covered()).toBe(60);
  await duly.advance(minute(80));
  expect(synced).toEqual([
    [-60, 10],
    [10, 60],
    [60, 80],
  ]);
  expect(await duly.client.schedule({ name: "job" })).toMatchObject({
    coveredThrough: minute(80),
    health: "OK",
  });
});

test("a retry reads its window again", async () => {
  let isDown = true;
  const { duly, synced } = await startSync(() => isDown);
  await save(duly, SYNC);
  await duly.advance(minute(20));
  isDown = false;
  expect(await duly.client.retryEvents({ where: { schedule: "job" } })).toMatchObject({
    changed: 2,
  });
  await duly.advance(minute(21));
  expect(synced).toEqual([
    [-60, 10],
    [10, 20],
  ]);
});

test("a failed job is retried with the others, although its time is covered", async () => {
  const { duly } = await startSync(({ payload }) => payload === "bad");
  await save(duly, SYNC);
  ok(await duly.client.enqueue({ schedule: "job", jobs: [{ payload: "bad" }] }));
  await duly.advance(minute(10));
  expect(await duly.client.retryEvents({ where: { schedule: "job" } })).toMatchObject({
    changed: 1,
    warnings: [],
  });
});

test("a retry, a backfill or a manual run of a time that is covered is held", async () => {
  const { duly, synced } = await startSync(({ scheduled }) => scheduled === minute(10));
  await save(duly, SYNC);
  await duly.advance(minute(10));
  await duly.advance(minute(40), true);
  const [failed] = await events(duly, { status: ["FAILED"] });
  const held = { reason: "CONFLICT", message: expect.stringContaining("covered through") };
  const range = { name: "job", from: minute(15), to: minute(35) };
  expect(await duly.client.retryEvent({ id: failed.id })).toMatchObject(held);
  expect(await duly.client.retryEvents({ where: { schedule: "job" } })).toMatchObject({
    changed: 0,
  });
  expect(await duly.client.previewBackfill(range)).toMatchObject(held);
  expect(await duly.client.backfillSchedule(range)).toMatchObject(held);
  expect(await duly.client.runSchedule({ name: "job" })).toMatchObject(held);

  await duly.advance(minute(44));
  ok(await duly.client.runSchedule({ name: "job" }));
  await duly.advance(minute(50));
  expect(synced).toEqual([
    [-60, 30],
    [30, 40],
    [40, 44],
    [44, 50],
  ]);
});

test("with no action, and before coverFrom, the windows still adjoin", async () => {
  const duly = await startDuly();
  await save(duly, { coverFrom: minute(15) });
  await duly.advance(minute(35), true);
  const data = await duly.graphql("{ events { nodes { window { from to } } } }");
  expect(data.events.nodes.map(({ window }) => [window.from, window.to].map(minutesOf))).toEqual([
    [15, 15],
    [15, 20],
    [20, 30],
  ]);
});

test("coverFrom can be edited until the first success", async () => {
  const { duly } = await startSync();
  await save(duly, SYNC);
  const edited = await save(duly, { ...SYNC, coverFrom: START });
  expect(edited.coveredThrough).toBe(START);
  await duly.advance(minute(10));
  for (const coverFrom of [minute(5), null]) {
    expect(await duly.client.saveSchedule({ input: job({ ...SYNC, coverFrom }) })).toMatchObject({
      reason: "CONFLICT",
      field: "coverFrom",
    });
  }
  expect(await duly.client.saveSchedules({ inputs: [edited.definition] })).toMatchObject({
    unchanged: 1,
  });
});

test.each([
  { overlap: "ALLOW" },
  { action: { ping: {} } },
  WINDOW,
  { snapshotFilter: "sales", anchor: "SCHEDULED" },
])("coverFrom is held beside %j", async (other) => {
  const { duly } = await startSync();
  expect(await duly.client.saveSchedule({ input: job({ ...SYNC, ...other }) })).toMatchObject({
    reason: "INVALID",
    message: expect.stringContaining("coverFrom"),
  });
});

test.each([
  ["LATEST", true],
  ["FUTURE_ONLY", true],
  ["REPLAY", false],
  ["ASK", false],
])("a window under %s warns of gaps: %s", async (catchUp, warns) => {
  const duly = await startDuly();
  const gap = {
    code: "WINDOW_GAP",
    field: "window",
    message: expect.stringContaining("coverFrom"),
  };
  expect((await save(duly, { ...WINDOW, catchUp })).warnings).toMatchObject(warns ? [gap] : []);
});

test.each(["1", "2", "3"])("the succeeded windows adjoin exactly (seed %s)", async (seed) => {
  const random = randomFrom(seed, "cover");
  // Berlin's clocks go forward on 29 March and back on 25 October.
  const start = minutesOf(random.pick(["2026-03-28T12:00:00Z", "2026-10-24T12:00:00Z"]))!;
  let failures = 0.3;
  const { duly, synced, covered } = await startSync(() => random.chance(failures), {
    clock: minute(start),
  });
  const { client } = duly;
  const name = "job";
  const edit = () => {
    const cron = random.pick(["0 * * * *", "30 2,14 * * *", "0 1,9 * * *", "0 9,17 * * *"]);
    const timeZone = random.pick(["Europe/Berlin", "Asia/Kolkata"]);
    const input = job({
      ...SYNC,
      coverFrom: minute(start),
      cadence: random.chance(0.2) ? { every: "50m" } : { cron, timeZone },
      catchUp: random.pick(["LATEST", "REPLAY", "FUTURE_ONLY"]),
      overlap: random.pick(["QUEUE", "SKIP"]),
      maxAttempts: random.pick([1, 3]),
      retryDelay: "40m",
    });
    return client.saveSchedule({ input });
  };
  let now = start;
  const steps = [
    edit,
    edit,
    () => client.pauseSchedule({ name }),
    () => client.resumeSchedule({ name }),
    () => client.resumeSchedule({ name, mode: "REPLAY" }),
    () => client.runSchedule({ name }),
    () => client.retryEvents({ where: { schedule: name } }),
    () => client.cancelEvents({ where: { schedule: name } }),
    () => client.backfillSchedule({ name, from: minute(now - 90), to: minute(now) }),
    async () => {
      const { next } = ok(await client.schedule({ name }));
      if (next) ok(await client.skipTrigger({ name, scheduled: next }));
    },
  ];
  ok(await edit());
  for (let step = 0; step < 40; step++) {
    await random.pick(steps)();
    now += Math.floor(random.between(0, 200));
    await duly.advance(minute(now), random.chance(0.3));
  }
  failures = 0;
  await client.resumeSchedule({ name });
  await duly.advance(minute(now + 3000));

  expect(synced.length).toBeGreaterThan(10);
  expect(synced.map(([from]) => from)).toEqual([start, ...synced.slice(0, -1).map(([, to]) => to)]);
  expect(synced.filter(([from, to]) => to < from)).toEqual([]);
  expect(await covered()).toBe(synced.at(-1)![1]);
  expect(await covered()).toBeGreaterThan(now);
});
