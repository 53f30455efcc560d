import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { listen, sample, SAVE, schedule } from "../../server/support.js";
import { minute } from "../../support/harness.js";

const advance = (minutes: number) =>
  `mutation { advanceClock(to: "${minute(minutes)}") { __typename } }`;

test("metrics count from the start, not from the first scrape", async () => {
  const fail = () => Promise.reject(new Error("no"));
  const { post, send } = await listen({ tasks: { fail } });
  await post(SAVE, schedule("good"));
  await post(SAVE, schedule("bad", { action: { task: "fail" }, maxAttempts: 1 }));
  await post(SAVE, schedule("skips", { catchUp: "FUTURE_ONLY" }));
  await post(SAVE, schedule("paused"));
  for (const name of ["skips", "paused"]) {
    await post(`mutation { pauseSchedule(name: "${name}") { __typename } }`);
  }
  await post(advance(25));
  await post('mutation { resumeSchedule(name: "skips") { __typename } }');

  const { body, headers } = await send("/metrics");
  expect(headers["content-type"]).toContain("text/plain; version=0.0.4");
  const expected = {
    'duly_schedules{state="ACTIVE"}': 3,
    'duly_schedules{state="PAUSED"}': 1,
    'duly_schedules{state="HELD"}': 0,
    'duly_triggers_total{outcome="ON_TIME"}': 4,
    'duly_triggers_total{outcome="SKIPPED"}': 2,
    'duly_triggers_total{outcome="REPLAYED"}': 0,
    'duly_events_finished_total{status="SUCCEEDED"}': 2,
    'duly_events_finished_total{status="FAILED"}': 2,
    duly_start_delay_seconds_count: 4,
    duly_oldest_pending_seconds: 0,
    duly_ready: 1,
  };
  const found = Object.keys(expected).map((name) => [name, sample(body, name)]);
  expect(Object.fromEntries(found)).toEqual(expected);
});

test("the alert rules use only series that exist", async () => {
  const { body } = await (await listen({ tasks: "docs/examples/tasks" })).send("/metrics");
  const rules = readFileSync("docs/examples/alerts.yml", "utf8");
  const series = rules.match(/duly_\w+(\{[^}]*\})?/g) ?? [];
  expect(series.length).toBeGreaterThan(4);
  expect(series.filter((name) => !body.includes(`\n${name}`))).toEqual([]);
});

test("without its database a server is alive, not ready, and reports no stale gauge", async () => {
  const { send, services } = await listen();
  await send("/metrics");
  const fault = new Error("at db.internal");
  vi.spyOn(services.db, "check").mockRejectedValue(fault);
  vi.spyOn(services.scheduler, "stats").mockRejectedValue(fault);
  expect((await send("/healthz")).status).toBe(200);
  expect(await send("/readyz")).toMatchObject({
    status: 503,
    body: "not ready: the database cannot be written\n",
  });
  const { body } = await send("/metrics");
  expect(sample(body, "duly_ready")).toBe(0);
  expect(body).not.toContain("duly_schedules");
});
