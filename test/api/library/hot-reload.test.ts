import { expect, onTestFinished, test, vi } from "vitest";
import { newDatabase, ok, startDuly } from "../../support/harness.js";
import { stored } from "../../support/stored.js";

async function loadTwice(mode: string) {
  vi.stubEnv("NODE_ENV", mode);
  onTestFinished(() => void vi.unstubAllEnvs());
  const db = newDatabase();
  const schedules = {
    s: { task: "work", cadence: { once: "2999-01-01T00:00:00Z" }, catchUp: "REPLAY" },
  };
  const load = (tasks) => startDuly({ db, clock: undefined, tasks, schedules });
  return [await load({ work: () => "old" }), await load({ work: () => "new", added() {} })];
}

test("in development a second instance replaces the first, whose handle goes on working", async () => {
  const [first] = await loadTwice("development");
  expect(await first.client.tasks()).toEqual(["added", "work"]);
  expect(await stored(first.db, "select id from {duly_servers}")).toHaveLength(1);
  for (let run = 0; run < 10; run++) ok(await first.client.runSchedule({ name: "s" }));
  const outputs = async () =>
    (await first.graphql("{ events { nodes { output } } }")).events.nodes.map(
      ({ output }) => output,
    );
  await expect.poll(outputs).toEqual(Array(10).fill("new"));
});

test("in production two instances in one process are two servers", async () => {
  const [first] = await loadTwice("production");
  expect(await stored(first.db, "select id from {duly_servers}")).toHaveLength(2);
});
