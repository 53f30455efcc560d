import { expect, test } from "vitest";
import { START, minute, startDuly } from "../../support/harness.js";
import { PREVIEW_CADENCE, PREVIEW_WINDOW, requests } from "../../time/cases.js";

async function previews() {
  const duly = await startDuly();
  const ask = (query: string) => async (variables: object) => {
    const { data, errors } = await duly.post(query, variables);
    expect(errors).toBeUndefined();
    return data.result;
  };
  return { ask, cadence: ask(PREVIEW_CADENCE), window: ask(PREVIEW_WINDOW) };
}

test("every cron and window case", async () => {
  const { ask } = await previews();
  expect(requests).toHaveLength(121);
  for (const { id, query, variables, expected } of requests) {
    expect({ id, result: await ask(query)(variables) }).toMatchObject({ result: expected });
  }
});

test("a cadence is previewed from the server's clock, up to its end", async () => {
  const { cadence } = await previews();
  expect(await cadence({ cadence: { every: "10m" } })).toEqual({
    times: [10, 20, 30, 40, 50].map(minute),
    inWords: "Every 10 minutes",
  });
  const times = async (input: object, after?: string) =>
    (await cadence({ cadence: input, after })).times;
  expect(await times({ every: "10m", end: minute(20) })).toEqual([minute(10), minute(20)]);
  expect(await times({ once: minute(1) })).toEqual([minute(1)]);
  expect(await times({ once: START })).toEqual([]);
  expect(await times({ cron: "@yearly", timeZone: "UTC" }, "9998-06-01T00:00:00Z")).toEqual([
    "9999-01-01T00:00:00.000Z",
  ]);
});

test("a held cadence names its field from the argument down", async () => {
  const { cadence } = await previews();
  expect(await cadence({ cadence: {} })).toMatchObject({ reason: "MISSING", field: "cadence" });
  expect(await cadence({ cadence: { cron: "@daily" } })).toMatchObject({
    reason: "MISSING",
    field: "cadence.timeZone",
  });
  expect(
    await cadence({ cadence: { every: "1m", start: minute(2), end: minute(1) } }),
  ).toMatchObject({
    reason: "INVALID",
    field: "cadence.end",
  });
});

test("count runs from 1 to 1,000", async () => {
  const { cadence } = await previews();
  expect((await cadence({ cadence: { every: "1s" }, count: 1000 })).times).toHaveLength(1000);
  for (const count of [0, 1001]) {
    expect(await cadence({ cadence: { every: "1s" }, count })).toMatchObject({
      reason: "OUT_OF_RANGE",
      field: "count",
      message: expect.stringContaining("1,000"),
    });
  }
});

test("a window's anchor is now or an instant, and has no default", async () => {
  const previewed = await previews();
  const window = { from: "now-5m", to: "now", timeZone: "UTC" };
  const at = (anchor?: string) => previewed.window({ window, at: anchor });
  expect(await at("now")).toEqual({ anchor: START, from: minute(-5), to: START, timeZone: "UTC" });
  expect(await at()).toMatchObject({ reason: "MISSING", field: "at", choices: ["now"] });
  expect(await at("2026-03-10")).toMatchObject({ reason: "INVALID", field: "at" });
  expect(await at("0001-01-01T00:00:00Z")).toMatchObject({
    reason: "OUT_OF_RANGE",
    field: "window.from",
  });
});
