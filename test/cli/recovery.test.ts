import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { afterEach, expect, test, vi } from "vitest";
import { codesOf, SAVE, schedule } from "../server/support.js";
import { cleanUp, type Server, startServer, temporaryFolder } from "../support/process.js";

afterEach(cleanUp);

const hasPrlimit = spawnSync("prlimit", ["--version"]).status === 0;
const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 100 });
const statusOf = async (server: Server, path: string) => (await fetch(server.url + path)).status;

/** Breaks the database under a running schedule, mends it, and checks that nothing was lost. */
async function expectRecovery(breakIt: (server: Server, file: string) => () => void) {
  const file = join(temporaryFolder(), "duly.db");
  const server = await startServer(["--db", file]);
  await server.query(SAVE, schedule("ticks", { cadence: { every: "1s" } }));
  const events = async () =>
    (await server.query("{ events { nodes { scheduled status } } }")).events.nodes;
  await eventually(async () => expect((await events())[0]?.status).toBe("SUCCEEDED"));

  const mend = breakIt(server, file);
  const [refused, ready] = await Promise.all([
    server.post(SAVE, schedule("late")),
    statusOf(server, "/readyz"),
  ]);
  expect([codesOf(refused), ready]).toEqual([["UNAVAILABLE"], 503]);
  expect(await statusOf(server, "/healthz")).toBe(200);
  await eventually(() => expect(server.output.stderr).toMatch(/unavailable/));
  await new Promise((resolve) => setTimeout(resolve, 1500));
  mend();
  const mendedAt = Date.now();

  await eventually(async () => expect(await statusOf(server, "/readyz")).toBe(200));
  expect(await server.query('{ schedule(name: "late") { name } }')).toEqual({ schedule: null });
  expect((await server.query(SAVE, schedule("late"))).saveSchedule.__typename).toBe("Schedule");
  await eventually(async () => {
    const times = (await events())
      .filter(({ status }) => status === "SUCCEEDED")
      .map(({ scheduled }) => Date.parse(scheduled));
    expect(times.at(-1)).toBeGreaterThan(mendedAt);
    expect(times).toEqual(times.map((_, index) => times[0] + 1000 * index));
  });
}

test("recovers from a locked database without a restart or a loss", async () => {
  await expectRecovery((_server, file) => {
    const other = new Sqlite(file).exec("begin immediate");
    return () => other.close();
  });
});

test.runIf(hasPrlimit)("recovers from a full disk without a restart or a loss", async () => {
  await expectRecovery(({ child }) => {
    const limitFiles = (bytes: string) =>
      execFileSync("prlimit", [`--pid=${child.pid}`, `--fsize=${bytes}:`]);
    limitFiles("0");
    return () => limitFiles("unlimited");
  });
});
