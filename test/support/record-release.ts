// `npm run record-release` stores this version's schema, and a filled database of each kind with
// what the API read from it. Tests hold every later version to them.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { once } from "node:events";
import { createDuly } from "../../src/index.js";
import { silentLogger } from "../../src/base/logger.js";
import { packageFile } from "../../src/base/package-files.js";
import { query, startCluster } from "./postgres-cluster.js";
import { FIXTURE_END, FIXTURE_SCHEMA, FIXTURE_TASKS, RELEASES } from "./release-fixture.js";

const EVERYTHING = `{
  schedules { nodes {
    id name state hold { reason message } pausedAt note next createdAt tally { onTime replayed skipped undecided }
    revision updatedAt endedAt resumesAt lastSuccessAt coveredThrough
    definition {
      cadence { every cron once onDemand timeZone start end cronLines dialect rrule count repeat { every unit } closed { weekdays dates move knownThrough } }
      onInterrupt coverFrom after waitForData sendIf { measure op value }
      group since expireAfter holdAfterFailures succeedWithin keepSnapshots dataAnchor
      description catchUp catchUpWindow catchUpLimit grace overlap
      jitter payload maxAttempts retryDelay timeout window { last unit from to timeZone } snapshotFilter anchor
      action { ping { secret } command { name alertOnOutput env { name value } permanentExitCodes } task webhook { deferred permanentStatuses url secret headers { name value } } retentionCheck { task cycles allowedBytes allowedHandles measure } }
    }
    triggers { nodes { scheduled outcome skipReason event { id } } }
  } }
  events { edges { cursor node {
    id origin scheduled actual finishedAt status payload output window { from to } snapshot { id } retentionReport { id }
    key nominal cancelReason dismissedAt attempts { number startedAt finishedAt error httpStatus exitCode log }
  } } }
  collections { nodes { id name count changedAt keepHistory fields records { nodes { key time data } } } }
  filters { nodes {
    id name savedAt definition { collection window { last unit } where { field op value } whereAny { field op value } decimalMark summary { groupBy every measures { op field } } }
    snapshots { nodes { id takenAt dataAt summary { ... on Summary { totals } } dataChangedAt count window { from to } previous { id } records { nodes { key time data } } } }
  } }
  retentionReports { nodes { id task cycles retainedBytes withinAllowance checkedAt retainers { path objects bytes } allowedHandles handles { kind count } } }
  groups { nodes { id name concurrency rate per } }
  tokens { nodes { name access prefix tasks webhookOrigins group maxSchedules minInterval expiresAt createdAt createdBy } }
  changes { nodes { at actor operation kind subject before after } }
  asItWas: runFilter(name: "sales", at: "2026-01-01T00:10:00Z", dataAt: "2026-01-01T00:10:00Z") { ... on LiveRun { count } }
}
`;

const at = (minutes: number) => new Date(Date.UTC(2026, 0, 1, 0, minutes)).toISOString();
const secret = `whsec_${Buffer.from("a secret for this fixture").toString("base64")}`;

async function fill(db: string, receiver: string, commands: string) {
  const duly = await createDuly({
    db,
    clock: at(0),
    log: silentLogger,
    tasks: FIXTURE_TASKS,
    commands,
    allowHosts: ["127.0.0.1"],
    token: secret,
    notify: receiver,
    notifySecret: secret,
  });
  const { client } = duly;
  const must = async (request: Promise<any>) => {
    const result = await request;
    if (result.__typename === "Held") throw new Error(result.message);
    return result;
  };
  const save = (name: string, changes: object) =>
    must(
      client.saveSchedule({
        input: { name, cadence: { every: "20m" }, catchUp: "REPLAY", ...changes },
      }),
    );
  const window = { last: 7, unit: "DAY", includeCurrent: true, timeZone: "Europe/Berlin" } as const;
  const records = [
    { key: "a", time: "2025-12-30", data: { total: 10, note: "é 😀" } },
    { key: "b", time: "2025-12-31T10:00:00Z", data: { total: 20 } },
  ];
  await must(client.saveRecords({ collection: "orders", records }));
  await must(client.saveCollection({ name: "orders", keepHistory: "30d" }));
  await must(
    client.saveFilter({
      input: {
        name: "sales",
        collection: "orders",
        window,
        decimalMark: "POINT",
        whereAny: [{ field: "total", op: "GT", value: 5 }],
        summary: { measures: [{ op: "SUM", field: "total" }], every: "DAY" },
      },
    }),
  );
  await must(
    client.saveGroup({ input: { name: "acme/payments", concurrency: 2, rate: 10, per: "1s" } }),
  );
  await must(
    client.createToken({
      input: {
        name: "acme",
        access: "FULL",
        prefix: "acme/",
        tasks: ["buffer-clean"],
        group: "acme/payments",
        maxSchedules: 10,
        minInterval: "1h",
      },
    }),
  );
  await save("acme/bill", {
    cadence: {
      repeat: { every: 1, unit: "MONTH" },
      start: "2025-11-30T09:00:00Z",
      timeZone: "UTC",
      count: 12,
      closed: {
        weekdays: ["SATURDAY", "SUNDAY"],
        dates: ["2026-04-03"],
        knownThrough: "2026-12-31",
        move: "NEXT",
      },
    },
    since: "2025-11-01T00:00:00Z",
    group: "acme/payments",
    holdAfterFailures: 3,
    succeedWithin: "1d",
  });
  await save("backup", {
    cadence: { cronLines: ["10 0 * * *", "20 0 * * *"], timeZone: "UTC" },
    action: {
      command: {
        name: "backup",
        env: [{ name: "JOB_TARGET", value: "archive" }],
        permanentExitCodes: [3],
      },
    },
  });
  await save("sales", {
    cadence: { rrule: "FREQ=MINUTELY;INTERVAL=20", start: at(0), timeZone: "UTC" },
    snapshotFilter: "sales",
    anchor: "SCHEDULED",
    dataAnchor: "SCHEDULED",
    keepSnapshots: 5,
  });
  await save("ended", {});
  await save("resting", { expireAfter: "10m" });
  await must(
    client.saveFilter({
      input: {
        name: "week",
        collection: "orders",
        window,
        where: [{ field: "total", op: "GT", value: 5 }],
      },
    }),
  );
  await save("report", {
    snapshotFilter: "week",
    anchor: "SCHEDULED",
    action: { task: "buffer-clean" },
    payload: { edition: 1 },
  });
  await save("latest", {
    catchUp: "LATEST",
    cadence: { cron: "*/10 * * * *", timeZone: "Asia/Kolkata" },
    window,
    anchor: "ACTUAL",
  });
  await save("held", { catchUp: "ASK", description: "Waits for a decision" });
  await save("paused", { jitter: "1s", overlap: "ALLOW" });
  await save("hook", {
    maxAttempts: 2,
    retryDelay: "30m",
    action: { webhook: { url: receiver, secret, headers: [{ name: "x-team", value: "billing" }] } },
  });
  await save("check", {
    cadence: { once: at(5) },
    action: {
      retentionCheck: {
        task: "buffer-leak",
        cycles: 50,
        allowedBytes: 50,
        allowedHandles: 1,
        measure: "BUFFERS",
      },
    },
  });
  await save("sync", { catchUp: "LATEST", coverFrom: at(0), onInterrupt: "FAIL" });
  await save("transform", { after: ["held"] });
  await save("watched", {
    cadence: { every: "1h" },
    timeout: "30m",
    action: { ping: { secret: "a-secret-for-this-fixture" } },
  });
  await save("big week", {
    snapshotFilter: "sales",
    anchor: "SCHEDULED",
    waitForData: "1d",
    sendIf: { measure: 0, op: "GT", value: "100" },
  });
  await save("jobs", { cadence: { onDemand: true }, action: { task: "buffer-clean" } });
  const jobs = [
    { key: "now", payload: 1 },
    { key: "later", payload: 2, at: at(6000) },
  ];
  await must(client.enqueue({ schedule: "jobs", jobs }));
  await must(client.skipTrigger({ name: "sync", scheduled: at(20) }));
  await must(client.skipTrigger({ name: "sync", scheduled: at(120) }));
  await must(client.advanceClock({ to: at(25) }));
  await must(client.pauseSchedule({ name: "paused", note: "Migrating" }));
  await must(client.endSchedule({ name: "ended", note: "Cancelled" }));
  await must(client.pauseSchedule({ name: "resting", until: at(600) }));
  await must(client.runSchedule({ name: "resting", payload: { once: true } }));
  await must(client.dismissEvents({ where: { schedule: "backup", to: at(15) } }));
  await must(client.runSchedule({ name: "paused", key: "once" }));
  await must(client.cancelEvent({ id: (await must(client.runSchedule({ name: "paused" }))).id }));
  await must(
    client.saveRecords({ collection: "orders", records: [{ ...records[1], data: { total: 25 } }] }),
  );
  await must(client.deleteRecords({ collection: "orders", keys: ["a"] }));
  await save("report", {
    snapshotFilter: "week",
    anchor: "SCHEDULED",
    action: { task: "buffer-clean" },
    payload: { edition: 2 },
  });
  await must(client.advanceClock({ to: FIXTURE_END, outage: true }));
  await must(client.backfillSchedule({ name: "latest", from: at(30), to: at(40) }));
  await must(client.advanceClock({ to: FIXTURE_END }));
  const everything = await client.request(EVERYTHING);
  await duly.close();
  return `${JSON.stringify(everything)}\n`;
}

const { version } = JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
const folder = `${RELEASES}/${version}`;
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
copyFileSync(packageFile("schema/schema.graphql"), `${folder}/schema.graphql`);
writeFileSync(`${folder}/everything.graphql`, EVERYTHING);

const failing = createServer((_, response) => response.writeHead(503).end()).listen(0, "127.0.0.1");
await once(failing, "listening");
const receiver = `http://127.0.0.1:${failing.address()["port"]}/`;
const commands = mkdtempSync(join(tmpdir(), "duly-commands-"));
writeFileSync(join(commands, "backup"), "#!/bin/sh\necho No space left\nexit 3\n", { mode: 0o755 });
const cluster = await startCluster();
try {
  writeFileSync(`${folder}/sqlite.json`, await fill(`${folder}/duly.sqlite`, receiver, commands));
  rmSync(`${folder}/duly.sqlite-servers`);
  writeFileSync(
    `${folder}/postgres.json`,
    await fill(`${cluster.url}?schema=${FIXTURE_SCHEMA}`, receiver, commands),
  );
  // The tests load this dump as a database that stayed in place, and not as a restored backup.
  await query(cluster.url, `update ${FIXTURE_SCHEMA}.duly_installation set table_oid = null`);
  const dump = execFileSync(
    "pg_dump",
    ["--inserts", "--no-owner", "--no-privileges", cluster.url],
    { encoding: "utf8" },
  );
  const statements = dump
    .split("\n")
    .filter((line) => !/^(--|\\|SET |SELECT pg_catalog|$)/.test(line));
  writeFileSync(`${folder}/postgres.sql`, `${statements.join("\n")}\n`);
} finally {
  failing.close();
  rmSync(commands, { recursive: true });
  await cluster.close();
}
