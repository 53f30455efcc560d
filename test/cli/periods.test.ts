import { afterAll, beforeAll, expect, test } from "vitest";
import { type Client, createClient } from "../../src/client/index.js";
import { ok } from "../support/harness.js";
import { cleanUp, startServer } from "../support/process.js";
import { duly, fileWith } from "./support.js";

let url: string;
let client: Client;

beforeAll(async () => {
  ({ url } = await startServer(["--clock", "2026-01-01T10:00:00Z"]));
  client = createClient({ url });
});
afterAll(cleanUp);

const run = (...args: string[]) => duly(args, { DULY_URL: url });
const held = (text: string) => ({ status: 2, stdout: "", stderr: expect.stringContaining(text) });
const apply = (schedules: object[], ...flags: string[]) =>
  run("apply", fileWith(JSON.stringify({ schedules })), ...flags);
const daily = (name: string, hour: number, more = {}): any => ({
  name,
  cadence: { cron: `0 ${hour} * * *`, timeZone: "UTC" },
  catchUp: "REPLAY",
  ...more,
});

test("duly skip takes the next trigger or a given one, and --undo takes it back", async () => {
  ok(await client.saveSchedule({ input: daily("backup", 23) }));
  const next = async () => (await client.schedule({ name: "backup" })).next;
  expect(await run("skip", "backup", "--undo")).toEqual(held("no upcoming trigger"));
  for (const _ of ["once", "and again"])
    expect((await run("skip", "backup")).stdout).toBe(
      "backup will skip its trigger at 2026-01-01T23:00:00Z.\n",
    );
  expect(await next()).toBe("2026-01-02T23:00:00.000Z");

  expect(await run("skip", "backup", "2026-01-03T00:00")).toEqual(held("--time-zone"));
  expect(await run("skip", "backup", "tonight")).toEqual(held('INSTANT "tonight"'));
  expect(await run("skip", "backup", "2026-01-02T22:00:00Z")).toEqual(held("2026-01-02T23:00:00"));
  expect(await run("skip", "nobody")).toEqual(held("no schedule"));
  expect(
    await run("skip", "backup", "2026-01-03T00:00", "--time-zone", "Europe/Berlin"),
  ).toMatchObject({ status: 0 });
  expect(await next()).toBe("2026-01-03T23:00:00.000Z");

  expect((await run("skip", "backup", "--undo")).stdout).toContain(
    "not skip its trigger at 2026-01-01",
  );
  expect(await next()).toBe("2026-01-01T23:00:00.000Z");
});

test("duly apply and its dry run say what an edit of the hour does to today's trigger", async () => {
  await apply([daily("bill", 11)]);
  const warned = { status: 0, stderr: expect.stringMatching(/has passed: 2026-01-01T09:00:00Z/) };
  expect(await apply([daily("bill", 9)], "--dry-run")).toMatchObject(warned);
  expect(await client.schedule({ name: "bill" })).toMatchObject({ tally: { replayed: 0 } });
  expect(await apply([daily("bill", 9)])).toMatchObject(warned);
  expect((await apply([daily("bill", 12)])).stderr).toContain("no second one");
  expect(await client.schedule({ name: "bill" })).toMatchObject({
    tally: { replayed: 1 },
    next: "2026-01-02T12:00:00.000Z",
  });
});

test("duly apply saves a long file's schedules before those that come after them", async () => {
  const padding = Array.from({ length: 1000 }, (_, index) => daily(`pad/${index}`, 1));
  const stages = (first = {}) => [
    daily("report", 12, { after: "sync" }),
    ...padding,
    daily("sync", 12, { coverFrom: "2026-01-01T00:00:00Z", ...first }),
  ];
  expect(await apply(stages({ after: ["report"] }))).toEqual(held("circle"));
  expect((await apply(stages())).stdout).toContain("1,002 added");
  expect((await run("show", "report")).stdout).toMatch(/Comes after +sync\n/);
  expect((await run("show", "sync")).stdout).toMatch(
    /Covered through +2026-01-01T00:00:00Z\nFollowed by +report\n/,
  );

  ok(await client.skipTrigger({ name: "sync", scheduled: "2026-01-01T12:00:00Z" }));
  ok(await client.advanceClock({ to: "2026-01-01T12:00:00Z" }));
  expect((await run("events", "report")).stdout).toMatch(/FAILED.*"sync".*skipped/s);
});
