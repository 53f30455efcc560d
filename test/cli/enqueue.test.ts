import { afterEach, expect, test } from "vitest";
import { createClient } from "../../src/client/index.js";
import { minute, ok, START } from "../support/harness.js";
import { cleanUp, startServer } from "../support/process.js";
import { duly, fileWith } from "./support.js";

afterEach(cleanUp);

const held = (text: string) => ({ status: 2, stdout: "", stderr: expect.stringContaining(text) });

test("jobs are enqueued, found, hurried and cancelled by their keys", async () => {
  const { url } = await startServer(["--clock", START]);
  const client = createClient({ url });
  ok(await client.saveSchedule({ input: { name: "mail", cadence: { onDemand: true } } }));
  const run = (...args: string[]) => duly(args, { DULY_URL: url });
  const out = async (...args: string[]) => (await run(...args)).stdout;

  const ada = ["enqueue", "mail", "--key", "ada", "--in", "1h"];
  const id = (await out(...ada, "--payload", '{"n":1}')).trim();
  ok(await client.advanceClock({ to: minute(5) }));
  expect(await out(...ada, "--payload", '{"n":1}')).toBe(`${id}\n`);
  expect(await client.event({ id })).toMatchObject({ scheduled: minute(60), payload: { n: 1 } });
  expect(await run(...ada, "--payload", "2")).toEqual(held("Add --if-exists keep or"));
  expect(await out(...ada, "--payload", "2", "--if-exists", "replace")).not.toContain(id);
  await run(
    "enqueue",
    "mail",
    "--key",
    "bob",
    "--at",
    "2026-01-01T03:00",
    "--time-zone",
    "Europe/Berlin",
  );

  const file = fileWith(
    '\uFEFF[{"key":"bob"},\r\n{"key":"eve","at":"2026-02-01T00:00:00Z"}]',
    "jobs.json",
  );
  expect(await out("enqueue", "mail", "--jobs", file)).toBe(
    "Enqueued: 1 added, 0 replaced, 1 kept.\n",
  );
  expect(await out("events", "mail")).toBe("No events.\n");
  expect(await out("events", "--upcoming", "--status", "pending")).toMatch(
    /ada +PENDING +2026-01-01T01:05:00Z.*\n.*bob +PENDING +2026-01-01T02:00:00Z.*\n.*eve/,
  );
  expect(await out("cancel", "mail", "--key", "bob")).toBe("Cancelled 1 event.\n");
  expect(await out("retry", "mail", "--now")).toBe("Retried 0 events.\n");
  expect(await out("retry", "mail", "--key", "eve", "--now")).toBe("Retried 1 event.\n");
  ok(await client.advanceClock({ to: minute(5) }));
  expect(await out("events", "--key", "eve")).toMatch(/eve +SUCCEEDED/);

  expect(await run("enqueue", "male")).toEqual(held('no schedule called "male"'));
  expect(await run("enqueue", "mail", "--in", "soon")).toEqual(held('"soon"'));
  expect(await run("enqueue", "mail", "--at", "2026-03-01")).toEqual(held("has no zone"));
  expect(await run("enqueue", "mail", "--payload", "{n:1}")).toEqual(held("not JSON"));
  expect(await run("enqueue", "mail", "--key", "k".repeat(201))).toEqual(held("200 characters"));
  expect(await run("enqueue", "mail", "--jobs", fileWith("{}\n{}"))).toEqual(
    held("not a JSON list"),
  );
  expect(await run("enqueue", "mail", "--jobs", fileWith('[{"userId":1}]'))).toMatchObject({
    stderr: expect.stringContaining('"userId" is not defined'),
  });
  expect((await client.events()).totalCount).toBe(4);
});
