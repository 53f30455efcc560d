import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { minute } from "../../support/harness.js";
import { folderWith } from "../../actions/task/support.js";
import { startWithLog } from "./support.js";

const FIXTURES = "test/fixtures/tasks";

function failingTasks() {
  const names = readdirSync(FIXTURES).filter((name) => name.startsWith("fail-"));
  return Object.fromEntries(
    names.map((name) => [name, readFileSync(`${FIXTURES}/${name}`, "utf8")]),
  );
}

describe("tasks as actions", () => {
  test("a task file gets the event, and its return value is the output", async () => {
    const tasks = folderWith({ "echo.ts": "export default (event: object) => event" });
    const duly = await startWithLog({ tasks });
    const payload = JSON.parse('{"__proto__":{"a":1},"text":"\\"😀\\" <b>%\\\\"}');
    await duly.save("copy", { task: "echo" }, { payload });
    await duly.advance(minute(10));

    const [event] = await duly.eventsOf("copy");
    expect(event.output).toEqual({
      id: event.id,
      schedule: "copy",
      origin: "ON_TIME",
      scheduled: minute(10),
      actual: minute(10),
      attempt: 1,
      payload,
      window: null,
      snapshot: null,
    });
    expect(await duly.graphql("{ tasks }")).toEqual({ tasks: ["echo"] });
    expect(await duly.trySave("path", { task: "../echo.ts" })).toMatchObject({
      reason: "NOT_FOUND",
    });
  });

  test("each failing task harms no attempt but its own", async () => {
    const bystander = "export default () => new Promise((done) => setTimeout(done, 1000, 'fine'))";
    const tasks = folderWith({ ...failingTasks(), "bystander.mjs": bystander });
    const duly = await startWithLog({ tasks, taskMemoryBytes: 2 ** 27 });
    const errors = {
      "fail-buffer-oom": /ran out of memory/,
      "fail-heap-oom": /ran out of memory/,
      "fail-exit": /exited early/,
      "fail-late-rejection": /nobody awaited this/,
      "fail-busy-loop": /timed out/i,
      "fail-never-settles": /timed out/i,
    };
    for (const [task, error] of Object.entries(errors)) {
      const timeout = error.test("timed out") ? "2s" : "1m";
      await duly.save(task, { task }, { cadence: { once: minute(10) }, maxAttempts: 1, timeout });
    }
    await duly.save("bystander", { task: "bystander" });
    await duly.advance(minute(20));

    for (const [task, error] of Object.entries(errors)) {
      expect(await duly.eventsOf(task)).toMatchObject([
        { status: "FAILED", attempts: [{ error: expect.stringMatching(error) }] },
      ]);
    }
    const fine = { status: "SUCCEEDED", output: "fine", attempts: [{ error: null }] };
    expect(await duly.eventsOf("bystander")).toMatchObject([fine, fine]);
  });

  test("a task that throws on its 30th run fails that attempt, and the retry succeeds", async () => {
    const tasks = folderWith({ "throws.mjs": failingTasks()["fail-throws.mjs"] });
    const duly = await startWithLog({ tasks });
    await duly.save("throws", { task: "throws" });
    await duly.advance(minute(310));

    const events = await duly.eventsOf("throws");
    expect(events.map(({ attempts }) => attempts.map(({ error }) => error))).toEqual([
      ...Array.from({ length: 29 }, () => [null]),
      ["cycle 30 failed", null],
      [null],
    ]);
  });

  test("an output that cannot be kept fails the event without running it again", async () => {
    let runs = 0;
    const duly = await startWithLog({ tasks: { bill: () => BigInt(++runs) } });
    await duly.save("bill", { task: "bill" });
    await duly.advance(minute(19));

    expect(runs).toBe(1);
    expect(await duly.eventsOf("bill")).toMatchObject([
      { status: "FAILED", attempts: [{ error: expect.stringContaining("did run") }] },
    ]);
  });

  test("a function that never settles times out, and its signal fires", async () => {
    const signals = [];
    const hang = (_, { signal }) => new Promise(() => signals.push(signal));
    const duly = await startWithLog({ tasks: { hang } });
    await duly.save("hang", { task: "hang" }, { timeout: "1s", maxAttempts: 1 });
    await duly.advance(minute(10));

    expect(signals.map(({ aborted }) => aborted)).toEqual([true]);
    expect(await duly.eventsOf("hang")).toMatchObject([{ status: "FAILED" }]);
  });
});
