// `npm run record-release` stores this version's schema, and a filled database of each kind with
// what the API read from it. Tests hold every later version to them.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { once } from "node:events";
import { createDuly } from "../../src/index.js";
import { packageFile } from "../../src/base/package-files.js";
import { startCluster } from "./postgres-cluster.js";
import { FIXTURE_END, FIXTURE_SCHEMA, FIXTURE_TASKS, RELEASES } from "./release-fixture.js";

const EVERYTHING = `{
  schedules { nodes {
    id name state hold { reason message } pausedAt note next createdAt tally { onTime replayed skipped undecided }
    definition {
      description cadence { every cron once timeZone start end } catchUp catchUpWindow catchUpLimit grace overlap
      jitter payload maxAttempts retryDelay timeout window { last unit from to timeZone } snapshotFilter anchor
      action { task webhook { url secret headers { name value } } retentionCheck { task cycles allowedBytes measure } }
    }
    triggers { nodes { scheduled outcome skipReason event { id } } }
  } }
  events { edges { cursor node {
    id origin scheduled actual finishedAt status payload output window { from to } snapshot { id } retentionReport { id }
    attempts { number startedAt finishedAt error httpStatus }
  } } }
  collections { nodes { id name count changedAt records { nodes { key time data } } } }
  filters { nodes {
    id name savedAt definition { collection window { last unit } where { field op value } }
    snapshots { nodes { id takenAt dataChangedAt count window { from to } previous { id } records { nodes { key time data } } } }
  } }
  retentionReports { nodes { id task cycles retainedBytes withinAllowance checkedAt retainers { path objects bytes } } }
}
`;

const at = (minutes: number) => new Date(Date.UTC(2026, 0, 1, 0, minutes)).toISOString();
const secret = `whsec_${Buffer.from("a secret for this fixture").toString("base64")}`;

async function fill(db: string, receiver: string) {
  const duly = await createDuly({
    db,
    clock: at(0),
    tasks: FIXTURE_TASKS,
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
      retentionCheck: { task: "buffer-leak", cycles: 50, allowedBytes: 50, measure: "BUFFERS" },
    },
  });
  await must(client.advanceClock({ to: at(25) }));
  await must(client.pauseSchedule({ name: "paused", note: "Migrating" }));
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
const cluster = await startCluster();
try {
  writeFileSync(`${folder}/sqlite.json`, await fill(`${folder}/duly.sqlite`, receiver));
  rmSync(`${folder}/duly.sqlite-servers`);
  writeFileSync(
    `${folder}/postgres.json`,
    await fill(`${cluster.url}?schema=${FIXTURE_SCHEMA}`, receiver),
  );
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
  await cluster.close();
}
