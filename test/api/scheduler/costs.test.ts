// What a request or a subscriber must not make the database do.
import { setMaxListeners } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { openApp } from "../../../src/app/app.js";
import { createClient } from "../../../src/client/index.js";
import { minute, newDatabase, START } from "../../support/harness.js";
import { job } from "../../support/schedules.js";

async function start(tasks = {}) {
  const app = await openApp({ db: newDatabase(), clock: START, tasks });
  onTestFinished(() => app.close());
  const client = createClient({ url: "http://localhost/graphql", fetch: app.handler.trustedFetch });
  return { client, reads: vi.spyOn(app.services.db.read, "run") };
}

test("a list reads outputs only when they are asked for", async () => {
  const { client, reads } = await start({ talk: () => "a long story" });
  await client.saveSchedule({ input: job({ action: { task: "talk" } }) });
  await client.advanceClock({ to: minute(20) });
  const rowsRead = async (fields: string) => {
    reads.mockClear();
    await client.request(`{ events { nodes { ${fields} } } }`);
    return JSON.stringify(reads.mock.settledResults.map(({ value }) => value?.rows));
  };
  expect(await rowsRead("id attempts { number }")).not.toContain("a long story");
  expect(await rowsRead("output")).toContain("a long story");
});

test("subscribers to quiet schedules cost no query each while another is busy", async () => {
  const { client, reads } = await start();
  await client.saveSchedule({ input: job() });
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  onTestFinished(() => stop.abort());
  const listen = (schedule: string) =>
    new Promise<{ first: Promise<unknown> }>((resolve) => {
      const options = { signal: stop.signal, onConnect: () => resolve({ first }) };
      const first = client.eventChanged({ schedule }, options).next();
    });
  await Promise.all(Array.from({ length: 100 }, (_, index) => listen(`quiet ${index}`)));
  const { first } = await listen("job");
  reads.mockClear();
  await client.runSchedule({ name: "job" });
  expect(await first).toMatchObject({ value: { origin: "MANUAL" } });
  expect(reads.mock.calls.length).toBeLessThan(50);
});
