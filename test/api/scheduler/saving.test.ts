import { describe, expect, test } from "vitest";
import { minute, ok, START, startDuly } from "../../support/harness.js";
import { events, job, ledger, pauseBetween, save, status } from "../../support/schedules.js";

const window = { last: 7, unit: "DAY", includeCurrent: true, timeZone: "UTC" };
const nested = (levels) => (levels === 0 ? 1 : [nested(levels - 1)]);

test("the same definition again changes nothing, however it is spelled", async () => {
  const duly = await startDuly();
  const first = job({ payload: { a: 1, b: 2 }, window, anchor: "SCHEDULED" });
  expect(
    await duly.client.saveSchedules({ inputs: [first, job({ name: "other" })] }),
  ).toMatchObject({ added: 2 });
  const respelled = {
    ...first,
    cadence: { every: "PT10M" },
    payload: { b: 2, a: 1 },
    grace: "60s",
    maxAttempts: 5,
  };
  expect(
    await duly.client.saveSchedules({ inputs: [respelled, job({ name: "other", payload: 1 })] }),
  ).toMatchObject({ added: 0, changed: 1, unchanged: 1 });
});

test("a definition can be read and saved back", async () => {
  const duly = await startDuly();
  const { definition } = await save(duly, {
    action: { webhook: { url: "https://example.com/hook" } },
    window,
    anchor: "ACTUAL",
    payload: [null],
  });
  expect(definition).toMatchObject({
    grace: "1m",
    overlap: "QUEUE",
    maxAttempts: 5,
    retryDelay: "10s",
    timeout: "5m",
  });
  const input = JSON.parse(
    JSON.stringify(definition, (key, value) => (key === "__typename" ? undefined : value)),
  );
  expect(await duly.client.saveSchedules({ inputs: [input] })).toMatchObject({ unchanged: 1 });
});

test("saveSchedules is all or nothing, and names the input at fault", async () => {
  const duly = await startDuly();
  const held = (inputs) => duly.client.saveSchedules({ inputs });
  expect(await held([job(), job({ name: "bad", cadence: { cron: "0 9 * * *" } })])).toMatchObject({
    reason: "MISSING",
    field: "inputs.1.cadence.timeZone",
  });
  expect(await held([job(), job()])).toMatchObject({ reason: "INVALID", field: "inputs.1.name" });
  expect(
    await held(Array.from({ length: 1001 }, (_, index) => job({ name: `job ${index}` }))),
  ).toMatchObject({ reason: "OUT_OF_RANGE", field: "inputs" });
  expect(await status(duly)).toBeNull();
});

test("bad input is held at its field", async () => {
  const duly = await startDuly();
  const cases = [
    [{ name: " " }, "MISSING", "name"],
    [{ name: "😀".repeat(201) }, "OUT_OF_RANGE", "name"],
    [{ name: "a\0b" }, "INVALID", "name"],
    [{ description: "\ud800" }, "INVALID", "description"],
    [{ cadence: { once: START } }, "OUT_OF_RANGE", "cadence.once"],
    [{ grace: "soon" }, "INVALID", "grace"],
    [{ timeout: "0s" }, "OUT_OF_RANGE", "timeout"],
    [{ maxAttempts: 0 }, "OUT_OF_RANGE", "maxAttempts"],
    [{ catchUpLimit: 0 }, "OUT_OF_RANGE", "catchUpLimit"],
    [{ action: {} }, "MISSING", "action"],
    [{ action: { task: "a", webhook: { url: "https://example.com" } } }, "INVALID", "action"],
    [{ action: { task: "../a" } }, "NOT_FOUND", "action.task"],
    [{ payload: "x".repeat(256 * 1024) }, "OUT_OF_RANGE", "payload"],
    [{ payload: JSON.parse(`{"id": 12345678901234567890}`) }, "INVALID", "payload"],
    [{ payload: nested(33) }, "OUT_OF_RANGE", "payload"],
    [{ window }, "MISSING", "anchor"],
    [{ window, snapshotFilter: "week", anchor: "ACTUAL" }, "INVALID", "window"],
    [{ snapshotFilter: "week", anchor: "ACTUAL" }, "NOT_FOUND", "snapshotFilter"],
  ] as const;
  for (const [changes, reason, field] of cases) {
    expect(await duly.client.saveSchedule({ input: job(changes) })).toMatchObject({
      reason,
      field,
    });
  }
  expect((await duly.client.schedules()).totalCount).toBe(0);
});

test("odd text comes back unchanged", async () => {
  const duly = await startDuly();
  const name = `"it's" 😀 <b>100%</b> \\ __proto__`;
  const payload = JSON.parse(
    `{"__proto__": {"a": "\\u0000"}, "held": true, "text": ${JSON.stringify(name)}}`,
  );
  await save(duly, { name, description: name, payload });
  await save(duly, { name: "__proto__" });
  await duly.advance(minute(10));
  const paused = ok(await duly.client.pauseSchedule({ name, note: name }));
  expect(paused).toMatchObject({ name, note: name, definition: { description: name } });
  expect(JSON.stringify((await events(duly, { schedule: name }))[0].payload)).toBe(
    JSON.stringify(payload),
  );
  expect(await duly.client.schedule({ name: "a\0b" })).toBeNull();
  expect(await events(duly, { schedule: "\0", prefix: "\0" })).toEqual([]);
  expect(await duly.client.pauseSchedule({ name: "__proto__", note: "\0" })).toMatchObject({
    reason: "INVALID",
  });
});

describe("an edit", () => {
  test("applies a new cadence strictly after it, and leaves history alone", async () => {
    const duly = await startDuly();
    await save(duly, { catchUp: "FUTURE_ONLY" });
    await duly.advance(minute(28), true);
    await save(duly, { cadence: { every: "7m", start: minute(-70) } });
    await duly.advance(minute(36));
    expect(await ledger(duly)).toEqual([
      "10 SKIPPED FUTURE_ONLY",
      "20 SKIPPED FUTURE_ONLY",
      "35 ON_TIME",
    ]);
  });

  test("never resumes, and cannot change the cadence over undecided triggers", async () => {
    const duly = await startDuly();
    await save(duly);
    await pauseBetween(duly, 5, 15);
    expect(await save(duly, { catchUp: "LATEST" })).toMatchObject({ state: "PAUSED" });
    expect(
      await duly.client.saveSchedule({ input: job({ cadence: { every: "1h" } }) }),
    ).toMatchObject({ reason: "CONFLICT", field: "cadence" });
  });

  test("keeps a `once` that has fired, and revives the schedule with a new one", async () => {
    const duly = await startDuly();
    await save(duly, { cadence: { once: minute(5) } });
    await duly.advance(minute(10));
    expect(await save(duly, { cadence: { once: minute(5) }, description: "done" })).toMatchObject({
      state: "ENDED",
    });
    expect(await save(duly, { cadence: { once: minute(15) } })).toMatchObject({
      state: "ACTIVE",
      next: minute(15),
    });
  });
});

test("deleting needs `withHistory` once there are events, and a namesake starts afresh", async () => {
  const duly = await startDuly();
  const { id } = await save(duly, { cadence: { every: "1s" } });
  await save(duly, { name: "unused", cadence: { every: "1d" } });
  await duly.advance(minute(45), true);
  const [event] = await events(duly);
  expect(await duly.client.deleteSchedule({ name: "job" })).toMatchObject({
    reason: "CONFLICT",
    field: "withHistory",
  });
  expect(await duly.client.deleteSchedule({ name: "job", withHistory: true })).toMatchObject({
    id,
  });
  expect(await duly.client.deleteSchedule({ name: "unused" })).toMatchObject({
    __typename: "Deletion",
  });
  expect(await duly.client.event({ id: event.id })).toBeNull();
  expect((await save(duly)).id).not.toBe(id);
  expect(await events(duly)).toEqual([]);
});
