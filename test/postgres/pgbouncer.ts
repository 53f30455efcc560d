import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { vi } from "vitest";
import { freePort, query, startCluster, unprivilegedAccount } from "../support/postgres-cluster.js";
import { EVENTUALLY } from "./servers.js";

/** A cluster of its own, and PgBouncer in transaction mode before it. */
export async function startPgBouncer() {
  const cluster = await startCluster();
  const { port, password } = new URL(cluster.url);
  const listenPort = await freePort();
  writeFileSync(join(cluster.folder, "users.txt"), `"duly" "${password}"\n`);
  const settings = [
    "[databases]",
    `duly = host=127.0.0.1 port=${port}`,
    `single = host=127.0.0.1 port=${port} dbname=duly pool_size=1`,
    `sessions = host=127.0.0.1 port=${port} dbname=duly pool_mode=session`,
    "[pgbouncer]",
    "listen_addr = 127.0.0.1",
    `listen_port = ${listenPort}`,
    "unix_socket_dir =",
    "auth_type = scram-sha-256",
    "auth_file = users.txt",
    "pool_mode = transaction",
  ];
  writeFileSync(join(cluster.folder, "pgbouncer.ini"), `${settings.join("\n")}\n`);
  const pgbouncer = spawn("pgbouncer", ["pgbouncer.ini"], {
    cwd: cluster.folder,
    env: { PATH: `${process.env.PATH}${delimiter}/usr/sbin` },
    stdio: "ignore",
    ...unprivilegedAccount(),
  });
  await once(pgbouncer, "spawn");
  const stop = () => {
    pgbouncer.kill("SIGKILL");
    return cluster.close();
  };
  const pooled = Object.assign(new URL(cluster.url), { port: listenPort }).href;
  await vi.waitFor(() => query(pooled, "select 1"), EVENTUALLY);
  return { pooled, direct: cluster.url, admin: cluster.adminUrl, stop };
}
