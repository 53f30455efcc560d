import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { type Client, createClient } from "../../src/client/index.js";
import { cleanUp, runCommand, startServer, temporaryFolder } from "../support/process.js";
import { startReceiver } from "../support/receiver.js";
import { duly, scriptsFolder } from "./support.js";

const HOUR = 3_600_000;
const TOKENS = {
  DULY_TOKEN: "made-up-full-token-for-tests",
  DULY_READ_TOKEN: "made-up-read-token-for-tests",
};
let now = Date.parse("2026-03-10T00:00:00Z");
let url: string;
let client: Client;

beforeAll(async () => {
  const commands = scriptsFolder({
    full: 'echo "try $DULY_ATTEMPT"; echo "No space left on device" >&2; exit 3',
    loud: String.raw`printf '\033]0;title\007\033[31mred\r\n50%%\r100%%\tdone'`,
    payload: "cat",
    gated: 'echo first; until [ -e "$JOB_GATE" ]; do sleep 0.02; done; echo last',
  });
  const args = ["--clock", new Date(now).toISOString(), "--commands", commands];
  ({ url } = await startServer(args, { env: TOKENS }));
  client = createClient({ url, token: TOKENS.DULY_TOKEN });
});
afterAll(cleanUp);

const env = () => ({ DULY_URL: url, DULY_TOKEN: TOKENS.DULY_TOKEN });
const run = (...args: string[]) => duly(args, env());
const out = async (...args: string[]) => (await run(...args)).stdout;
const json = async (...args: string[]) => JSON.parse(await out(...args, "--json"));
const held = (text: string) => ({ status: 2, stdout: "", stderr: expect.stringContaining(text) });
const at = (hours: number) => new Date(now + hours * HOUR).toISOString().replace(".000", "");
const advance = (hours: number, outage = false) =>
  client.advanceClock({ to: new Date((now += hours * HOUR)), outage });

async function save(name: string, command?: string, more = {}) {
  const action = command && { command: { name: command } };
  const input = {
    name,
    cadence: { every: "3650d" },
    catchUp: "REPLAY",
    maxAttempts: 1,
    action,
    ...more,
  } as const;
  expect(await client.saveSchedule({ input })).toMatchObject({ name });
}

test("a failure shows in status, list, events and logs, until it is dismissed", async () => {
  await save("disk/backup", "full", { description: "Nightly" });
  await save("disk/other");
  expect(await run("status", "--prefix", "disk/")).toMatchObject({
    status: 0,
    stdout: "All is well: 2 schedules, 0 paused.\n",
  });
  expect(await run("logs", "disk/backup")).toEqual(held("has not run yet"));
  expect(await run("run", "disk/backup", "--wait")).toEqual({
    status: 1,
    stdout: "try 1\nNo space left on device\n",
    stderr: expect.stringMatching(/code 3.*\nduly: evt_\w+ failed/),
  });
  await advance(2);
  const status = await run("status", "--prefix", "disk/");
  expect(status).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/disk\/backup +FAILED[^]*code\s+3[^]*duly\s+retry/),
  });
  expect(await out("list", "--health", "failing,stalled", "--search", "NIGHT")).toMatch(
    /^NAME.*\ndisk\/backup +ACTIVE +FAILING +FAILED 2h ago +20\S+Z +Every.*\n$/,
  );
  expect(await out("show", "disk/backup")).toMatch(
    /Health +FAILING[^]*Action +command full[^]*evt_\w+ +FAILED/,
  );

  const [{ id }] = await json("events", "disk/backup", "--status", "failed");
  expect(await out("retry", "disk/backup")).toBe("Retried 1 event.\n");
  await advance(0);
  expect(await out("logs", "disk/backup")).toMatch(/^try 2\n/);
  expect(await out("logs", id, "--attempt", "1")).toMatch(/^try 1\n/);
  expect(await out("dismiss", id)).toBe(`${id} is FAILED.\n`);
  expect(await json("status", "--prefix", "disk/")).toMatchObject({ ok: true });
  expect(await out("retry", "--prefix", "disk/")).toBe("Retried 0 events.\n");
});

test("status tells of a payout that an outage skipped, until dismiss accepts that", async () => {
  const cadence = { once: at(1) };
  for (const name of ["pay/a", "pay/b"])
    await save(name, undefined, { cadence, catchUp: "FUTURE_ONLY" });
  await advance(2, true);
  expect(await run("status", "--prefix", "pay/")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/pay\/a +MISSED[^]*duly\s+backfill[^]*duly\s+dismiss/),
  });
  expect(await out("show", "pay/a")).toMatch(/Problem +MISSED: An outage skipped 1 trigger/);
  expect(await out("dismiss", "--prefix", "pay/", "--dry-run")).toBe(
    "Would dismiss 0 events and 2 problems.\n",
  );
  expect(await out("dismiss", "pay/a", "--from", "1d")).toBe("Dismissed 0 events.\n");
  expect(await out("dismiss", "pay/a")).toBe("Dismissed 0 events and 1 problem.\n");
  expect(await json("status", "--prefix", "pay/")).toMatchObject({
    ok: false,
    problems: [{ code: "MISSED", schedule: { name: "pay/b" } }],
  });
  await run("dismiss", "--prefix", "pay/");
  expect(await run("status", "--prefix", "pay/")).toMatchObject({ status: 0 });
});

test("names, notes and logs with escape sequences print as text", async () => {
  const name = "odd/\u001B[2J\u009B\n\u202Ename";
  await save(name, "loud", { description: "\u001B[1mbold" });
  const printed = [await run("run", name, "--wait")];
  expect(printed[0].stdout).toBe("\\u001b]0;title\\u0007\\u001b[31mred\n50%\n100%\tdone\n");
  for (const args of [
    ["pause", name, "--note", "\u0007"],
    ["list"],
    ["list", "--json"],
    ["show", name],
    ["events"],
    ["logs", name],
    ["resume", name],
    ["delete", name],
    ["end", name],
  ])
    printed.push(await run(...args));
  for (const { stdout, stderr } of printed)
    expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n\t]|\u202E/u);
  expect(printed[2].stdout).toContain(String.raw`odd/\u001b[2J\u009b\n\u202ename`);
  expect(await json("list", "--prefix", "odd/")).toMatchObject([{ name }]);
});

test("follows a log while it grows, and aborts what runs", async () => {
  const gate = join(temporaryFolder(), "gate");
  await save("gated", undefined, {
    action: { command: { name: "gated", env: [{ name: "JOB_GATE", value: gate }] } },
  });
  const first = (await out("run", "gated")).trim();
  await vi.waitFor(
    async () => expect((await client.event({ id: first })).status).toBe("RUNNING"),
    30_000,
  );
  expect(await run("cancel", first)).toEqual(held("RUNNING"));
  expect(await out("abort", "gated")).toBe("Aborted 1 event.\n");
  expect(await json("events", "gated")).toMatchObject([{ status: "CANCELLED" }]);

  await run("retry", first);
  await vi.waitFor(
    async () => expect((await client.event({ id: first })).status).toBe("RUNNING"),
    30_000,
  );
  // The command ends only once its first line has been printed here.
  const followed = await duly(
    ["logs", "gated", "--follow"],
    env(),
    ({ stdout }) => stdout && writeFileSync(gate, ""),
  );
  expect(followed).toEqual({ status: 0, stdout: "first\nlast\n", stderr: "" });
});

test("runs with a payload, once for a key", async () => {
  await save("paid", "payload");
  const event = await json("run", "paid", "--payload", '{"customer":7}', "--key", "a", "--wait");
  expect(event.status).toBe("SUCCEEDED");
  expect(JSON.parse(event.attempts[0].log).payload).toEqual({ customer: 7 });
  expect(await out("run", "paid", "--payload", '{"customer":7}', "--key", "a")).toBe(
    `${event.id}\n`,
  );
  expect(await run("run", "paid", "--payload", "{customer:7}")).toEqual(held("not JSON"));
});

test("run --wait says why it waits, and shows every attempt", async () => {
  await save("twice", "full", { maxAttempts: 2, retryDelay: "1h" });
  let hurried: Promise<unknown>;
  const waited = await duly(["run", "twice", "--wait"], env(), ({ stderr }) => {
    if (stderr.includes("It waits for its retry at")) hurried ??= advance(2);
  });
  await hurried;
  expect(waited.stdout).toBe("try 1\nNo space left on device\ntry 2\nNo space left on device\n");
  expect(waited.status).toBe(1);
});

test("starts a waiting retry now, and cancels one", async () => {
  await save("retried", "full", { maxAttempts: 3, retryDelay: "1h" });
  await run("run", "retried");
  await advance(0);
  expect(await out("retry", "retried")).toBe("Retried 0 events.\n");
  expect(await out("retry", "retried", "--now")).toBe("Retried 1 event.\n");
  await advance(0);
  expect(await out("logs", "retried")).toMatch(/^try 2\n/);
  expect(await run("end", "retried")).toEqual(held("--cancel-pending or --keep-pending"));
  expect(await out("cancel", "retried", "--from", at(1))).toBe("Cancelled 0 events.\n");
  expect(await out("cancel", "retried")).toBe("Cancelled 1 event.\n");
  expect(await out("end", "retried")).toBe("Ended retried.\n");
  expect(await run("delete", "retried")).toEqual(held("--with-history"));
  expect(await out("delete", "retried", "--with-history")).toBe("Deleted retried.\n");
});

test("pauses and resumes by name, by prefix and until a time", async () => {
  const cadence = { every: "1h" };
  for (const name of ["shop/a", "shop/b"]) await save(name, undefined, { cadence });
  await save("shop/ask", undefined, { cadence, catchUp: "ASK" });
  expect(await out("pause", "shop/a", "--until", at(1.5))).toBe(
    `Paused shop/a until ${at(1.5)}. When the pause ends, the triggers that it missed will run, oldest first.\n`,
  );
  expect(await run("pause", "--prefix", "shop/")).toEqual(held("--note"));
  expect(await out("pause", "--prefix", "shop/", "--note", "deploy")).toBe("Paused 2 schedules.\n");
  await advance(2);
  expect(await json("list", "--prefix", "shop/", "--state", "active")).toMatchObject([
    { name: "shop/a" },
  ]);
  expect(await run("resume", "--prefix", "shop/", "--note", "deploy")).toEqual({
    status: 2,
    stdout: "Resumed 1 schedule.\n",
    stderr: expect.stringContaining('"shop/ask"'),
  });
  expect(await run("resume", "shop/ask")).toEqual(held("--mode"));
  const counts = `shop/ask: 1 to replay, 1 skipped, 0 already waiting. Next: ${at(1)}.\n`;
  expect(await out("resume", "shop/ask", "--mode", "latest", "--dry-run")).toBe(
    `Would resume ${counts}`,
  );
  expect(await out("resume", "shop/ask", "--mode", "latest")).toBe(`Resumed ${counts}`);
  expect(await run("events", "--prefix", "shop/", "--limit", "2")).toMatchObject({
    stdout: expect.stringMatching(/^(.*\n){3}$/),
    stderr: expect.stringContaining("--limit"),
  });
  expect(await out("rewind", "--prefix", "shop/")).toBe("Rewound 0 schedules.\n");
});

test("a backfill over another cadence's events needs a yes", async () => {
  const from = at(0);
  await save("moved", undefined, { cadence: { cron: "10 * * * *", timeZone: "UTC" } });
  await advance(2);
  await save("moved", undefined, { cadence: { cron: "20 * * * *", timeZone: "UTC" } });
  const backfill = ["backfill", "moved", "--from", from, "--to", "now"];
  expect(await run(...backfill, "--dry-run")).toMatchObject({
    stdout: expect.stringMatching(/^Would create 2 events/),
    stderr: expect.stringContaining("OTHER_CADENCE"),
  });
  expect(await run(...backfill)).toEqual(held("add --yes"));
  expect(await json("events", "moved")).toHaveLength(2);
  expect(await json(...backfill, "--yes")).toMatchObject({ created: 2, underOtherCadence: 2 });
});

test.each([
  [["show", "nope"], "no schedule called"],
  [["events", "nope"], "no schedule called"],
  [["logs", "evt_nope"], "no event"],
  [["cancel", "nope"], "no schedule called"],
  [["cancel"], "Give a name, or --prefix"],
  [["pause", "a", "--prefix", "b"], "not both"],
  [["pause", "a", "--until", "tomorrow"], '--until "tomorrow" is not an instant'],
  [["backfill", "a", "--to", "now"], "--from is missing"],
])("%j is held", async (args, text) => expect(await run(...args)).toEqual(held(text)));

test("a server that is not there, or wants a token, gets one plain line", async () => {
  const failure = (text: string) => ({ status: 1, stdout: "", stderr: `duly: ${text}\n` });
  const gone = await startReceiver();
  await gone.close();
  expect(await runCommand(["status", "--url", gone.url])).toEqual(
    failure(`Duly did not answer at ${gone.url}. Check the address, and that it is running.`),
  );
  expect(await duly(["list", "--url", url])).toEqual(
    failure("The server needs a token. Set DULY_TOKEN."),
  );
  expect(await duly(["list", "--url", url], { DULY_TOKEN: "wrong" })).toEqual(
    failure("The server does not accept DULY_TOKEN."),
  );
  expect(await duly(["list", "--url", url.replace("//", "//me:hunter2@")])).toEqual(
    failure("The server's address takes no user or password. Set DULY_TOKEN."),
  );
  const reader = { DULY_URL: url, DULY_TOKEN: TOKENS.DULY_READ_TOKEN };
  expect(await duly(["list"], reader)).toMatchObject({ status: 0 });
  expect(await duly(["logs", "any"], reader)).toEqual(
    failure("A read-only token sees no logs. Set DULY_TOKEN to a full one."),
  );
});

test("a tenant's token is created, used, named in the changes and revoked", async () => {
  expect(await run("token", "create", "acme")).toEqual(held("--access"));
  const scope = ["--access", "full", "--prefix", "acme/", "--tasks", "full,payload"];
  const created = await run(
    "token",
    "create",
    "acme",
    ...scope,
    "--tasks",
    "ful",
    "--expires",
    "1d",
  );
  expect(created.stderr.match(/no task or command called "\w+"/g)).toEqual([
    'no task or command called "ful"',
  ]);
  const secret = created.stdout;
  expect(await out("token", "list")).toMatch(
    RegExp(`^acme +full +acme/ +${at(24)} +full,payload,ful +none`, "m"),
  );
  const asTenant = (...args: string[]) => duly(args, { ...env(), DULY_TOKEN: secret });
  await save("acme/job");
  await asTenant("pause", "acme/job", "--note", "Holiday");
  expect(JSON.parse((await asTenant("list", "--json")).stdout)).toHaveLength(1);
  expect(await asTenant("token", "list")).toEqual(held("no prefix"));
  const line = /acme +pauseSchedule .*state: "ACTIVE" → "PAUSED"; note: "Holiday"/;
  expect(await out("show", "acme/job")).toMatch(line);
  expect(await out("changes")).toMatch(line);
  expect(await out("token", "revoke", "acme")).toBe('Revoked "acme".\n');
  expect((await asTenant("list")).stderr).toContain("does not accept DULY_TOKEN");
});
