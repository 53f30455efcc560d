import { setTimeout as sleep } from "node:timers/promises";
import { type Cluster, query, startCluster } from "../support/postgres-cluster.js";

/**
 * A failover that loses no commit. The old primary stays up, read-only and with its idle
 * connections open, which is the case that a client does not notice by itself.
 */
export async function promoteStandby(primary: Cluster): Promise<Cluster> {
  const standby = await startCluster({ standbyOf: primary });
  await query(primary.adminUrl, "alter system set default_transaction_read_only = on");
  await query(primary.adminUrl, "select pg_reload_conf()");
  await sleep(500);
  // A transaction that began before that could still commit.
  await query(
    primary.adminUrl,
    `select pg_terminate_backend(pid, 10000) from pg_stat_activity
    where usename = 'duly' and xact_start < now() - interval '100 milliseconds'`,
  );
  const [{ end }] = await query(primary.adminUrl, "select pg_current_wal_flush_lsn() as end");
  const caughtUp = "select 1 where pg_last_wal_replay_lsn() >= $1";
  while ((await query(standby.adminUrl, caughtUp, [end])).length === 0) await sleep(50);
  await query(standby.adminUrl, "select pg_promote()");
  return standby;
}
