// How late the others are is a benchmark's business. Here what hangs never ends, so they either
// start beside it or not at all.
import { describe, expect, onTestFinished, test } from "vitest";
import { CLOCKS, ok, startDuly } from "../../support/harness.js";
import { startReceiver } from "../../support/receiver.js";
import { events, gate, job, save } from "../../support/schedules.js";

const patiently = { timeout: 30_000 };
const cadence = { once: "2999-01-01T00:00:00Z" };

/** Twenty schedules, each with an event that is due. */
async function runMany(duly, changesOf: (index: number) => object) {
  const inputs = Array.from({ length: 20 }, (_, index) =>
    job({ name: `hang-${index}`, cadence, ...changesOf(index) }),
  );
  ok(await duly.client.saveSchedules({ inputs }));
  for (const { name } of inputs) await duly.client.runSchedule({ name });
}

async function succeeds(duly, changes: object) {
  await save(duly, { cadence, ...changes });
  const { id } = ok<any>(await duly.client.runSchedule({ name: "job" }));
  await expect
    .poll(() => duly.client.event({ id }), patiently)
    .toMatchObject({ status: "SUCCEEDED" });
}

describe.each(CLOCKS)("on the %s clock", (_, clock) => {
  test("a task that hangs on many schedules keeps to the concurrency, and stops no other", async () => {
    const hang = gate();
    const duly = await startDuly({
      tasks: { hang: hang.task, work: () => {} },
      concurrency: 4,
      clock,
    });
    await runMany(duly, () => ({ action: { task: "hang" } }));
    await succeeds(duly, { action: { task: "work" } });
    expect(hang.calls).toHaveLength(4);
    hang.open();
    await expect.poll(() => events(duly, { status: ["SUCCEEDED"] }), patiently).toHaveLength(21);
    expect(hang.calls).toHaveLength(20);
  });

  test.each([
    ["one URL, beside another on its origin", () => "", true],
    ["a URL for each schedule, beside another origin", (index) => `/${index}`, false],
  ])("a receiver that hangs on %s", async (_, pathOf, isSameOrigin) => {
    const duly = await startDuly({ concurrency: 4, clock });
    const [hanging, healthy] = [await startReceiver(), await startReceiver()];
    onTestFinished(() => Promise.all([hanging.close(), healthy.close()]).then(() => {}));
    hanging.otherwise = (response, { path }) => path.endsWith("/ok") && response.end();
    await runMany(duly, (index) => ({ action: { webhook: { url: hanging.url + pathOf(index) } } }));
    await succeeds(duly, {
      action: { webhook: { url: `${(isSameOrigin ? hanging : healthy).url}/ok` } },
    });
    expect(hanging.deliveries.filter(({ path }) => !path.endsWith("/ok"))).toHaveLength(4);
  });

  test("an event with no action needs no slot, even where there is only one", async () => {
    const hang = gate();
    const duly = await startDuly({ tasks: { hang: hang.task }, concurrency: 1, clock });
    await runMany(duly, () => ({ action: { task: "hang" } }));
    await succeeds(duly, {});
    expect(await events(duly, { status: ["RUNNING"] })).toHaveLength(1);
    hang.open();
  });

  test("a waiting schedule whose action is mended no longer waits for the old one", async () => {
    const hang = gate();
    const duly = await startDuly({
      tasks: { hang: hang.task, work: () => {} },
      concurrency: 4,
      clock,
    });
    await runMany(duly, () => ({ action: { task: "hang" } }));
    await save(duly, { name: "hang-19", cadence, action: { task: "work" } });
    await expect.poll(() => events(duly, { status: ["SUCCEEDED"] }), patiently).toHaveLength(1);
    hang.open();
  });

  test("a backlog of many schedules on one task does not all come before another task", async () => {
    const [busy, work] = [gate(), gate()];
    const tasks = { busy: busy.task, work: work.task };
    const duly = await startDuly({ tasks, concurrency: 1, clock });
    await runMany(duly, () => ({ action: { task: "busy" } }));
    await save(duly, { cadence, action: { task: "work" } });
    await duly.client.runSchedule({ name: "job" });
    work.open();
    busy.open();
    await work.called(1);
    expect(busy.calls.length).toBeLessThan(5);
  });

  test.each(["QUEUE", "ALLOW"])(
    "a backlog under %s takes turns with another schedule of its task",
    async (overlap) => {
      const work = gate();
      const duly = await startDuly({ tasks: { work: work.task }, concurrency: 1, clock });
      const action = { task: "work" };
      await save(duly, { cadence, action, overlap });
      await save(duly, { name: "other", cadence, action });
      for (const name of [...Array(20).fill("job"), "other"])
        await duly.client.runSchedule({ name });
      work.open();
      await work.called(21);
      expect(work.calls.findIndex(({ event }) => event.schedule === "other")).toBeLessThan(4);
    },
  );

  test("a hanging ALLOW schedule that fills every slot does not stop another of its task", async () => {
    const hang = gate();
    const work = (event, context) =>
      event.schedule === "hangs" ? hang.task(event, context) : null;
    const duly = await startDuly({ tasks: { work }, concurrency: 2, clock });
    await save(duly, { name: "hangs", cadence, action: { task: "work" }, overlap: "ALLOW" });
    for (let runs = 0; runs < 5; runs++) await duly.client.runSchedule({ name: "hangs" });
    await hang.called(2);
    await succeeds(duly, { action: { task: "work" } });
    expect(hang.calls).toHaveLength(2);
    hang.open();
  });
});
