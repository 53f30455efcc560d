import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { recordingLog } from "../actions/task/support.js";
import { startProxy } from "../faults/proxy.js";
import { ok, scratchFolder, startDuly } from "../support/harness.js";
import { open } from "../support/notes-database.js";
import { query } from "../support/postgres-cluster.js";
import { cleanUp, runCommand } from "../support/process.js";
import { startPgBouncer } from "./pgbouncer.js";
import { EVENTUALLY, nextSuccess, onDemand, serve } from "./servers.js";

let pooled: string;
let direct: string;
let stop: () => Promise<void>;

beforeAll(async () => {
  ({ pooled, direct, stop } = await startPgBouncer());
});
afterAll(() => stop());
afterEach(cleanUp);

test("a live server keeps out a manual clock and a copy, until it stops", async () => {
  const db = `${pooled}?schema=guarded`;
  const source = await startDuly({ db: join(scratchFolder(), "duly.db") });
  await source.close();
  const live = await startDuly({ db, clock: undefined });
  expect(await query(pooled, "select 1 from pg_locks where locktype = 'advisory'")).toEqual([]);

  await expect(startDuly({ db })).rejects.toThrow(/Another server is running/);
  const { stderr } = await runCommand(["copy", "--from", source.db, "--to", db]);
  expect(stderr).toMatch(/Another server is running/);

  await live.close();
  await startDuly({ db });
  await expect(startDuly({ db, clock: undefined })).rejects.toThrow(/manual clock is running/);
});

test("of two manual clocks that start together, one is refused", async () => {
  const db = `${pooled}?schema=together`;
  const starts = await Promise.allSettled([startDuly({ db }), startDuly({ db })]);
  expect(starts.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
});

test("a manual clock starts once the heartbeat of a killed server has expired", async () => {
  const db = `${pooled}?schema=killed`;
  await (await serve(db)).stop("SIGKILL");
  await query(pooled, "update killed.duly_servers set seen_at = seen_at - 13000");
  expect(await (await startDuly({ db })).graphql("{ clock { manual } }")).toEqual({
    clock: { manual: true },
  });
});

test("one server runs an event, and another's subscriber hears of it", async () => {
  const db = `${pooled}?schema=working`;
  const [watcher, worker] = await Promise.all([
    serve(db),
    serve(db, { label: "worker", tasks: ["report"] }),
  ]);
  const input = { ...onDemand("s", "report").input, cadence: { every: "1s" } };
  ok(await worker.client.saveSchedule({ input }));
  expect(await nextSuccess(watcher, "s")).toMatchObject({ output: "worker" });
});

test("no statement is left prepared in the pooler's sessions", async () => {
  const db = await open(`${pooled}?schema=unprepared`);
  for (let turn = 0; turn < 3; turn++) {
    const count = { sql: "select count(*) from pg_prepared_statements", parameters: [] };
    expect((await db.write((tx) => tx.run(count), { repeated: true })).rows).toEqual([
      { count: 0 },
    ]);
  }
});

const through = (pool: string, search: string) =>
  Object.assign(new URL(pooled), { pathname: pool, search }).href;

test("no LISTEN is left in a session that others share", async () => {
  const db = through("single", "schema=unheard");
  await startDuly({ db, clock: undefined });
  expect(await query(db, "select pg_listening_channels()")).toEqual([]);
});

test("with pooler=session a server listens", async () => {
  const db = await open(through("sessions", "schema=heard&pooler=session"));
  await db.servers.join({ exclusive: false });
  const heard = vi.fn();
  db.broadcast.subscribe("news", heard);
  const message = JSON.stringify({ from: "other", topic: "news", items: ["hello"] });
  await query(direct, "select pg_notify('duly:heard', $1)", [` ${message}`]);
  await vi.waitFor(() => expect(heard).toHaveBeenCalledWith(["hello"]), EVENTUALLY);
});

test("a busy pool is waited for", async () => {
  const db = through("single", "schema=busy");
  const log = recordingLog();
  const duly = await startDuly({ db, log, clock: undefined });
  const busy = query(db, "select pg_sleep(9)");
  const isSleeping = "select 1 from pg_stat_activity where wait_event = 'PgSleep'";
  await expect.poll(() => query(direct, isSleeping), EVENTUALLY).toHaveLength(1);
  ok(await duly.client.saveSchedule(onDemand("patient")));
  await busy;
  expect(log.lines.filter(({ message }) => /does not answer|Not listening/.test(message))).toEqual(
    [],
  );
}, 60_000);

test("a pooler that falls silent is given up", async () => {
  const proxy = await startProxy(pooled);
  onTestFinished(proxy.close);
  const server = await serve(`${proxy.url}?schema=silent`);
  void proxy.silence(30_000);
  await expect.poll(() => server.output.stderr, EVENTUALLY).toContain("does not answer");
}, 60_000);
