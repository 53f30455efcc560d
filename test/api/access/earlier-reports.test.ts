// The operator reports on everyone's records under a tenant's prefix. Whatever the tenant or the
// operator changes afterwards, those figures must not reach a webhook that the tenant chose.
import { expect, onTestFinished, test } from "vitest";
import { minute, ok } from "../../support/harness.js";
import { startReceiver } from "../../support/receiver.js";
import { job } from "../../support/schedules.js";
import { startWithTokens } from "./support.js";

const name = "acme/r";
const HIDDEN = { __typename: "Held", reason: "CONFLICT", field: "snapshotFilter" };

const filterOver = (collection: string) => ({
  name: "acme/f",
  collection,
  window: { last: 1, unit: "DAY", includeCurrent: true, timeZone: "UTC" } as const,
  summary: { measures: [{ op: "SUM", field: "amount" } as const] },
});

/** The operator's report has had one attempt, which its receiver answered with `status`. */
async function afterOperatorsReport(status: number, fields = {}, amount: unknown = 987654) {
  const duly = await startWithTokens({ allowHosts: ["127.0.0.1"] });
  const [theirs, own] = [await startReceiver([status]), await startReceiver()];
  onTestFinished(async () => {
    await Promise.all([theirs.close(), own.close()]);
  });
  const acme = await duly.tenant("acme", { webhookOrigins: [new URL(own.url).origin] });
  const { client } = duly;
  const record = (value: unknown) => [{ key: "k", time: minute(0), data: { amount: value } }];
  ok(await client.saveRecords({ collection: "all", records: record(amount) }));
  ok(await acme.saveRecords({ collection: "acme/sales", records: record(5) }));
  ok(await client.saveFilter({ input: filterOver("all") }));
  const plain = (url: string) =>
    job({ name, maxAttempts: 1, action: { webhook: { url } }, ...fields });
  const report = (url: string) => ({ ...plain(url), snapshotFilter: "acme/f", anchor: "ACTUAL" });
  ok(await client.saveSchedule({ input: report(theirs.url) }));
  await duly.advance(minute(10));
  const { id } = (await acme.schedule({ name }))!.lastEvent!;
  const expectNotSent = async () => {
    const event = (await acme.event({ id }))!;
    expect(event.status).toBe("FAILED");
    expect(event.attempts.at(-1)!.error).toContain("earlier definition");
    expect(own.deliveries.filter((delivery) => delivery.id === id)).toEqual([]);
  };
  return { duly, client, acme, theirs, own, plain, report, id, expectNotSent };
}

test("a filter that the tenant moves to its own collection is not compared with the operator's", async () => {
  const { duly, acme, own, report } = await afterOperatorsReport(204);
  ok(await acme.saveFilter({ input: filterOver("acme/sales") }));
  ok(await acme.saveSchedule({ input: report(own.url) }));
  await duly.advance(minute(30));
  expect(own.deliveries.map(({ body }) => body.data.snapshot)).toMatchObject([
    { previousId: null, summary: { totals: ["5"], previousTotals: null } },
    { summary: { totals: ["5"], previousTotals: ["5"] } },
  ]);
  expect(JSON.stringify(own.deliveries)).not.toMatch(/\b987,?654\b/);
});

test("after the tenant's edit, neither its own retry nor the operator's sends the old snapshot", async () => {
  const { duly, client, acme, own, report, id, expectNotSent } = await afterOperatorsReport(500);
  ok(await acme.saveFilter({ input: filterOver("acme/sales") }));
  ok(await acme.saveSchedule({ input: report(own.url) }));
  expect(await acme.retryEvent({ id })).toMatchObject(HIDDEN);
  expect(await acme.retryEvent({ id, now: true })).toMatchObject(HIDDEN);
  expect(await acme.retryEvents({ where: { schedule: name } })).toMatchObject({ changed: 0 });

  ok(await client.saveSchedule({ input: { ...report(own.url), description: "Edited again" } }));
  ok(await client.retryEvent({ id }));
  await duly.advance(minute(11));
  await expectNotSent();
});

test.each(["kept", "deleted"])(
  "the tenant cannot retry after the operator takes the filter off, with the snapshot %s",
  async (fate) => {
    const { client, acme, own, plain, id } = await afterOperatorsReport(500);
    ok(await client.saveSchedule({ input: plain(own.url) }));
    if (fate === "deleted")
      ok(await client.deleteSnapshot({ id: (await client.event({ id }))!.snapshot!.id }));
    expect(await acme.retryEvent({ id })).toMatchObject(HIDDEN);
    expect(await acme.retryEvents({ where: { prefix: "acme/" } })).toMatchObject({ changed: 0 });
  },
);

test("an automatic retry does not follow the tenant's edit", async () => {
  const found = await afterOperatorsReport(500, { maxAttempts: 3 });
  const { duly, acme, own, report, id } = found;
  ok(await acme.saveFilter({ input: filterOver("acme/sales") }));
  ok(await acme.saveSchedule({ input: report(own.url) }));
  expect(await acme.retryEvent({ id, now: true })).toMatchObject(HIDDEN);
  await duly.advance(minute(19));
  await found.expectNotSent();
});

test("an event that has yet to take its snapshot does not take it for the tenant's action", async () => {
  const { duly, client, acme, own, plain } = await afterOperatorsReport(204);
  ok(await acme.pauseSchedule({ name }));
  const { id } = ok(await client.runSchedule({ name }));
  ok(await client.saveSchedule({ input: plain(own.url + "/old") }));
  ok(await acme.saveSchedule({ input: plain(own.url) }));
  ok(await acme.resumeSchedule({ name }));
  await duly.advance(minute(11));
  expect(await client.event({ id })).toMatchObject({ status: "FAILED", snapshot: null });
  expect(own.deliveries).toEqual([]);
});

test("an event's error quotes no record", async () => {
  const { acme, id } = await afterOperatorsReport(204, {}, "987,654");
  const event = JSON.stringify(await acme.event({ id }));
  expect(event).toContain("decimalMark");
  expect(event).not.toMatch(/987[.,]?654/);
});

test("the operator's own retry, and a tenant's retry of its own report, are sent", async () => {
  const { duly, client, acme, theirs, own, plain, report, id } = await afterOperatorsReport(500);
  ok(await client.saveSchedule({ input: plain(theirs.url) }));
  ok(await client.retryEvent({ id }));
  await duly.advance(minute(11));
  expect(theirs.deliveries[1].body.data.snapshot.summary.totals).toEqual(["987654"]);

  ok(await acme.saveFilter({ input: filterOver("acme/sales") }));
  ok(await acme.saveSchedule({ input: report(own.url) }));
  own.answers.push(500);
  await duly.advance(minute(20));
  ok(await acme.saveSchedule({ input: plain(own.url) }));
  expect(await acme.retryEvents({ where: { schedule: name } })).toMatchObject({ changed: 1 });
  await duly.advance(minute(21));
  expect(own.deliveries[1].body.data.snapshot.summary.totals).toEqual(["5"]);

  // The operator may still send anything to that action, by saving the filter that it is to get.
  ok(await client.saveFilter({ input: filterOver("all") }));
  ok(await client.saveSchedule({ input: report(own.url) }));
  await duly.advance(minute(30));
  expect(own.deliveries[2].body.data.snapshot.summary.totals).toEqual(["987654"]);
});
