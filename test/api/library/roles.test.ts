// A web process and a worker on one database.
import { expect, test } from "vitest";
import { createDuly } from "../../../src/index.js";
import { newDatabase, ok, START, startDuly } from "../../support/harness.js";
import { gate, job } from "../../support/schedules.js";

function fleet() {
  const db = newDatabase();
  return (options) => startDuly({ db, clock: undefined, ...options });
}

test("with run: false it enqueues and is ready, and its work waits for a worker", async () => {
  const start = fleet();
  const schedules = {
    mail: { task: "send" },
    tick: { cadence: { every: "1s" }, catchUp: "REPLAY" },
  };
  const web = await start({ run: false, schedules, tasks: { send: () => "web" } });
  const { id } = await web.enqueue("mail");
  expect((await web.fetch(new Request("http://localhost/readyz"))).status).toBe(200);
  const tick = () => web.client.schedule({ name: "tick" });
  await expect.poll(async () => (await tick()).tally.undecided).toBeGreaterThan(0);
  expect((await web.client.events()).nodes).toMatchObject([{ id, status: "PENDING" }]);
  expect(await web.client.schedule({ name: "mail" })).toMatchObject({ health: "STALLED" });

  await start({ schedules, tasks: { send: () => "worker" } });
  await expect.poll(() => web.client.event({ id })).toMatchObject({ output: "worker" });
  await expect.poll(() => web.client.schedule({ name: "mail" })).toMatchObject({ health: "OK" });
});

test("any process accepts a task that a live server has", async () => {
  const start = fleet();
  const web = await start({ run: false });
  const save = (name: string, task: string) =>
    web.client.saveSchedule({ input: job({ name, action: { task } }) });
  const worker = await start({ tasks: { send() {} } });
  ok(await save("a", "send"));
  expect(await web.client.tasks()).toEqual(["send"]);
  expect(await save("b", "sned")).toMatchObject({ reason: "NOT_FOUND", choices: ["send"] });
  await worker.close();
  expect(await save("b", "send")).toMatchObject({ reason: "NOT_FOUND" });
});

test("shutdownTimeout cuts short even an attempt that would be waited for", async () => {
  const { task, called } = gate();
  const schedules = { once: { task: "hang", maxAttempts: 1 } };
  const duly = await startDuly({ tasks: { hang: task }, schedules, shutdownTimeout: "0s" });
  const { id } = await duly.enqueue("once");
  await called(1);
  expect(await (await duly.restart()).client.event({ id })).toMatchObject({
    status: "FAILED",
    attempts: [{ error: expect.stringMatching(/shut down/) }],
  });
});

test.each([
  [{ run: "false" }, /run must be true or false/],
  [{ run: false, clock: START }, /nothing would ever run/],
  [{ shutdownTimeout: "2d" }, /shutdownTimeout is over the limit/],
  [{ shutdownTimeout: 30 }, /"30"/],
])("the options %j are refused", async (options, message) => {
  await expect(createDuly({ db: ":memory:", ...options })).rejects.toThrow(message);
});

test("a payload with no action warns", async () => {
  const duly = await startDuly({ tasks: { send() {} } });
  const codesOf = async (fields) =>
    ok(await duly.client.saveSchedule({ input: job(fields) })).warnings.map(({ code }) => code);
  expect(await codesOf({ payload: { to: "ada" } })).toEqual(["NO_ACTION"]);
  expect((await duly.client.schedules()).nodes).toMatchObject([
    { warnings: [{ code: "NO_ACTION" }] },
  ]);
  expect(await codesOf({ payload: { to: "ada" }, action: { task: "send" } })).toEqual([]);
  expect(await codesOf({})).toEqual([]);
});
