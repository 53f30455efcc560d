import { expect, test } from "vitest";
import { minute, ok, startDuly } from "../../support/harness.js";
import { events, job, pauseBetween, save, status } from "../../support/schedules.js";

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
    warnings: [{ code: "STILL_ENDED", field: "inputs.1" }],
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
