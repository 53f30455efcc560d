import { expect, test } from "vitest";
import { createClient } from "../../../src/client/index.js";
import { minute, ok, startDuly } from "../../support/harness.js";
import { events, job, pauseBetween, save, status } from "../../support/schedules.js";
import { TOKENS } from "../actions/support.js";

test("checkSchedules tells what a save would change, and changes nothing", async () => {
  const duly = await startDuly({ clock: minute(35) });
  await save(duly, { payload: "old" });
  await save(duly, { name: "same" });
  ok(await duly.client.endSchedule({ name: "same", note: "Churned" }));
  const stored = await duly.client.schedules();
  const inputs = [
    job({ payload: "new", group: "coming" }),
    job({ name: "same", cadence: { every: "PT10M" } }),
    job({ name: "new", since: minute(0), snapshotFilter: "coming", anchor: "ACTUAL" }),
  ];
  expect(
    await duly.client.checkSchedules({ inputs, groups: ["coming"], filters: ["coming"] }),
  ).toMatchObject({
    edits: [
      { before: { payload: "old", group: null }, after: { payload: "new", group: "coming" } },
      { before: null, after: { name: "new", payload: null, maxAttempts: 5 } },
    ],
    ended: [{ name: "same", note: "Churned" }],
    warnings: [
      { code: "NO_ACTION", field: "inputs.0.action" },
      { code: "STILL_ENDED", field: "inputs.1" },
    ],
  });
  expect(await duly.client.schedules()).toEqual(stored);
  expect(await events(duly)).toEqual([]);
  expect(await status(duly, "new")).toBeNull();
});

test("checkSchedules is held where the save is", async () => {
  const duly = await startDuly();
  await save(duly);
  await pauseBetween(duly, 5, 25);
  for (const input of [job({ group: "unknown" }), job({ cadence: { every: "1h" } })]) {
    const checked = await duly.client.checkSchedules({ inputs: [input] });
    expect(checked).toMatchObject({ held: true });
    expect(checked).toEqual(await duly.client.saveSchedules({ inputs: [input] }));
  }
});

test("a read-only token can check a save, and learns nothing of a stored secret by it", async () => {
  const duly = await startDuly(TOKENS);
  const url = "https://hooks.example/s3cret";
  const headers = [{ name: "x-key", value: "hunter2" }];
  await save(duly, { action: { webhook: { url, secretUrl: true, headers } } });
  const stored = await duly.client.schedules();
  const reader = createClient({
    url: "http://localhost",
    fetch: (...request) => duly.fetch(new Request(...request)),
    token: TOKENS.readToken,
  });
  const check = async (webhook: object, more = {}) =>
    ok(await reader.checkSchedules({ inputs: [job({ action: { webhook }, ...more })] })).edits;

  expect(await check({ url, headers })).toEqual([]);
  expect(
    await check({ url: `${url}-guess`, headers: [{ name: "x-key", value: "guess" }] }),
  ).toEqual([]);
  expect(await check({ url }, { jitter: "1s" })).toMatchObject([{ after: { jitter: "1s" } }]);
  expect(await check({ url: "https://other.example/a" })).toHaveLength(1);
  const unmarked = await check({ url: "https://hooks.example", secretUrl: false });
  expect(unmarked).toHaveLength(1);
  expect(JSON.stringify(unmarked)).not.toMatch(/s3cret|hunter2/);

  await expect(reader.saveSchedules({ inputs: [job()] })).rejects.toMatchObject({
    code: "FORBIDDEN",
  });
  expect(await duly.client.schedules()).toEqual(stored);
});
