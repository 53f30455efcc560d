import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { packageFile } from "../../src/base/package-files.js";
import { lines } from "../records/import/reading.js";
import {
  cleanUp,
  runCommand,
  startCommand,
  startServer,
  temporaryFolder,
} from "../support/process.js";

const ORDERS = "id,date,note\nA,2026-03-04,=1+1\nB,2026-03-06,Zoë\nC,2026-03-11,-5\n";
let folder;
let db;

beforeEach(() => {
  folder = temporaryFolder();
  db = join(folder, "duly.db");
});
afterEach(cleanUp);

function importing(text, ...flags) {
  const file = join(folder, "orders.csv");
  writeFileSync(file, text);
  return ["import", file, "--db", db, "--collection", "orders", ...flags];
}

const runImport = (text, ...flags) => runCommand(importing(text, ...flags));
const runExport = (...flags) => runCommand(["export", "--db", db, ...flags]);
const stored = async () => JSON.parse((await runExport("--collection", "orders", "--json")).stdout);
const rewritten = (count) => `id,date\nA,2030-01-01\n${lines(count, (id) => `${id},2026-05-01`)}`;

describe("duly import", () => {
  it("counts what it added, changed and left, and notes a total", async () => {
    await runImport(ORDERS);
    expect(await runImport(`${ORDERS.replace("Zoë", "Bo")}D,2026-03-12,\nTotal,,\n`)).toEqual({
      status: 0,
      stdout: "Imported into orders: 1 added, 1 changed, 2 unchanged.\n",
      stderr: "Note: Line 6 is a total, and was left out.\n",
    });
  });

  it("holds in the words of its flags, and takes the flag that it named", async () => {
    const file = "id,date\n1,03/04/2026\n";
    expect(await runImport(file)).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringMatching(
        /Line 2: "03\/04\/2026".* --date-order\.\nChoices: dmy, mdy\n$/,
      ),
    });
    const held = JSON.parse((await runImport(file, "--json")).stdout);
    expect(held).toMatchObject({ field: "options.dateOrder", choices: ["DMY", "MDY"] });
    await runImport(file, "--date-order", "dmy");
    expect(await stored()).toMatchObject([{ time: "2026-04-03" }]);
  });

  it("looks ahead in a pipe, and leaves no copy of it", async () => {
    const spool = temporaryFolder();
    const args = [
      packageFile("dist/cli/main.js"),
      "import",
      "-",
      "--collection=orders",
      "--db",
      db,
    ];
    const input = `id,date\n${lines(9000, (id) => `${id},03/04/2026`)}last,13/04/2026`;
    const env = { TMPDIR: spool, NODE_DISABLE_COMPILE_CACHE: "1" };
    const { status } = spawnSync(process.execPath, args, { input, env });
    expect([status, readdirSync(spool)]).toEqual([0, []]);
    const records = await stored();
    expect([records.length, records[0].time]).toEqual([9001, "2026-04-03"]);
  });

  it("fails on a missing file before it makes a database", async () => {
    const { status, stderr } = await runCommand(["import", "no.csv", "--collection=a", "--db", db]);
    expect([status, stderr]).toEqual([1, "duly: Cannot read no.csv: there is no such file.\n"]);
    expect(existsSync(db)).toBe(false);
  });

  it.each(["last,2026-02-30", "A,2026-02-01"])(
    "changes nothing when the last line is %s",
    async (last) => {
      await runImport(ORDERS);
      const before = await stored();
      const { status, stderr } = await runImport(rewritten(10_000) + last);
      expect([status, stderr]).toEqual([2, expect.stringContaining("Line 10003")]);
      expect(await stored()).toEqual(before);
    },
  );

  it("changes nothing when it is killed half way, and the next import goes ahead", async () => {
    await runImport(ORDERS);
    const before = await stored();
    const command = startCommand(importing(rewritten(400_000)));
    const watcher = new Sqlite(db);
    const versions = watcher.prepare("select count(*) from record_versions").pluck();
    while (versions.get() < 1000 && command.child.exitCode === null) await sleep(5);
    watcher.close();
    expect(await command.stop("SIGKILL")).toMatchObject({ status: null, stdout: "" });

    expect(await stored()).toEqual(before);
    expect((await runImport(`${ORDERS}D,2026-03-12,`)).stdout).toContain(
      "1 added, 0 changed, 3 unchanged",
    );
    expect(await stored()).toHaveLength(4);
  });
});

describe("duly export", () => {
  it("writes a live and a frozen result beside a running server", async () => {
    const server = await startServer(["--db", db, "--clock", "2026-03-10T12:00:00Z"]);
    await runImport(ORDERS);
    const { takeSnapshot } = await server.query(`mutation {
      saveFilter(input: {
        name: "week", collection: "orders"
        window: { last: 7, unit: DAY, includeCurrent: true, timeZone: "UTC" }
      }) { __typename }
      takeSnapshot(filter: "week", at: "now") { ... on Snapshot { id } }
    }`);
    await runImport(ORDERS.replace("Zoë", "Bo"));

    const header = "\uFEFF_key,_time,id,date,note\r\n";
    expect((await runExport("--snapshot", takeSnapshot.id)).stdout).toBe(
      `${header}A,2026-03-04,A,2026-03-04,'=1+1\r\nB,2026-03-06,B,2026-03-06,Zoë\r\n`,
    );
    expect((await runExport("--filter", "week", "--at", "2026-03-12T12:00:00Z")).stdout).toBe(
      `${header}B,2026-03-06,B,2026-03-06,Bo\r\nC,2026-03-11,C,2026-03-11,-5\r\n`,
    );
  });

  it("writes a summary, of now or of earlier data, with its warnings apart", async () => {
    const server = await startServer(["--db", db, "--clock", "2026-03-10T12:00:00Z"]);
    await server.query(`mutation {
      saveCollection(name: "orders", keepHistory: "36000d") { __typename }
      importRecords(collection: "orders", text: "id;date;shop;sum\\nA;2026-03-04;=x;-1,50") { __typename }
      saveFilter(input: {
        name: "week", collection: "orders"
        window: { last: 7, unit: DAY, includeCurrent: true, timeZone: "Europe/Berlin" }
        summary: { measures: [{ op: SUM, field: "sum" }], groupBy: ["shop"], every: DAY }
      }) { __typename }
      advanceClock(to: "2026-03-11T00:00:00Z") { __typename }
      later: importRecords(collection: "orders", text: "id;date;shop;sum\\nB;2026-03-04;=x;n/a") { __typename }
    }`);
    const flags = ["--filter", "week", "--at", "2026-03-10T12:00:00Z", "--summary"];
    expect(await runExport(...flags)).toEqual({
      status: 0,
      stdout:
        "\uFEFFperiod,from,shop,sum of sum\r\n2026-03-04,2026-03-03T23:00:00.000Z,'=x,-1.5\r\n",
      stderr: expect.stringMatching(/NOT_A_NUMBER.*"n\/a"/),
    });
    const earlier = await runExport(...flags, "--data-at", "2026-03-10T13:00:00Z", "--json");
    expect(JSON.parse(earlier.stdout)).toMatchObject({ totals: ["-1.5"], warnings: [] });
  });

  it.each(["csv", "json", "jsonl"])("writes %s that imports again as unchanged", async (format) => {
    await runImport(ORDERS);
    const { stdout } = await runExport("--collection", "orders", "--format", format);
    expect((await runImport(stdout)).stdout).toContain("0 added, 0 changed, 3 unchanged");
  });

  it.each([
    [[], "MISSING"],
    [["--filter", "week"], "MISSING"],
    [["--snapshot", "1", "--collection", "orders"], "INVALID"],
    [["--collection", "orders", "--at", "now"], "INVALID"],
    [["--collection", "orders", "--summary"], "INVALID"],
    [["--collection", "other"], "NOT_FOUND"],
  ])("holds %j", async (flags, reason) => {
    await runImport(ORDERS);
    expect(await runExport(...flags)).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining(reason),
    });
  });

  it("makes no database out of a mistyped name", async () => {
    const { status, stderr } = await runExport("--collection", "orders");
    expect([status, stderr]).toEqual([1, expect.stringContaining(db)]);
    expect(existsSync(db)).toBe(false);
  });
});
