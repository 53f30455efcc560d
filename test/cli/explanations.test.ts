// Where a command finds or does nothing, it says why.
import { join } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { createDuly } from "duly";
import { type Client, createClient } from "../../src/client/index.js";
import { ok, START } from "../support/harness.js";
import { cleanUp, startServer, temporaryFolder } from "../support/process.js";
import { duly, scriptsFolder } from "./support.js";

let url: string;
let client: Client;

beforeAll(async () => {
  const db = join(temporaryFolder(), "duly.db");
  const hang = "echo waiting; sleep 600";
  const before = await createDuly({
    db,
    clock: START,
    commands: scriptsFolder({ hang, gone: "" }),
  });
  for (const name of ["hang", "gone"]) {
    const action = { command: { name } };
    const input = { name, cadence: { every: "1d" }, catchUp: "REPLAY", action } as const;
    ok(await before.client.saveSchedule({ input }));
  }
  await before.close();
  ({ url } = await startServer([
    "--db",
    db,
    "--clock",
    START,
    "--commands",
    scriptsFolder({ hang }),
  ]));
  client = createClient({ url });
});
afterAll(cleanUp);

const run = (...args: string[]) => duly(args, { DULY_URL: url });

test("run --wait names the command that no server has", async () => {
  let cancelled: Promise<unknown> | undefined;
  const { stderr } = await duly(["run", "gone", "--wait"], { DULY_URL: url }, () => {
    cancelled ??= client.cancelEvents({ where: { schedule: "gone" } });
  });
  await cancelled;
  expect(stderr).toContain('No running server has the command "gone"');
});

test("logs finds an aborted attempt behind events that were cancelled before they began", async () => {
  const { id } = ok(await client.runSchedule({ name: "hang" }));
  await vi.waitFor(
    async () => expect((await client.event({ id })).attempts[0].log).toBeTruthy(),
    30_000,
  );
  await run("run", "hang");
  await run("cancel", "hang");
  await run("abort", "hang");
  expect(await run("logs", "hang")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^waiting/),
  });
});

test("a mistyped prefix or note does not pass for success", async () => {
  expect(await run("status", "--prefix", "hnag")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('starts with "hnag"'),
  });
  await run("pause", "--prefix", "hang", "--note", "deploy");
  const resume = ["resume", "--prefix", "hang", "--note"];
  expect((await run(...resume, "depoly")).stderr).toContain('with the note "depoly"');
  expect(await run(...resume, "deploy")).toMatchObject({
    stdout: "Resumed 1 schedule.\n",
    stderr: "",
  });
});
