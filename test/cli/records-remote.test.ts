// `duly import` and `duly export` with DULY_URL set.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { cleanUp, runCommand, startServer, temporaryFolder } from "../support/process.js";
import { fileWith } from "./support.js";

const DULY_TOKEN = "full-token";
const rows = Array.from({ length: 1200 }, (_, id) => `${id},0${1 + (id % 9)}/03/2026,${id}.5\n`);
const ORDERS = `id,date,amount\n${rows.join("")}`;
let server, db, cwd;

const duly = (args: string[], env = {}) =>
  runCommand(args, { cwd, env: { DULY_URL: server.url, DULY_TOKEN, ...env } });
const importing = (text, ...flags) => ["import", fileWith(text, "orders.csv"), ...flags];

beforeAll(async () => {
  [db, cwd] = [join(temporaryFolder(), "duly.db"), temporaryFolder()];
  server = await startServer(["--db", db], { env: { DULY_TOKEN } });
});
afterAll(cleanUp);

test("they use the server, and give what its database gives", async () => {
  const orders = importing(ORDERS, "--collection", "orders");
  expect(await duly(orders)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/--date-order.*\nChoices: dmy/),
  });
  expect(await duly([...orders, "--date-order", "dmy"])).toMatchObject({
    stdout: "Imported into orders: 1,200 added, 0 changed, 0 unchanged.\n",
    stderr: "",
  });
  const { takeSnapshot } = await server.query(`mutation {
    saveFilter(input: {
      name: "march", collection: "orders"
      window: { from: "2026-03-01", to: "2026-03-31", timeZone: "Asia/Tokyo" }
      summary: { measures: [{ op: SUM, field: "amount" }], every: DAY }
    }) { __typename }
    takeSnapshot(filter: "march", at: "now") { ... on Snapshot { id } }
  }`);
  for (const selection of [
    ["--collection", "orders"],
    ["--snapshot", takeSnapshot.id, "--format", "jsonl"],
    ["--filter", "march", "--at", "now"],
    ["--filter", "march", "--at", "now", "--summary"],
    ["--snapshot", takeSnapshot.id, "--summary", "--json"],
  ]) {
    const remote = await duly(["export", ...selection]);
    expect(remote).toMatchObject({ status: 0, stdout: expect.stringContaining("2026-03-0") });
    expect(remote).toEqual(await duly(["export", ...selection, "--db", db]));
  }
  expect(readdirSync(cwd)).toEqual([]);
}, 120_000);

test("a file too large for a request is held, and names the other way", async () => {
  const { status, stderr } = await duly(importing("x".repeat(12_000_001), "--collection", "big"));
  expect([status, stderr]).toEqual([2, expect.stringContaining("--db or DULY_DB")]);
});

test("a missing collection is held, and a wrong token is named", async () => {
  const exporting = ["export", "--collection", "none"];
  expect(await duly(exporting)).toMatchObject({ status: 2, stdout: "" });
  expect((await duly(exporting, { DULY_TOKEN: "wrong" })).stderr).toContain("DULY_TOKEN");
});

test("DULY_DB counts before DULY_URL, and creating a database is said once", async () => {
  const DULY_DB = join(temporaryFolder(), "new.db");
  const local = importing("id,date\nA,2026-03-04\n", "--collection", "local");
  expect((await duly(local, { DULY_DB })).stderr).toContain(`a new database at ${DULY_DB}`);
  expect((await duly(local, { DULY_DB })).stderr).toBe("");
  expect(await server.query('{ collection(name: "local") { count } }')).toEqual({
    collection: null,
  });
});
