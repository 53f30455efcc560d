import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { afterEach, expect, onTestFinished, test } from "vitest";
import { receiverAnswering } from "../api/actions/support.js";
import { newDatabase, ok, startDuly } from "../support/harness.js";
import { query } from "../support/postgres-cluster.js";
import { cleanUp, runCommand, startServer } from "../support/process.js";
import { eventsOf, EVENTUALLY, nextSuccess, onDemand, serve } from "./servers.js";

afterEach(cleanUp);

const several = (db: string, length: number) =>
  Promise.all(Array.from({ length }, () => serve(db)));

test("servers that start at once on an empty database all come up, and share it", async () => {
  const servers = await several(newDatabase(), 5);

  await Promise.all(servers.map(({ client }, i) => client.saveSchedule(onDemand(`from-${i}`))));

  for (const server of servers) {
    expect((await fetch(`${server.url}/readyz`)).status).toBe(200);
    expect(await server.query("{ schedules { totalCount } }")).toEqual({
      schedules: { totalCount: 5 },
    });
  }
});

test("of twenty resumes at once, one succeeds, and there is one set of events", async () => {
  const servers = await several(newDatabase(), 3);
  const { client } = servers[0];
  const name = "raced";
  ok(await client.saveSchedule({ input: { name, cadence: { every: "1s" }, catchUp: "REPLAY" } }));
  const { pausedAt } = ok(await client.pauseSchedule({ name }));
  await sleep(3100);

  const results = await Promise.all(
    Array.from({ length: 20 }, (_, i) => servers[i % 3].client.resumeSchedule({ name })),
  );

  const won = results.filter((result) => result.__typename === "Resumption");
  expect(won).toHaveLength(1);
  expect(results.filter((each) => "reason" in each && each.reason === "CONFLICT")).toHaveLength(19);
  const [first, last] = [pausedAt!, won[0].resumedAt].map((t) => Math.floor(Date.parse(t) / 1000));
  const missed = Array.from({ length: last - first }, (_, i) => new Date((first + i + 1) * 1000));
  const replays = (await eventsOf(servers[1], name)).filter(({ origin }) => origin === "REPLAY");
  expect(replays.map(({ scheduled }) => new Date(scheduled))).toEqual(missed);
  expect(won[0].replayed).toBe(missed.length);
});

test("a subscriber on one server sees an event that ran on another", async () => {
  const db = newDatabase();
  const [watcher, worker] = await Promise.all([
    serve(db),
    serve(db, { label: "worker", tasks: ["report"] }),
  ]);
  const cadence = { every: "1s" };
  ok(await worker.client.saveSchedule({ input: { ...onDemand("s", "report").input, cadence } }));

  expect(await nextSuccess(watcher, "s")).toMatchObject({ output: "worker" });
});

test("a server claims only the tasks that it has, so a rolling deploy can add one", async () => {
  const db = newDatabase();
  const newRelease = () => serve(db, { label: "new", tasks: ["known", "added"] });
  const [old, canary] = await Promise.all([
    serve(db, { label: "old", tasks: ["known"] }),
    newRelease(),
  ]);
  for (const name of ["added", "known"]) ok(await canary.client.saveSchedule(onDemand(name, name)));
  await canary.stop();

  for (const name of ["added", "known"]) ok(await old.client.runSchedule({ name }));

  await expect.poll(() => eventsOf(old, "known"), EVENTUALLY).toMatchObject([{ output: "old" }]);
  expect(await eventsOf(old, "added")).toMatchObject([{ status: "PENDING", attempts: [] }]);

  await newRelease();
  await expect
    .poll(() => eventsOf(old, "added"), EVENTUALLY)
    .toMatchObject([{ status: "SUCCEEDED", output: "new", attempts: [{ number: 1 }] }]);
});

test("a server refuses a database that a newer release has migrated", async () => {
  const db = newDatabase();
  await (await serve(db)).stop();
  const schema = new URL(db).searchParams.get("schema");
  await query(db, `update ${schema}.duly_formats set version = version + 1`);

  const { status, stderr } = await runCommand(["serve", "--port", "0", "--db", db]);

  expect(status).toBe(1);
  expect(stderr).toContain("a newer Duly");
});

test("an open attempt outlasts kill -9, and is finished through another server", async () => {
  const receiver = await receiverAnswering(202);
  const db = newDatabase();
  const killed = await serve(db);
  const action = { webhook: { url: receiver.url, deferred: true } };
  const input = { ...onDemand("s").input, action, maxAttempts: 1 };
  ok(await killed.client.saveSchedule({ input }));
  const { id } = ok(await killed.client.runSchedule({ name: "s" }));
  await expect
    .poll(() => killed.client.event({ id }), EVENTUALLY)
    .toMatchObject({ status: "RUNNING", attempts: [{ httpStatus: 202 }] });
  await killed.stop("SIGKILL");

  const other = await serve(db);
  const { token } = receiver.deliveries[0].body.data;
  expect((await fetch(`${other.url}/ping/${token}`)).status).toBe(200);
  expect(await eventsOf(other, "s")).toMatchObject([
    { status: "SUCCEEDED", attempts: [{ number: 1 }] },
  ]);
});

test("a running server stops when a newer release has migrated the database", async () => {
  const db = newDatabase();
  const server = await serve(db);
  const schema = new URL(db).searchParams.get("schema");
  await query(db, `update ${schema}.duly_formats set version = version + 1`);

  const { status, stderr } = await server.exited;

  expect([status, stderr]).toEqual([1, expect.stringContaining("a newer Duly")]);
});

test("seven servers each save all their schedules as they start, and wait for no shared lock", async () => {
  const db = newDatabase();
  const servers = await Promise.all(
    Array.from({ length: 7 }, () => startDuly({ db, clock: undefined })),
  );
  const saveAll = (description: string) =>
    Promise.all(
      servers.map(async ({ client }, server) => {
        const inputs = Array.from({ length: 300 }, (_, index) => ({
          ...onDemand(index < 100 ? `shared/${index}` : `${server}/${index}`).input,
          description,
        }));
        return ok(await client.saveSchedules({ inputs }));
      }),
    );
  const sumOf = (results, count: string) => results.reduce((sum, each) => sum + each[count], 0);
  expect(sumOf(await saveAll("first"), "added")).toBe(1500);

  const creator = new pg.Client(db);
  await creator.connect();
  onTestFinished(() => creator.end());
  const schema = new URL(db).searchParams.get("schema");
  await creator.query(`begin; select * from ${schema}.schedule_ids for update`);
  expect(sumOf(await saveAll("first"), "unchanged")).toBe(2100);
  expect(sumOf(await saveAll("second"), "changed")).toBe(1500);
});

test("a manual clock keeps other servers out until its process dies", async () => {
  const db = newDatabase();
  const manual = await startServer(["--db", db, "--clock", "2026-01-01T00:00:00Z"]);

  await expect(serve(db)).rejects.toThrow(/manual clock/);

  await manual.stop("SIGKILL");
  expect(await (await serve(db)).query("{ clock { manual } }")).toEqual({
    clock: { manual: false },
  });
});
