import { AsyncLocalStorage } from "node:async_hooks";
import { expect, test } from "vitest";
import { minute, ok, START, startDuly } from "../../support/harness.js";

const tenant = new AsyncLocalStorage<string>();
const input = (name: string, every = "1m") => ({
  name,
  cadence: { every },
  catchUp: "REPLAY" as const,
  action: { task: "note" },
});

test.each([START, undefined])(
  "no task runs in a caller's context, with the clock at %s",
  async (clock) => {
    const seen: unknown[] = [];
    const tasks = { note: () => void seen.push(tenant.getStore()) };
    const duly = await tenant.run("host", () => startDuly({ clock, tasks }));
    await tenant.run("a", async () => {
      ok(await duly.client.saveSchedule({ input: input("steady", "1s") }));
      ok(await duly.client.runSchedule({ name: "steady" }));
      expect(tenant.getStore()).toBe("a");
    });
    await tenant.run("b", () =>
      duly.post('mutation { runSchedule(name: "steady") { __typename } }'),
    );
    if (clock) await tenant.run("c", () => duly.advance(minute(1 / 60)));
    await expect.poll(() => seen.length, { timeout: 30_000 }).toBeGreaterThanOrEqual(3);
    expect(new Set(seen)).toEqual(new Set([undefined]));
  },
);

test("a context that a task enters reaches no other task", async () => {
  const seen: unknown[] = [];
  const note = (event) => {
    seen.push(tenant.getStore());
    tenant.enterWith(event.schedule);
  };
  const duly = await startDuly({ tasks: { note } });
  ok(await duly.client.saveSchedules({ inputs: [input("a"), input("b")] }));
  await duly.advance(minute(2));
  expect(seen).toEqual(Array(4).fill(undefined));
});
