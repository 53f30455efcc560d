import * as v from "valibot";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { defineTask } from "../../../src/index.js";
import { minute, ok, startDuly } from "../../support/harness.js";
import { gate } from "../../support/schedules.js";
import { startWithLog } from "../actions/support.js";

describe.each([
  ["Zod", z.object({ n: z.number(), unit: z.string().default("kg") })],
  ["Valibot", v.object({ n: v.number(), unit: v.optional(v.string(), "kg") })],
])("a task with a schema from %s", (_, payload) => {
  const weigh = defineTask({ payload, run: ({ payload: { n, unit } }) => `${n} ${unit}` });

  test("gets what the schema gives out", async () => {
    const duly = await startWithLog({ tasks: { weigh } });
    await duly.save("s", { task: "weigh" }, { payload: { n: 2 } });
    await duly.advance(minute(10));
    expect(await duly.eventsOf("s")).toMatchObject([{ output: "2 kg" }]);
  });

  test("fails with no retry on a payload that was stored before it had the schema", async () => {
    const before = await startWithLog({ tasks: { weigh: () => {} } });
    await before.save("s", { task: "weigh" }, { payload: { n: "two" } });
    await before.close();
    const duly = await startWithLog({ db: before.db, tasks: { weigh } });
    await duly.advance(minute(19));
    expect(await duly.eventsOf("s")).toMatchObject([
      {
        status: "FAILED",
        attempts: [{ error: expect.stringMatching(/^payload\.n does not fit/) }],
      },
    ]);
  });
});

test("defineTask refuses what is no schema, and a missing function", () => {
  expect(() => defineTask({ payload: { n: "number" }, run() {} })).toThrow(/Standard Schema/);
  expect(() => defineTask(() => {})).toThrow(/`run` function/);
});

test("a function's log has its lines, and then the stack of what it threw", async () => {
  function charge({ attempt }, { log }) {
    log("Attempt", attempt, { card: "visa" });
    if (attempt === 1) throw new Error("declined");
  }
  const duly = await startWithLog({ tasks: { charge, quiet() {} } });
  await duly.save("charge", { task: "charge" });
  await duly.save("quiet", { task: "quiet" });
  await duly.advance(minute(15));
  const [[first, second]] = await duly.attemptsOf("charge");
  expect(first.log).toMatch(/^Attempt 1 { card: 'visa' }\nError: declined\n +at charge /);
  expect(second.log).toBe("Attempt 2 { card: 'visa' }\n");
  expect(await duly.attemptsOf("quiet")).toMatchObject([[{ log: null }]]);
});

test("without a logger, an event that fails for good is one line on standard error", async () => {
  const printed = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => printed.mockRestore());
  const fail = () => Promise.reject(new Error("no\n\u001b[31mway"));
  const duly = await startDuly({ log: undefined, tasks: { fail } });
  const input = { name: "s", cadence: { every: "10m" }, catchUp: "REPLAY", maxAttempts: 2 };
  ok(await duly.client.saveSchedule({ input: { ...input, action: { task: "fail" } } }));
  await duly.advance(minute(15));
  expect(printed.mock.calls).toEqual([
    ["duly: %s %s", "An event failed for good", expect.stringContaining("no\\n\\u001b[31mway")],
  ]);
});

test("without a logger, a declared schedule that would leave work undone is named on standard error", async () => {
  const printed = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => printed.mockRestore());
  const hourly = { cadence: { every: "1h" }, catchUp: "LATEST" } as const;
  const window = { from: "now-1h", to: "now", timeZone: "UTC" };
  await startDuly({
    log: undefined,
    tasks: { work() {} },
    schedules: {
      digest: { ...hourly, payload: { to: "team" } },
      fine: { task: "work" },
      sync: { ...hourly, task: "work", window, anchor: "SCHEDULED" },
      welcome: {},
    },
  });
  expect(printed.mock.calls.map((call) => call.slice(1).join(" "))).toEqual([
    expect.stringMatching(/^In "digest".*NO_ACTION/),
    expect.stringMatching(/^In "sync".*WINDOW_GAP/),
    expect.stringMatching(/^In "welcome".*NO_ACTION/),
  ]);
});

test("a task can enqueue while close waits for it, and later calls say that Duly is closed", async () => {
  const begun = gate();
  let enqueued;
  const chain = async (...given) => {
    await begun.task(...given);
    enqueued = await duly.enqueue("next");
  };
  const duly = await startDuly({
    clock: undefined,
    tasks: { chain },
    schedules: { first: { task: "chain" }, next: { task: "chain" } },
  });
  await duly.enqueue("first");
  await begun.called(1);
  const closed = duly.close();
  begun.open();
  await closed;
  expect(enqueued).toMatchObject({ added: 1 });
  await expect(duly.enqueue("next")).rejects.toThrow("Duly is closed");
  await expect(duly.cancel("next", "key")).rejects.toThrow("Duly is closed");
});
