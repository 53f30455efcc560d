import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { ok, scratchFolder, startDuly } from "../support/harness.js";
import { open } from "../support/notes-database.js";
import { freePort, query, startCluster, unprivilegedAccount } from "../support/postgres-cluster.js";
import { cleanUp, runCommand } from "../support/process.js";
import { EVENTUALLY, nextSuccess, onDemand, serve } from "./servers.js";

let pooled: string;
let stop: () => Promise<void>;

beforeAll(async () => {
  const cluster = await startCluster();
  const { port, password } = new URL(cluster.url);
  const listenPort = await freePort();
  writeFileSync(join(cluster.folder, "users.txt"), `"duly" "${password}"\n`);
  const settings = [
    "[databases]",
    `duly = host=127.0.0.1 port=${port}`,
    "[pgbouncer]",
    "listen_addr = 127.0.0.1",
    `listen_port = ${listenPort}`,
    "unix_socket_dir =",
    "auth_type = scram-sha-256",
    "auth_file = users.txt",
    "pool_mode = transaction",
    // A lock that a session held would soon lapse, as it does after an hour by default.
    "server_lifetime = 1",
  ];
  writeFileSync(join(cluster.folder, "pgbouncer.ini"), `${settings.join("\n")}\n`);
  const pgbouncer = spawn("pgbouncer", ["pgbouncer.ini"], {
    cwd: cluster.folder,
    env: { PATH: `${process.env.PATH}${delimiter}/usr/sbin` },
    stdio: "ignore",
    ...unprivilegedAccount(),
  });
  await once(pgbouncer, "spawn");
  stop = () => {
    pgbouncer.kill("SIGKILL");
    return cluster.close();
  };
  pooled = Object.assign(new URL(cluster.url), { port: listenPort }).href;
  await vi.waitFor(() => query(pooled, "select 1"), EVENTUALLY);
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
