import { expect, onTestFinished, test, vi } from "vitest";
import { TABLE_SETS } from "../../src/app/migrations.js";
import { silentLogger } from "../../src/base/logger.js";
import { newDatabase, ok, startDuly } from "../support/harness.js";
import { open } from "../support/notes-database.js";

async function joined(location: string, provides: string[], log = silentLogger) {
  const db = await open(location);
  await db.servers.join({ exclusive: false, provides, log });
  return db;
}

const addServer = (db, id: string, ageMs: number, details: object) =>
  db.write((tx) =>
    tx
      .on()
      .insertInto("duly_servers")
      .values({
        id,
        seen_at: db.realClock.now() - ageMs,
        details: encodeURI(JSON.stringify(details)),
      })
      .execute(),
  );

test("servers know what the live ones provide", async () => {
  const location = newDatabase();
  const one = await joined(location, ["a", "€"]);
  const other = await joined(location, ["a", "b"]);
  await addServer(one, "killed", 16_000, { provides: ["c"] });
  await addServer(one, "killed under a wrong clock", -86_400_000, { provides: ["d"] });
  expect(await other.servers.provided(other.read)).toEqual(new Set(["a", "b", "€"]));

  await other.servers.leave();
  expect(await one.servers.provided(one.read)).toEqual(new Set(["a", "€"]));
});

test("a server that was itself cut off gives the others time to renew their heartbeats", async () => {
  const db = await joined(newDatabase(), []);
  const seenAt = async () =>
    (await db.read.on<any>().selectFrom("duly_servers").selectAll().execute())
      .filter(({ id }) => id !== "other" && id !== "killed")
      .map(({ seen_at }) => seen_at)[0];
  const nextHeartbeat = async () => expect.poll(seenAt).not.toBe(await seenAt());
  await nextHeartbeat();
  await addServer(db, "other", 0, { runs: true, provides: ["a"] });
  await addServer(db, "killed", 30_000, { runs: true, provides: ["b"] });

  const { realClock } = db["engine"];
  const now = realClock.now.bind(realClock);
  const clock = vi.spyOn(realClock, "now").mockImplementation(() => now() + 60_000);
  onTestFinished(() => clock.mockRestore());
  expect(await db.servers.provided(db.read)).toEqual(new Set(["a"]));
  await nextHeartbeat();
  expect(await db.servers.provided(db.read)).toEqual(new Set(["a"]));
  clock.mockImplementation(() => now() + 76_000);
  await expect.poll(() => db.servers.provided(db.read)).toEqual(new Set());
}, 120_000);

test("a server shows its zone rules, and warns of one that has others", async () => {
  const duly = await startDuly({ clock: undefined });
  const zoneRules = process.versions.tz;
  expect(await duly.graphql("{ clock { zoneRules } }")).toEqual({ clock: { zoneRules } });

  await addServer(await open(duly.db, TABLE_SETS), "old", 0, {
    name: "old",
    provides: [],
    zoneRules: "2020a",
  });
  const log = { ...silentLogger, warn: vi.fn() };
  await startDuly({ db: duly.db, clock: undefined, log });
  await expect
    .poll(() => log.warn.mock.calls.map(([fields]) => fields), { timeout: 30_000 })
    .toEqual([{ zoneRules, otherServer: "old", otherZoneRules: "2020a" }]);
});

test("a subscriber hears of an event that only another server ran", async () => {
  const watcher = await startDuly({ clock: undefined });
  const worker = await startDuly({
    db: watcher.db,
    clock: undefined,
    tasks: { report: () => "done" },
  });
  const input = {
    name: "s",
    cadence: { every: "1s" },
    catchUp: "REPLAY" as const,
    action: { task: "report" },
  };
  ok(await worker.client.saveSchedule({ input }));
  let heard;
  for await (heard of watcher.client.eventChanged({ schedule: "s" })) {
    if (heard.status === "SUCCEEDED") break;
  }
  expect(heard).toMatchObject({ output: "done" });
});
