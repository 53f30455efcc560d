import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, expect, test, vi } from "vitest";
import { SAVE, schedule } from "../server/support.js";
import { cleanUp, startServer, temporaryFolder } from "../support/process.js";

afterEach(cleanUp);

const WAITS_FOR_A_FILE = `
  import { existsSync, writeFileSync } from "node:fs";
  export default async ({ payload }) => {
    writeFileSync(payload + "/started", "");
    while (!existsSync(payload + "/go")) await new Promise((done) => setTimeout(done, 20));
  };`;
const RUN = 'mutation { runSchedule(name: "a") { __typename } }';
const EVENTS = "{ events { nodes { status attempts { error } } } }";
const eventually = (check) => vi.waitFor(check, { timeout: 20_000 });

/** A server whose one schedule is in the middle of an attempt. */
async function busyServer(timeout: string) {
  const cwd = temporaryFolder();
  mkdirSync(join(cwd, "tasks"));
  writeFileSync(join(cwd, "tasks/wait.mjs"), WAITS_FOR_A_FILE);
  const start = () => startServer(["--tasks", "tasks", "--shutdown-timeout", timeout], { cwd });
  const server = await start();
  const cadence = { once: "2999-01-01T00:00:00Z" };
  await server.query(
    SAVE,
    schedule("a", { cadence, action: { task: "wait" }, payload: cwd, maxAttempts: 1 }),
  );
  await server.query(RUN);
  await eventually(() => expect(existsSync(join(cwd, "started"))).toBe(true));
  return { server, cwd, start, release: () => writeFileSync(join(cwd, "go"), "") };
}

test("SIGTERM lets an attempt finish, claims nothing more, and answers meanwhile", async () => {
  const { server, cwd, release } = await busyServer("1m");
  await server.query(RUN);
  const exited = server.stop();
  await eventually(async () => expect((await fetch(`${server.url}/readyz`)).status).toBe(503));
  expect((await server.query(EVENTS)).events.nodes[0].status).toBe("RUNNING");
  release();
  expect((await exited).status).toBe(0);

  const withoutTasks = await startServer([], { cwd });
  expect((await withoutTasks.query(EVENTS)).events.nodes).toEqual([
    { status: "SUCCEEDED", attempts: [{ error: null }] },
    { status: "PENDING", attempts: [] },
  ]);
});

test("an attempt that outlasts the timeout is handed back, and the next server runs it", async () => {
  const { server, start, release } = await busyServer("1s");
  const subscription = await fetch(`${server.url}/graphql?query=subscription{eventChanged{id}}`);
  expect((await server.stop()).status).toBe(0);
  // The stream ends cleanly but unfinished, so that its client connects again.
  expect(await subscription.text()).not.toContain("event: complete");

  release();
  const next = await start();
  await eventually(async () =>
    expect((await next.query(EVENTS)).events.nodes).toEqual([
      { status: "SUCCEEDED", attempts: [{ error: expect.any(String) }, { error: null }] },
    ]),
  );
});

test("a second signal ends it at once", async () => {
  const { server, release } = await busyServer("1h");
  void server.stop("SIGINT");
  await eventually(() => expect(server.output.stderr).toContain("Stopping"));
  await sleep(600);
  expect((await server.stop("SIGINT")).status).toBe(1);
  release();
});
