import { expect, test } from "vitest";
import { minute, ok, startDuly } from "../../support/harness.js";
import { SECRET } from "../../support/receiver.js";
import { failing, job, pauseBetween, save } from "../../support/schedules.js";
import { receiverAnswering, SOON } from "../actions/support.js";

const name = "job";
const read = (duly) => duly.client.schedule({ name });

async function startWithAlerts(options = {}) {
  const receiver = await receiverAnswering();
  const duly = await startDuly({ notify: receiver.url, notifySecret: SECRET, ...options });
  const alerts = () =>
    receiver.deliveries
      .map(({ body }) => body.type)
      .filter((type) => type.startsWith("duly.schedule"));
  return { duly, alerts };
}

test("FAILING follows the latest finished attempt, and ends with a success or a dismissal", async () => {
  let works = false;
  const duly = await startDuly({ keep: "15m", tasks: { flaky: () => works || failing() } });
  await save(duly, {
    cadence: { every: "1h" },
    catchUp: "LATEST",
    action: { task: "flaky" },
    maxAttempts: 2,
    retryDelay: "1m",
  });
  expect(await read(duly)).toMatchObject({
    health: "OK",
    healthInWords: null,
    lastEvent: null,
    lastSuccessAt: null,
  });
  await duly.advance(minute(60));
  expect(await read(duly)).toMatchObject({
    health: "FAILING",
    healthInWords: "Its latest attempt failed: no luck",
    lastEvent: { status: "PENDING", scheduled: minute(60) },
  });
  works = true;
  await duly.advance(minute(61));
  expect(await read(duly)).toMatchObject({ health: "OK", lastSuccessAt: minute(61) });

  works = false;
  await duly.advance(minute(121));
  ok(await duly.client.dismissEvents({ where: { schedule: name } }));
  expect(await read(duly)).toMatchObject({ health: "OK", lastEvent: { status: "FAILED" } });
  // Pruning a failure does not mend it.
  await duly.advance(minute(210));
  expect(await read(duly)).toMatchObject({
    health: "FAILING",
    lastEvent: null,
    lastSuccessAt: minute(61),
  });
});

test("a forgotten pause is OVERDUE, through an edit, with one alert and one more on recovery", async () => {
  const { duly, alerts } = await startWithAlerts();
  await save(duly, { succeedWithin: "15m" });
  await pauseBetween(duly, 15, 35);
  expect(await read(duly)).toMatchObject({ health: "OK", lastSuccessAt: minute(10) });
  await duly.advance(minute(36));
  expect(await save(duly, { succeedWithin: "PT15M", description: "Edited" })).toMatchObject({
    health: "OVERDUE",
    healthInWords: `No event has succeeded within PT15M of its trigger at ${minute(20)}. It is paused.`,
  });
  await duly.advance(minute(50));
  ok(await duly.client.resumeSchedule({ name }));
  await duly.advance(minute(50));
  expect(await read(duly)).toMatchObject({ health: "OK" });
  await expect.poll(alerts, SOON).toEqual(["duly.schedule.overdue", "duly.schedule.recovered"]);
});

test("only triggers that came due count towards OVERDUE, and none once it is ended", async () => {
  const duly = await startDuly();
  await save(duly, { cadence: { every: "1d" }, succeedWithin: "5m" });
  await duly.advance(minute(100));
  expect(await save(duly, { succeedWithin: "5m" })).toMatchObject({ health: "OK" });
  await save(duly);
  await pauseBetween(duly, 100, 120);
  expect(await save(duly, { succeedWithin: "5m" })).toMatchObject({ health: "OVERDUE" });
  expect(await duly.client.endSchedule({ name })).toMatchObject({ health: "OK" });
});

test("a renamed task is STALLED, with one alert however often servers start", async () => {
  const { duly, alerts } = await startWithAlerts({ tasks: { old: () => 1 } });
  await save(duly, { action: { task: "old" } });
  const renamed = await duly.restart({ tasks: { renamed: () => 1 } });
  await renamed.advance(minute(30));
  expect(await read(renamed)).toMatchObject({
    state: "ACTIVE",
    health: "STALLED",
    healthInWords: expect.stringContaining('"old"'),
  });
  const metrics = await (await renamed.fetch(new Request("http://localhost/metrics"))).text();
  expect(metrics).toContain('duly_schedules_by_health{health="STALLED"} 1');
  const again = await renamed.restart();
  await save(again, { action: { task: "renamed" } });
  await again.advance(minute(30));
  await expect.poll(alerts, SOON).toEqual(["duly.schedule.stalled", "duly.schedule.recovered"]);
});

test("schedules are listed by health, and by any part of a name or description in any case", async () => {
  const duly = await startDuly({ tasks: { failing } });
  const filler = Array.from({ length: 1000 }, (_, index) =>
    job({ name: `filler ${index}`, cadence: { every: "1d" } }),
  );
  ok(await duly.client.saveSchedules({ inputs: filler }));
  await save(duly, { name: "Émile's 100%", action: { task: "failing" } });
  await save(duly, { name: "reports", description: "Für ÉMILE, Hauptstraße" });
  await duly.advance(minute(10));
  const list = async (where) => {
    const { nodes, totalCount } = await duly.client.schedules({ ...where, first: 2 });
    return [totalCount, ...nodes.map((node) => node.name)];
  };
  expect(await list({ health: ["FAILING", "STALLED"] })).toEqual([1, "Émile's 100%"]);
  expect(await list({ health: [] })).toEqual([0]);
  expect(await list({ search: "émile" })).toEqual([2, "reports", "Émile's 100%"]);
  expect(await list({ search: "émile", health: ["OK"] })).toEqual([1, "reports"]);
  expect(await list({ search: "STRASSE" })).toEqual([1, "reports"]);
  expect(await list({ search: "%" })).toEqual([1, "Émile's 100%"]);
  expect(await list({ search: "every" })).toEqual([0]);
  const { pageInfo } = await duly.client.schedules({ search: "émile", first: 1 });
  expect(await list({ search: "émile", after: pageInfo.endCursor })).toEqual([2, "Émile's 100%"]);
});
