// Watching a job that another machine starts.
import { describe, expect, test, vi } from "vitest";
import { PingRate } from "../../../src/open-attempts/rate.js";
import { ManualClock } from "../../../src/time/clock.js";
import { minute, ok } from "../../support/harness.js";
import { events, ledger } from "../../support/schedules.js";
import { startWithLog, TOKENS } from "./support.js";

const SECRET = "a-secret-of-some-length";
const HOURLY = { cadence: { every: "1h" }, timeout: "10m" };

async function watch(settings = {}, options = {}) {
  const duly = await startWithLog(options);
  await duly.save("job", { ping: { secret: SECRET } }, { ...HOURLY, ...settings });
  const send = (path: string, init = {}) =>
    duly.fetch(new Request(`http://localhost/ping/${path}`, init));
  const ping = async (suffix = "", body?: string) =>
    (await send(SECRET + suffix, body === undefined ? {} : { method: "POST", body })).status;
  const pingAt = async (at: number, suffix = "") => {
    await duly.advance(minute(at));
    expect(await ping(suffix)).toBe(200);
  };
  const story = async () =>
    (await events(duly)).map(({ scheduled, origin, status }) =>
      [scheduled, origin === "MANUAL" && origin, status].filter((part) => part !== false).join(" "),
    );
  return { duly, send, ping, pingAt, story };
}

test("an advance answers only once every trigger of a long outage has had its turn", async () => {
  const { duly, story } = await watch();
  await duly.advance(minute(60 * 60 + 5), true);
  expect((await story()).filter((line) => !line.endsWith("FAILED"))).toEqual(["3600 RUNNING"]);
});

test("a trigger opens an attempt, which a ping finishes with its body as the log", async () => {
  const { duly, ping, story } = await watch();
  await duly.advance(minute(62));
  expect(await story()).toEqual(["60 RUNNING"]);
  const { events: waiting } = await duly.graphql("{ events { nodes { waitingFor } } }");
  expect(waiting.nodes[0].waitingFor).toMatch(/ping.*2026-01-01T01:10:00/);

  expect([await ping("/start", "began"), await ping("/log", "half\n")]).toEqual([200, 200]);
  expect(await story()).toEqual(["60 RUNNING"]);
  expect(await ping("/0", "done")).toBe(200);
  expect(await story()).toEqual(["60 SUCCEEDED"]);
  expect(await duly.attemptsOf("job")).toEqual([
    [{ error: null, exitCode: 0, log: "began\nhalf\ndone" }],
  ]);
});

test.each([
  ["/fail", /reported a failure/, null],
  ["/3", /exited with code 3/, 3],
  ["/start", /reported its start, but not its end/, null],
  ["/log", /No ping came/, null],
])("after %s the event fails once, and is a problem", async (suffix, error, exitCode) => {
  const { duly, pingAt, story } = await watch();
  await pingAt(61, suffix);
  await duly.advance(minute(70));
  expect(await story()).toEqual(["60 FAILED"]);
  await duly.advance(minute(110));
  expect(await duly.attemptsOf("job")).toEqual([
    [{ error: expect.stringMatching(error), exitCode, log: null }],
  ]);
  expect((await duly.client.problems()).nodes).toMatchObject([{ code: "FAILED" }]);
});

describe("a ping counts for", () => {
  test.each([
    ["the trigger a minute later", [[59]], ["60 SUCCEEDED"]],
    ["no trigger more than a minute early", [[58]], ["58 MANUAL SUCCEEDED", "60 FAILED"]],
    ["one trigger from an early start on", [[59.5, "/start"], [65]], ["60 SUCCEEDED"]],
    ["the trigger that timed out", [[90]], ["60 SUCCEEDED"]],
    ["a run that took too long", [[60, "/start"], [90]], ["60 SUCCEEDED"]],
    ["a run that began too late", [[80, "/start"], [90]], ["60 SUCCEEDED"]],
    ["a run by hand after a failure", [[61, "/1"], [90]], ["60 FAILED", "90 MANUAL SUCCEEDED"]],
    ["a failed run by hand", [[90, "/1"]], ["60 FAILED", "90 MANUAL FAILED"]],
    ["a whole run by hand", [[20, "/start"], [25], [60]], ["20 MANUAL SUCCEEDED", "60 SUCCEEDED"]],
  ] as const)("%s", async (_, pings, expected) => {
    const { duly, pingAt, story } = await watch();
    for (const [at, suffix] of pings) await pingAt(at, suffix);
    await duly.advance(minute(110));
    expect(await story()).toEqual(expected);
    expect(await ledger(duly, `to: "${minute(110)}"`)).toEqual(["60 ON_TIME"]);
  });

  test("no later trigger when it is repeated", async () => {
    const { duly, pingAt, story } = await watch({ cadence: { every: "1m" }, timeout: "30s" });
    for (const at of [1.1, 1.2]) await pingAt(at);
    await duly.advance(minute(2.6));
    expect(await story()).toEqual(["1 SUCCEEDED", "1.2 MANUAL SUCCEEDED", "2 FAILED"]);
  });

  test("a manual event during a pause", async () => {
    const { duly, pingAt, story } = await watch();
    ok(await duly.client.pauseSchedule({ name: "job" }));
    await pingAt(61);
    expect(await story()).toEqual(["61 MANUAL SUCCEEDED"]);
  });

  test("the newest trigger of an outage, while the others have failed", async () => {
    const { duly, ping, story } = await watch();
    await duly.advance(minute(185), true);
    await ping();
    expect(await story()).toEqual(["60 FAILED", "120 FAILED", "180 SUCCEEDED"]);
  });

  test("an event that was retried by hand", async () => {
    const { duly, pingAt, story } = await watch();
    await pingAt(61, "/fail");
    await duly.advance(minute(80));
    ok(await duly.client.retryEvents({ where: { schedule: "job" } }));
    await pingAt(89);
    expect(await story()).toEqual(["60 SUCCEEDED"]);
  });
});

test("the paths and replies are those of healthchecks.io", async () => {
  const { send } = await watch({}, TOKENS);
  const reply = async (path: string, method = "GET") => {
    const response = await send(path, { method });
    return `${response.status} ${await response.text()}`;
  };
  expect(await reply(SECRET)).toBe("200 OK");
  expect(await reply(`${SECRET}/`, "POST")).toBe("200 OK");
  expect(await reply(SECRET, "HEAD")).toBe("200 ");
  expect(await reply(`${SECRET}/start?rid=123e4567-e89b-12d3-a456-426614174000`)).toBe("200 OK");
  expect(await reply(`${SECRET}/256`)).toBe("400 invalid url format");
  for (const wrong of [`${SECRET}x`, "short", "att_evt_a_b_c_1_" + "0".repeat(32), "%00"])
    expect(await reply(wrong)).toBe("404 not found");
  expect(await reply(SECRET, "DELETE")).toMatch(/^405/);
});

test.each(["", "/", "/0", `${SECRET}//`, `${SECRET}/done`, `${SECRET}/done/`, `${SECRET}./`])(
  "the mistyped /ping/%s is not found, and counts for nothing",
  async (path) => {
    const { send, story } = await watch();
    expect((await send(path, { headers: { accept: "*/*" } })).status).toBe(404);
    expect(await story()).toEqual([]);
  },
);

test("a browser gets the console of a Duly that is mounted under /ping", async () => {
  const { send } = await watch();
  const page = await send("", { headers: { accept: "text/html" } });
  expect(await page.text()).toContain("<title>Duly</title>");
});

test("a very long body is cut, and its ping counts", async () => {
  const { duly, ping, story } = await watch();
  await duly.advance(minute(60));
  expect(await ping("", "x".repeat(3_000_000))).toBe(200);
  expect(await story()).toEqual(["60 SUCCEEDED"]);
  const [[{ log }]] = await duly.attemptsOf("job");
  expect(log.length).toBeLessThan(66_000);
});

test("a flood stores a bounded number of events, and keeps no trigger's ping out", async () => {
  const { duly, send, ping, pingAt, story } = await watch();
  const flood = async (at: number) => {
    await duly.advance(minute(at));
    const statuses = await Promise.all(Array.from({ length: 150 }, () => ping()));
    return statuses.filter((status) => status !== 429).length;
  };
  expect([await flood(1), await flood(2), await flood(3)]).toEqual([60, 40, 0]);

  const wrong = Array.from({ length: 200 }, (_, index) => send(`${SECRET}${index}`));
  for (const { status } of await Promise.all(wrong)) expect([404, 429]).toContain(status);
  await pingAt(61);
  expect((await story()).slice(100)).toEqual(["60 SUCCEEDED"]);
});

test("after 100 wrong secrets in a second, only those that have been right are looked up", () => {
  const stopwatch = vi.spyOn(performance, "now").mockReturnValue(0);
  const rate = new PingRate(new ManualClock(0));
  rate.admit("right");
  for (let index = 0; index < 100; index++) rate.noteWrong(`wrong ${index}`);
  const during = [rate.mayLookUp("right"), rate.mayLookUp("other")];
  stopwatch.mockReturnValue(1000);
  const after = rate.mayLookUp("other");
  stopwatch.mockRestore();
  expect([...during, after]).toEqual([true, false, true]);
});

test.each([
  ["timeout", { timeout: "1h" }],
  ["timeout", { cadence: { cron: "0 9,10 * * *", timeZone: "UTC" }, timeout: "90m" }],
  ["action.ping.secret", { action: { ping: { secret: "short" } } }],
  ["action.ping.secret", { action: { ping: { secret: SECRET } } }],
  ["action.ping", { window: { from: "now-1d", to: "now", timeZone: "UTC" }, anchor: "SCHEDULED" }],
])("a save is held at %s for %j", async (field, settings) => {
  const { duly } = await watch();
  expect(await duly.trySave("other", { ping: {} }, { ...HOURLY, ...settings })).toMatchObject({
    __typename: "Held",
    field,
  });
});

test("a secret is generated, kept by a save without it, replaceable, and hidden", async () => {
  const { duly, ping, send } = await watch({}, TOKENS);
  const secretOf = async (name: string, given = {}) =>
    (await duly.save(name, { ping: given }, HOURLY)).definition.action.ping.secret;
  expect(await secretOf("other")).toMatch(/^[0-9a-f-]{36}$/);
  expect(await secretOf("job")).toBe(SECRET);
  expect(await ping()).toBe(200);

  await secretOf("job", { secret: `${SECRET}-2` });
  expect([await ping(), (await send(`${SECRET}-2`)).status]).toEqual([404, 200]);
  const seen = await duly.readAs(
    TOKENS.readToken,
    `{ schedule(name: "job") { definition { action { ping { secret } } } }
       changes { nodes { before after } } }`,
  );
  expect(seen.schedule.definition.action).toEqual({ ping: { secret: null } });
  expect(JSON.stringify([seen, duly.log.lines])).not.toContain(SECRET);

  const inputs = ["a", "b"].map((name) => ({
    name,
    catchUp: "LATEST" as const,
    ...HOURLY,
    action: { ping: { secret: SECRET } },
  }));
  expect(await duly.client.saveSchedules({ inputs })).toMatchObject({
    field: "inputs.1.action.ping.secret",
  });
});
