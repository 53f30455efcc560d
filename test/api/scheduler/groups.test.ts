import { describe, expect, onTestFinished, test } from "vitest";
import { minute, ok, START, startDuly } from "../../support/harness.js";
import { startReceiver } from "../../support/receiver.js";
import { events, failing, gate, job, save } from "../../support/schedules.js";

const action = { task: "work" };
const group = "shared";
const never = { once: "2999-01-01T00:00:00Z" };
const patiently = { timeout: 30_000 };

async function startWithGroup(limits, options = {}) {
  const duly = await startDuly(options);
  ok(await duly.client.saveGroup({ input: { name: group, ...limits } }));
  return duly;
}

async function saveMany(duly, count: number, changes = {}) {
  const inputs = Array.from({ length: count }, (_, index) =>
    job({ name: `job-${index}`, group, action, ...changes }),
  );
  ok(await duly.client.saveSchedules({ inputs }));
}

const starts = async (duly) =>
  (await events(duly)).flatMap(({ startedAt }) => startedAt).sort((a, b) => a - b);

describe("saving", () => {
  test.each([
    [{}, "MISSING", "concurrency"],
    [{ name: " ", concurrency: 1 }, "MISSING", "name"],
    [{ rate: 5 }, "MISSING", "per"],
    [{ per: "1s" }, "MISSING", "rate"],
    [{ concurrency: 0 }, "OUT_OF_RANGE", "concurrency"],
    [{ rate: 1_000_001, per: "1s" }, "OUT_OF_RANGE", "rate"],
    [{ rate: 1, per: "0s" }, "OUT_OF_RANGE", "per"],
    [{ rate: 1, per: "soon" }, "INVALID", "per"],
  ])("%j is held as %s", async (input, reason, field) => {
    const { client } = await startDuly();
    const result = await client.saveGroup({ input: { name: group, ...input } });
    expect(result).toMatchObject({ reason, field });
    expect((await client.groups()).totalCount).toBe(0);
  });

  test("a group is replaced, listed, and deleted once no schedule names it", async () => {
    const duly = await startWithGroup({ concurrency: 2 });
    const { client } = duly;
    const saved = ok(await client.saveGroup({ input: { name: group, rate: 5, per: "1m" } }));
    expect(saved).toMatchObject({ concurrency: null, rate: 5, per: "1m", running: 0, waiting: 0 });
    ok(await client.saveGroup({ input: { name: "another", concurrency: 1 } }));
    const { nodes, pageInfo } = await client.groups({ first: 1 });
    expect(nodes).toMatchObject([{ name: "another" }]);
    expect((await client.groups({ after: pageInfo.endCursor })).nodes).toEqual([saved]);

    const unknown = { reason: "NOT_FOUND" };
    expect(await client.saveSchedule({ input: job({ group: "typo" }) })).toMatchObject({
      ...unknown,
      field: "group",
    });
    expect((await save(duly, { group })).definition.group).toBe(group);
    expect(await client.deleteGroup({ name: group })).toMatchObject({ reason: "CONFLICT" });
    await save(duly);
    expect(await client.deleteGroup({ name: group })).toMatchObject({ id: saved.id });
    expect(await client.group({ name: group })).toBeNull();
    expect(await client.deleteGroup({ name: group })).toMatchObject(unknown);
  });
});

describe("a rate", () => {
  test.each([action, null])("spreads starts evenly, and saves none up (%j)", async (action) => {
    const duly = await startWithGroup({ rate: 4, per: "1m" }, { tasks: { work: () => {} } });
    await saveMany(duly, 3, { action });
    await duly.advance(minute(21));
    expect(await starts(duly)).toEqual([10, 10.25, 10.5, 20, 20.25, 20.5]);
  });

  test("of more than one a millisecond loses nothing to rounding", async () => {
    const duly = await startWithGroup({ rate: 2500, per: "1s" });
    await save(duly, { group, cadence: { every: "1s" } });
    await duly.advance(minute(1), true);
    await duly.advance(minute(1.01));
    const offsets = (await starts(duly)).map((time) => Math.round((time - 1) * 60_000));
    expect(offsets).toEqual(Array.from({ length: 60 }, (_, index) => Math.ceil((2 * index) / 5)));
  });

  test("covers replays and retries, and outlasts a restart", async () => {
    const work = ({ attempt }) => attempt > 1 || failing();
    let duly = await startWithGroup({ rate: 1, per: "1m" }, { tasks: { work } });
    await save(duly, { group, action, overlap: "ALLOW", retryDelay: "1s" });
    await duly.advance(minute(30), true);
    duly = await duly.restart({ clock: minute(30.5) });
    await duly.advance(minute(39));
    expect((await events(duly)).map(({ startedAt }) => startedAt)).toEqual([
      [30, 31],
      [32, 33],
      [34, 35],
    ]);
  });

  test.each([
    [{ rate: 1, per: "1m" }, [10, 70, 71, 72]],
    [{ concurrency: 1 }, [10, 10, 10, 70]],
  ])("makes one event's Retry-After the whole group's (%j)", async (limits, expected) => {
    const duly = await startWithGroup(limits);
    const receiver = await startReceiver([
      (response) => response.writeHead(429, { "retry-after": "3600" }).end(),
    ]);
    onTestFinished(receiver.close);
    const action = { webhook: { url: receiver.url } };
    await saveMany(duly, 3, { cadence: { once: minute(10) }, action });
    await duly.advance(minute(200));
    expect(await starts(duly)).toEqual(expected);
  });

  test("that is raised counts from the last start, and leaving the group ends the wait", async () => {
    const duly = await startWithGroup({ rate: 1, per: "1d" });
    await saveMany(duly, 3, { cadence: { once: minute(10) }, action: null });
    await duly.advance(minute(11));
    expect(await duly.client.group({ name: group })).toMatchObject({ waiting: 2 });
    ok(await duly.client.saveGroup({ input: { name: group, rate: 1, per: "5m" } }));
    await duly.advance(minute(16));
    await save(duly, { name: "job-2", cadence: { once: minute(10) } });
    await duly.advance(minute(30));
    expect(await starts(duly)).toEqual([10, 15, 16]);
  });

  test("lets a waiting event expire, and passes over a paused schedule", async () => {
    const duly = await startWithGroup({ rate: 1, per: "1m" });
    await saveMany(duly, 4, { cadence: { once: minute(10) }, action: null, expireAfter: "90s" });
    await duly.advance(minute(10));
    await duly.client.pauseSchedule({ name: "job-1" });
    await duly.advance(minute(20));
    expect((await events(duly)).map(({ actual, status }) => actual ?? status)).toEqual([
      10,
      "CANCELLED",
      11,
      "CANCELLED",
    ]);
  });
});

describe("a concurrency", () => {
  test("of one runs a catch-up in scheduled order, across schedules", async () => {
    const order = [];
    let [running, peak] = [0, 0];
    const work = async ({ schedule }) => {
      order.push(schedule);
      peak = Math.max(peak, ++running);
      await new Promise(setImmediate);
      running--;
    };
    const duly = await startWithGroup({ concurrency: 1 }, { tasks: { work } });
    const daily = (hour: number) => ({ cron: `0 ${hour} * * *`, timeZone: "UTC" });
    await save(duly, { name: "upload", group, action, cadence: daily(4), overlap: "ALLOW" });
    await save(duly, { name: "backup", group, action, cadence: daily(2) });
    await duly.advance(minute(3 * 24 * 60), true);
    expect(order).toEqual(["backup", "upload", "backup", "upload", "backup", "upload"]);
    expect(peak).toBe(1);
  });

  test("keeps that order among more schedules than one round reads", async () => {
    const order = [];
    const work = ({ scheduled }) => void order.push(scheduled);
    const duly = await startWithGroup({ concurrency: 1 }, { tasks: { work } });
    const inputs = Array.from({ length: 1010 }, (_, index) =>
      job({ name: `job-${index}`, group, action, cadence: { once: minute(1010 - index) } }),
    );
    ok(await duly.client.saveSchedules({ inputs: inputs.slice(0, 1000) }));
    ok(await duly.client.saveSchedules({ inputs: inputs.slice(1000) }));
    await duly.restart({ clock: minute(2000) });
    await expect.poll(() => order.length, patiently).toBeGreaterThan(15);
    expect(order.slice(0, 15)).toEqual(Array.from({ length: 15 }, (_, index) => minute(index + 1)));
  });

  test("leaves its waiting events without a slot", async () => {
    const [work, other] = [gate(), gate()];
    const tasks = { work: work.task, other: other.task };
    const duly = await startWithGroup({ concurrency: 2 }, { tasks, concurrency: 3 });
    await save(duly, { group, action, overlap: "ALLOW" });
    await save(duly, { name: "other", action: { task: "other" } });
    for (const name of ["job", "job", "job", "job", "job", "other"])
      await duly.client.runSchedule({ name });
    await Promise.all([work.called(2), other.called(1)]);
    expect(await duly.client.group({ name: group })).toMatchObject({ running: 2, waiting: 3 });
    work.open();
    other.open();
    await duly.advance(START);
    expect(work.calls).toHaveLength(5);
  });
});

test("both limits hold across two servers on the real clock", async () => {
  let [running, peak] = [0, 0];
  const work = async () => {
    peak = Math.max(peak, ++running);
    await new Promise((resolve) => setTimeout(resolve, 40));
    running--;
  };
  const options = { tasks: { work }, clock: undefined };
  const duly = await startWithGroup({ concurrency: 2, rate: 10, per: "100ms" }, options);
  const second = await startDuly({ ...options, db: duly.db });
  await saveMany(duly, 30, { cadence: never });
  ok(await duly.client.saveGroup({ input: { name: "paced", rate: 5, per: "200ms" } }));
  await save(duly, { group: "paced", cadence: never });
  await Promise.all(
    Array.from({ length: 30 }, (_, index) => [`job-${index}`, "job"]).flatMap((names, index) =>
      names.map((name) => (index % 2 ? duly : second).client.runSchedule({ name })),
    ),
  );
  const succeeded = async () => (await events(duly, { status: ["SUCCEEDED"] })).length;
  await expect.poll(succeeded, patiently).toBe(60);
  expect(peak).toBeLessThanOrEqual(2);
  const times = (await events(duly, { schedule: "job" }))
    .map(({ attempts }) => Date.parse(attempts[0].startedAt))
    .sort((a, b) => a - b);
  expect(times.slice(5).filter((time, index) => time - times[index] < 200)).toEqual([]);
});

test("a task's RetryAfterError of over an hour delays its whole group that long", async () => {
  const work = ({ schedule, attempt }) => {
    if (schedule === "job-0" && attempt === 1)
      throw Object.assign(new Error("Slow down."), { name: "RetryAfterError", retryAfter: "2h" });
  };
  const duly = await startWithGroup({ rate: 1, per: "1m" }, { tasks: { work } });
  await saveMany(duly, 2, { cadence: { once: minute(10) } });
  await duly.advance(minute(200));
  expect(await starts(duly)).toEqual([10, 130, 131]);
});
