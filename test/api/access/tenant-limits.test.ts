import { expect, test } from "vitest";
import { minute, ok } from "../../support/harness.js";
import { job } from "../../support/schedules.js";
import { startWithTokens } from "./support.js";

const held = (reason: string, field: string) => ({ __typename: "Held", reason, field });
const many = (count: number, changes = {}) =>
  Array.from({ length: count }, (_, index) => job({ name: `acme/${index}`, ...changes }));

test("a tenant that saves a thousand one-second schedules is held by its token's limits", async () => {
  const duly = await startWithTokens();
  const acme = await duly.tenant("acme", { maxSchedules: 3, minInterval: "5m" });
  expect(
    await acme.saveSchedules({ inputs: many(1000, { cadence: { every: "1s" } }) }),
  ).toMatchObject({
    ...held("OUT_OF_RANGE", "inputs.0.cadence"),
    message: expect.stringContaining("triggers 1s apart, and this token's minInterval is 5m"),
  });
  expect(await acme.saveSchedules({ inputs: many(1000) })).toMatchObject({
    ...held("OUT_OF_RANGE", "inputs.999.name"),
    message: expect.stringContaining("1,000 schedules"),
  });
  expect(await duly.client.schedules()).toMatchObject({ totalCount: 0 });

  const saves = await Promise.all(many(5).map((input) => acme.saveSchedule({ input })));
  expect(saves.filter(({ __typename }) => __typename === "Schedule")).toHaveLength(3);
  // The operator has no limit, and a tenant that is over its own can still edit.
  ok(await duly.client.saveSchedules({ inputs: many(5) }));
  ok(await acme.saveSchedule({ input: job({ name: "acme/4", description: "Edited" }) }));
});

const BERLIN = { timeZone: "Europe/Berlin" };
test.each([
  ["1d", { cron: "30 2 * * *", ...BERLIN }, true],
  ["1d", { cron: "0 9,21 1 12 *", ...BERLIN }, false],
  ["1h", { cron: "0 * * * *", ...BERLIN }, true],
  ["2h", { cron: "0 0,23 * * *", ...BERLIN }, false],
  ["5m", { cron: "*/7 * * * *", ...BERLIN }, false],
  ["1m", { cronLines: ["* * * * *", "* * * * 12 *"], ...BERLIN }, false],
  ["1h", { rrule: "FREQ=MINUTELY;INTERVAL=59", start: minute(5), ...BERLIN }, false],
  ["28d", { repeat: { every: 1, unit: "MONTH" }, start: minute(5), ...BERLIN }, true],
  ["1h", { every: "1s", start: minute(1e7) }, false],
  ["1h", { every: "1s", start: minute(5), count: 1 }, true],
  ["1h", { once: minute(5) }, true],
  ["1h", { onDemand: true }, true],
])("under a minInterval of %s, %j is saved: %s", async (minInterval, cadence, isSaved) => {
  const acme = await (await startWithTokens()).tenant("acme", { minInterval });
  expect(await acme.saveSchedule({ input: job({ name: "acme/a", cadence }) })).toMatchObject(
    isSaved ? { name: "acme/a" } : held("OUT_OF_RANGE", "cadence"),
  );
});

test.each(["tenants", "acme/limit"])(
  "a token's group %s is set on every save, and the token cannot change it",
  async (group) => {
    const duly = await startWithTokens();
    const acme = await duly.tenant("acme", { group });
    const input = job({ name: "acme/a" });
    expect(await acme.saveSchedule({ input })).toMatchObject(held("NOT_FOUND", "group"));
    ok(await duly.client.saveGroup({ input: { name: group, concurrency: 1 } }));
    expect(await acme.saveGroup({ input: { name: group, concurrency: 99 } })).toMatchObject({
      held: true,
    });
    expect(await acme.deleteGroup({ name: group })).toMatchObject({ held: true });
    expect(await acme.saveSchedule({ input })).toMatchObject({
      definition: { group },
      warnings: [],
    });
    ok(await acme.saveGroup({ input: { name: "acme/wide", concurrency: 99 } }));
    expect(await acme.saveSchedule({ input: { ...input, group: "acme/wide" } })).toMatchObject({
      definition: { group },
      revision: 1,
      warnings: [{ code: "GROUP_SET" }],
    });
  },
);

test("a grant from authorize takes the same limits", async () => {
  const grant = { actor: "ann", access: "FULL", prefix: "acme/", maxSchedules: 1 } as const;
  const duly = await startWithTokens({ authorize: () => grant });
  expect(await duly.clientOf("a-session").saveSchedules({ inputs: many(2) })).toMatchObject(
    held("OUT_OF_RANGE", "inputs.1.name"),
  );
});
