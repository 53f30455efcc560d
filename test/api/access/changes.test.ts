import { expect, test } from "vitest";
import { minute, ok, startDuly } from "../../support/harness.js";
import { job, save } from "../../support/schedules.js";
import { startWithTokens } from "./support.js";

const WINDOW = { last: 1, unit: "DAY", includeCurrent: true, timeZone: "UTC" } as const;

async function oldestFirst({ client }, where = {}) {
  const all: any[] = [];
  for await (const change of client.iterate.changes({ ...where, first: 3 })) all.unshift(change);
  return all;
}

test("each mutation of a schedule is recorded once, with what it changed", async () => {
  const duly = await startWithTokens();
  const acme = await duly.tenant("acme");
  const name = "acme/job";
  ok(await acme.saveSchedule({ input: job({ name }) }));
  ok(await acme.saveSchedule({ input: job({ name }) }));
  ok(await acme.checkSchedules({ inputs: [job({ name, jitter: "1s" })] }));
  await acme.saveSchedules({ inputs: [job({ name, jitter: "1s" }), job({ name: "outside" })] });
  ok(await acme.saveSchedules({ inputs: [job({ name, payload: { to: "ann" } })] }));
  ok(await duly.client.pauseSchedules({ prefix: "", note: "deploy" }));
  ok(await acme.pauseSchedule({ name }));
  const { id } = ok(await acme.runSchedule({ name }));
  ok(await acme.cancelEvent({ id }));
  // It takes several transactions.
  ok(await acme.backfillSchedule({ name, from: minute(-6000), to: minute(0) }));
  ok(await acme.cancelEvents({ where: { schedule: name } }));
  await duly.advance(minute(20));
  ok(await acme.resumeSchedule({ name }));
  await duly.advance(minute(30));
  ok(await acme.endSchedule({ name }));
  ok(await acme.deleteSchedule({ name, withHistory: true }));

  const changes = await oldestFirst({ client: acme });
  const definition = expect.objectContaining({
    cadence: expect.objectContaining({ every: "10m" }),
  });
  expect(changes.map((each) => [each.actor, each.operation, each.before, each.after])).toEqual([
    ["acme", "saveSchedule", null, definition],
    ["acme", "saveSchedules", { payload: null }, { payload: { to: "ann" } }],
    [
      "local",
      "pauseSchedules",
      { state: "ACTIVE", note: null },
      { state: "PAUSED", note: "deploy" },
    ],
    ["acme", "runSchedule", {}, { event: id }],
    ["acme", "cancelEvent", {}, { event: id, cancelled: 1 }],
    ["acme", "backfillSchedule", {}, { from: minute(-6000), to: minute(0), events: 600 }],
    ["acme", "cancelEvents", {}, { cancelled: 600 }],
    [
      "acme",
      "resumeSchedule",
      { state: "PAUSED", note: "deploy" },
      { state: "ACTIVE", note: null, replayed: 2 },
    ],
    [
      "acme",
      "endSchedule",
      { state: "ACTIVE", endedAt: null },
      { state: "ENDED", endedAt: minute(30) },
    ],
    ["acme", "deleteSchedule", definition, null],
  ]);
  expect(changes.at(-1)).toMatchObject({ at: minute(30), kind: "SCHEDULE", subject: name });
});

test("groups, filters, collections and tokens are recorded, with no secret and no record's data", async () => {
  const duly = await startWithTokens();
  const { client } = duly;
  const [name, collection] = ["x", "x"];
  const { secret } = await duly.tenant(name);
  ok(await client.saveGroup({ input: { name, concurrency: 1 } }));
  ok(await client.saveGroup({ input: { name, concurrency: 2 } }));
  ok(await client.saveCollection({ name, keepHistory: "1d" }));
  const records = [{ key: "private", time: minute(0), data: { private: 1 } }];
  ok(await client.saveRecords({ collection, records }));
  ok(await client.saveRecords({ collection, records }));
  const options = { keyField: "key", timeField: "time" };
  ok(await client.importRecords({ collection, text: `key,time\nprivate2,${minute(0)}`, options }));
  ok(await client.saveFilter({ input: { name, collection, window: WINDOW } }));
  const { id } = ok(await client.takeSnapshot({ filter: name, at: "now" }));
  ok(await client.deleteSnapshot({ id }));
  for (const remove of ["deleteFilter", "deleteCollection", "deleteGroup", "revokeToken"])
    ok(await client[remove]({ name }));

  const changes = await oldestFirst(duly, { subject: name });
  expect(changes.map(({ kind, operation, after }) => [kind, operation, after])).toMatchObject([
    ["TOKEN", "createToken", { prefix: "x/" }],
    ["GROUP", "saveGroup", { concurrency: 1 }],
    ["GROUP", "saveGroup", { concurrency: 2 }],
    ["COLLECTION", "saveCollection", { count: 0, keepHistory: "1d" }],
    ["COLLECTION", "saveRecords", { count: 1, added: 1 }],
    ["COLLECTION", "importRecords", { count: 2, added: 1 }],
    ["FILTER", "saveFilter", { collection }],
    ["FILTER", "takeSnapshot", { snapshot: id }],
    ["FILTER", "deleteSnapshot", { snapshot: null }],
    ["FILTER", "deleteFilter", null],
    ["COLLECTION", "deleteCollection", null],
    ["GROUP", "deleteGroup", null],
    ["TOKEN", "revokeToken", null],
  ]);
  expect(JSON.stringify(changes)).not.toMatch(new RegExp(`private|${secret}`));
});

test("a changed secret is named, and a URL that becomes secret leaves the record", async () => {
  const duly = await startDuly();
  const url = "https://hooks.example.com/the-key";
  await save(duly, { action: { webhook: { url } } });
  await save(duly, { action: { webhook: { url, headers: [{ name: "a", value: "the-value" }] } } });
  expect(JSON.stringify(await oldestFirst(duly))).toContain(url);
  await save(duly, { action: { webhook: { url, secretUrl: true } } });
  const changes = await oldestFirst(duly);
  expect(changes.map(({ after }) => after.secretsChanged)).toEqual([
    undefined,
    ["action.webhook.headers"],
    ["action.webhook.url"],
  ]);
  expect(JSON.stringify(changes)).not.toMatch(/the-key|the-value|whsec_/);
});

test("of two saves from one revision, one is held", async () => {
  const duly = await startDuly();
  const saveAt = (ifRevision: number, changes = {}) =>
    duly.client.saveSchedule({ input: job(changes), ifRevision });
  const conflict = { reason: "CONFLICT", field: "ifRevision" };
  expect(await saveAt(1)).toMatchObject(conflict);
  expect(await saveAt(0)).toMatchObject({ revision: 1, updatedAt: minute(0) });
  expect(await saveAt(0)).toMatchObject(conflict);
  await duly.advance(minute(15));
  ok(await duly.client.pauseSchedule({ name: "job" }));
  expect(await saveAt(1)).toMatchObject({ revision: 1, updatedAt: minute(0) });

  const both = await Promise.all([saveAt(1, { payload: 1 }), saveAt(1, { jitter: "1s" })]);
  expect(both).toContainEqual(expect.objectContaining(conflict));
  expect(both).toContainEqual(expect.objectContaining({ revision: 2, updatedAt: minute(15) }));
});

test("keep prunes the record", async () => {
  const duly = await startDuly({ keep: "1h" });
  await save(duly);
  await duly.advance(minute(50));
  await save(duly, { jitter: "1s" });
  await duly.advance(minute(70));
  expect(await oldestFirst(duly)).toMatchObject([{ at: minute(50) }]);
});
