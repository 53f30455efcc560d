import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, expect, test, vi } from "vitest";
import { SAVE, schedule } from "../server/support.js";
import { cleanUp, startServer, temporaryFolder } from "../support/process.js";

afterEach(cleanUp);

const WAITS_FOR_A_FILE = `
  import { appendFileSync, existsSync } from "node:fs";
  export default async ({ payload }) => {
    appendFileSync(payload + "/started", "x");
    while (!existsSync(payload + "/go")) await new Promise((done) => setTimeout(done, 20));
  };`;
const RUN = 'mutation { runSchedule(name: "a") { __typename } }';
const EVENTS = "{ events { nodes { status attempts { error } } } }";
const eventually = (check) => vi.waitFor(check, { timeout: 20_000 });

/** A server whose one schedule is in the middle of an attempt. */
async function busyServer(timeout: string | null, changes = {}) {
  const cwd = temporaryFolder();
  mkdirSync(join(cwd, "tasks"));
  writeFileSync(join(cwd, "tasks/wait.mjs"), WAITS_FOR_A_FILE);
  const flags = timeout ? ["--shutdown-timeout", timeout] : [];
  const start = () => startServer(["--tasks", "tasks", "--concurrency", "3", ...flags], { cwd });
  const server = await start();
  const cadence = { once: "2999-01-01T00:00:00Z" };
  await server.query(
    SAVE,
    schedule("a", { cadence, action: { task: "wait" }, payload: cwd, maxAttempts: 1, ...changes }),
  );
  await server.query(RUN);
  await eventually(() => expect(existsSync(join(cwd, "started"))).toBe(true));
  const release = () => writeFileSync(join(cwd, "go"), "");
  const starts = () => readFileSync(join(cwd, "started"), "utf8").length;
  return { server, cwd, start, release, starts };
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
  const { server, start, release } = await busyServer("1s", { onInterrupt: "RETRY" });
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

test("a shutdown waits past ten seconds for work with one attempt, and records triggers meanwhile", async () => {
  const { server, start, release, starts } = await busyServer(null);
  await server.query(SAVE, schedule("b", { cadence: { every: "1s" }, catchUp: "FUTURE_ONLY" }));
  const tally = async () =>
    (await server.query('{ schedule(name: "b") { tally { onTime } } }')).schedule.tally;
  const exited = server.stop();
  await eventually(() => expect(server.output.stderr).toMatch(/Waiting for.*second signal/));
  await expect.poll(async () => (await tally()).onTime).toBeGreaterThan(11);
  release();
  expect((await exited).status).toBe(0);

  const next = await start();
  expect((await next.query(EVENTS)).events.nodes[0]).toEqual({
    status: "SUCCEEDED",
    attempts: [{ error: null }],
  });
  expect(starts()).toBe(1);
});

const CUTS = {
  "a shutdown timeout": { timeout: "1s", status: 0, cut: (server) => server.stop() },
  "kill -9": { timeout: null, status: null, cut: (server) => server.stop("SIGKILL") },
  "a second signal": {
    timeout: null,
    status: 1,
    async cut(server) {
      void server.stop("SIGINT");
      await eventually(() => expect(server.output.stderr).toContain("Stopping"));
      await sleep(600);
      return server.stop("SIGINT");
    },
  },
};

test.each(Object.keys(CUTS))(
  "work with one attempt that %s cuts short fails, and only a person starts it again",
  async (name) => {
    const { timeout, status, cut } = CUTS[name];
    const { server, start, release, starts } = await busyServer(timeout);
    expect((await cut(server)).status).toBe(status);
    release();

    await (await start()).stop();
    const next = await start();
    expect((await next.query(EVENTS)).events.nodes).toEqual([
      { status: "FAILED", attempts: [{ error: expect.stringContaining("may be half done") }] },
    ]);
    expect(starts()).toBe(1);

    await next.query('mutation { retryEvents(where: { schedule: "a" }) { __typename } }');
    await eventually(() => expect(starts()).toBe(2));
  },
);

test("after kill -9 in a backlog, only the events that had begun show an attempt", async () => {
  const { server, cwd, starts } = await busyServer(null, {
    overlap: "ALLOW",
    maxAttempts: 3,
    cadence: { every: "1d" },
  });
  await server.query(`mutation {
    backfillSchedule(name: "a", from: "2020-01-01T00:00:00Z", to: "2021-01-01T00:00:00Z") { __typename }
  }`);
  const RUNNING = "{ events(where: { status: [RUNNING] }) { totalCount } }";
  await expect.poll(async () => (await server.query(RUNNING)).events.totalCount).toBe(3);
  await expect.poll(starts).toBe(3);
  await server.stop("SIGKILL");

  const withoutTasks = await startServer([], { cwd });
  const { events } = await withoutTasks.query(
    "{ events(first: 1000) { nodes { attempts { number } } } }",
  );
  expect(events.nodes.length).toBeGreaterThan(360);
  expect(events.nodes.filter(({ attempts }) => attempts.length > 0)).toHaveLength(3);
});
