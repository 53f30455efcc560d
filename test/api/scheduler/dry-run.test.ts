import { expect, test } from "vitest";
import { startDuly } from "../../support/harness.js";

const input = { mode: "replay", triggers: [10, 20], pause: 5, resume: 25, interval: 10 };

test("catchUp keeps the order given, and misses `pause < t <= resume`", async () => {
  const { client } = await startDuly();
  expect(
    await client.catchUp({
      input: { ...input, mode: "future-only", triggers: [25, 5, 7.5, 26, 7.5] },
    }),
  ).toMatchObject({
    skipped: [25, 7.5, 7.5],
    events: [{ scheduled: 30, actual: 30 }],
  });
  expect(
    await client.catchUp({
      input: { ...input, triggers: [], pause: 0, resume: 0.3, interval: 0.1 },
    }),
  ).toMatchObject({ events: [{ scheduled: 0.4 }] });
  expect(await client.catchUp({ input: { ...input, pause: -30, resume: -25 } })).toMatchObject({
    events: [{ scheduled: -20 }],
  });
});

test("catchUp holds what it would have to guess, on either path", async () => {
  const { client } = await startDuly();
  const cases = [
    [{ mode: "REPLAY" }, "INVALID", "mode"],
    [{ triggers: null }, "MISSING", "triggers"],
    [{ pause: null }, "MISSING", "pause"],
    [{ interval: 0 }, "OUT_OF_RANGE", "interval"],
    [{ resume: 4 }, "OUT_OF_RANGE", "resume"],
    [{ resume: 1e300 }, "OUT_OF_RANGE", "interval"],
    [{ triggers: Array.from({ length: 100_001 }, () => 1) }, "OUT_OF_RANGE", "triggers"],
  ];
  for (const [changes, reason, field] of cases as any) {
    for (const path of ["REQUIRED", "FAULTY"] as const) {
      expect(await client.catchUp({ input: { ...input, ...changes }, path })).toMatchObject({
        held: true,
        reason,
        field,
      });
    }
  }
});
