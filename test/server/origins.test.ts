import { describe, expect, test } from "vitest";
import { isLoopbackName, readOrigins } from "../../src/server/origins.js";
import { bearer, codesOf, listen, SAVE, schedule } from "./support.js";

const FOREIGN = "https://elsewhere.example";
const APP = "https://app.example";
const INLINE_SAVE = `mutation { saveSchedule(input: { name: "a", cadence: { every: "1h" }, catchUp: ASK }) { __typename } }`;
const COUNT = "{ schedules { totalCount } }";

describe("without a token", () => {
  test("a page on another origin can neither read nor change anything", async () => {
    const { post, send } = await listen();
    for (const headers of [
      { origin: FOREIGN },
      { origin: "null" },
      { origin: "http://127.0.0.1:1" },
      { "sec-fetch-site": "cross-site" },
      { "sec-fetch-site": "same-site" },
      { host: "elsewhere.example" },
      { host: "127.0.0.1.elsewhere.example:4000" },
      { host: "elsewhere.example", origin: "http://elsewhere.example" },
    ]) {
      for (const reply of [
        await post(SAVE, schedule("a"), headers),
        await send("/graphql?query={tasks}", { headers }),
        await send("/metrics", { headers }),
      ]) {
        expect([headers, reply.status, codesOf(reply)]).toEqual([headers, 403, ["FORBIDDEN"]]);
        expect(reply.headers).not.toHaveProperty("access-control-allow-origin");
      }
    }
    const preflight = await send("/graphql", { method: "OPTIONS", headers: { origin: FOREIGN } });
    expect(preflight.headers).not.toHaveProperty("access-control-allow-origin");
    expect((await post(COUNT)).data.schedules.totalCount).toBe(0);
  });

  test("no form post or GET runs a mutation, even with no Origin", async () => {
    const { post, send } = await listen();
    const form = new URLSearchParams({ query: INLINE_SAVE }).toString();
    for (const [type, body] of [
      ["application/x-www-form-urlencoded", form],
      ["multipart/form-data; boundary=x", "--x--"],
      ["text/plain", JSON.stringify({ query: INLINE_SAVE })],
      ["text/plain; application/json", JSON.stringify({ query: INLINE_SAVE })],
      ["application/json, text/plain", JSON.stringify({ query: INLINE_SAVE })],
      ["application/json;a=b, text/plain", JSON.stringify({ query: INLINE_SAVE })],
    ]) {
      const headers = { "content-type": type };
      expect((await send("/graphql", { method: "POST", headers, body })).status).toBe(415);
    }
    expect((await send(`/graphql?${form}`)).status).toBe(405);
    expect((await post(COUNT)).data.schedules.totalCount).toBe(0);
  });

  test("its own pages and plain clients are answered", async () => {
    const { post, url } = await listen();
    for (const headers of [
      {},
      { origin: url },
      { origin: url, "sec-fetch-site": "same-origin" },
      { host: "localhost:8080", origin: "http://localhost:8080" },
      { host: "[::1]:4000" },
    ]) {
      expect((await post(COUNT, {}, headers)).status).toBe(200);
    }
  });

  test("an allowed origin may call it, and be its host behind a proxy", async () => {
    const { post, send } = await listen({ allowOrigins: [`${APP}/`] });
    const shared = { "access-control-allow-origin": APP, vary: "origin" };
    const headers = { origin: APP, "sec-fetch-site": "cross-site" };
    expect(await send("/graphql", { method: "OPTIONS", headers })).toMatchObject({
      status: 204,
      headers: shared,
    });
    const reply = await post(COUNT, {}, headers);
    expect(reply).toMatchObject({ status: 200, headers: shared });
    expect(reply.headers).not.toHaveProperty("access-control-allow-credentials");
    expect((await post(COUNT, {}, { host: "app.example" })).status).toBe(200);
    expect((await post(COUNT, {}, { origin: FOREIGN })).status).toBe(403);
  });
});

test("with a token any host is answered, and only allowed origins may read", async () => {
  const { post } = await listen({ token: "full", allowOrigins: [APP] });
  const foreign = await post(COUNT, {}, { ...bearer("full"), host: "a.example", origin: FOREIGN });
  expect(foreign.status).toBe(200);
  expect(foreign.headers).not.toHaveProperty("access-control-allow-origin");
  expect(await post(COUNT, {}, { origin: APP })).toMatchObject({
    status: 401,
    headers: { "access-control-allow-origin": APP },
  });
});

test("reads origins as a browser writes them, and refuses what is not one", () => {
  expect(readOrigins(["HTTPS://App.Example:443/", "*"], true)).toEqual([APP, "*"]);
  for (const text of ["*", "null", "app.example", `${APP}/path`, "https://*.example", "file:///"]) {
    expect(() => readOrigins([text], false)).toThrow(/origin/);
  }
});

test("tells loopback from every other address", () => {
  const loopback = ["127.0.0.1", "127.8.0.1", "::1", "localhost", "duly.localhost"];
  const others = ["0.0.0.0", "::", "10.0.0.1", "localhost.example", "127.0.0.1.example", ""];
  expect([...loopback, ...others].filter(isLoopbackName)).toEqual(loopback);
});
