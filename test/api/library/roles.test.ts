// A web process and a worker on one database.
import { expect, test } from "vitest";
import { createDuly } from "../../../src/index.js";
import { newDatabase, ok, START, startDuly } from "../../support/harness.js";
import { SECRET } from "../../support/receiver.js";
import { failing, gate, job } from "../../support/schedules.js";
import { receiverAnswering, SOON } from "../actions/support.js";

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

test("a problem that a process without notify finds is told by a server that has it", async () => {
  const start = fleet();
  const [chat, program] = [await receiverAnswering(), await receiverAnswering()];
  const alerting = { run: false, notify: [`slack+${chat.url}`, program.url], notifySecret: SECRET };
  const told = () => [chat, program].map(({ deliveries }) => deliveries.length);
  const broken = { task: "failing", maxAttempts: 1 };
  const worker = await start({ tasks: { failing }, schedules: { a: broken, b: broken } });
  const fail = async (name: string) => {
    const { id } = await worker.enqueue(name);
    await expect.poll(() => worker.client.event({ id })).toMatchObject({ status: "FAILED" });
  };
  // The first two fail while the server that alerts is away, as in a restart.
  await fail("a");
  await fail("a");
  await start(alerting);
  await expect.poll(told, SOON).toEqual([1, 2]);
  await fail("b");
  await expect.poll(told, SOON).toEqual([1, 3]);
  expect(chat.deliveries[0].body.text).toContain('"a" has an event that failed for good');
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
