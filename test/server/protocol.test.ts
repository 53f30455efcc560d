import { auditServer } from "graphql-http";
import { expect, test, vi } from "vitest";
import { DatabaseUnavailable } from "../../src/db/engine.js";
import { silentLogger } from "../../src/base/logger.js";
import { startDuly } from "../support/harness.js";
import { codesOf, JSON_TYPE, listen, SAVE, schedule } from "./support.js";

test("passes the GraphQL over HTTP audit, on a socket and through fetch", async () => {
  const { url, handler } = await listen();
  const inProcess = (input, init) => handler.fetch(new Request(input, init));
  for (const fetchFn of [fetch, inProcess]) {
    const results = await auditServer({ url: `${url}/graphql`, fetchFn });
    expect(results.length).toBeGreaterThan(50);
    expect(results.filter(({ status }) => status !== "ok").map(({ name }) => name)).toEqual([]);
  }
});

test("gives every kind of bad request a code", async () => {
  const { send } = await listen();
  const json = JSON.stringify;
  const cases: [string | Buffer, string][] = [
    ["", "BAD_REQUEST"],
    ["{", "BAD_REQUEST"],
    ["null", "BAD_REQUEST"],
    ["{}", "BAD_REQUEST"],
    [json([{ query: "{ tasks }" }]), "BAD_REQUEST"],
    [json({ query: 1 }), "BAD_REQUEST"],
    [json({ query: "{ tasks }", operationName: 1 }), "BAD_REQUEST"],
    [Buffer.from('{"query":"{ tasks } #\xff"}', "latin1"), "BAD_REQUEST"],
    [json({ query: "{" }), "GRAPHQL_PARSE_FAILED"],
    [json({ query: "{ nothing }" }), "GRAPHQL_VALIDATION_FAILED"],
    [json({ query: "{ ...A } fragment A on Query { ...A }" }), "GRAPHQL_VALIDATION_FAILED"],
    [json({ query: "query A { tasks } query B { tasks }" }), "OPERATION_RESOLUTION_FAILURE"],
    [json({ query: SAVE }), "BAD_USER_INPUT"],
    [json({ query: SAVE, variables: schedule("a", { cadence: { once: "x" } }) }), "BAD_USER_INPUT"],
    [json({ query: SAVE, variables: schedule("a", { x: 1, y: 1, z: 1 }) }), "BAD_USER_INPUT"],
    [
      json({
        query: "query ($n: Int = 1) { previewCadence(cadence: {}, count: $n) { __typename } }",
        variables: { n: null },
      }),
      "BAD_USER_INPUT",
    ],
    [json({ query: "{ schedules(first: 1001) { totalCount } }" }), "BAD_PAGING"],
  ];
  for (const [body, code] of cases) {
    const reply = await send("/graphql", { method: "POST", headers: JSON_TYPE, body });
    expect([String(body), codesOf(reply)]).toEqual([String(body), [code]]);
  }
  expect(codesOf(await send("/graphql?query={tasks}&variables={"))).toEqual(["BAD_REQUEST"]);
  expect(await send("/graphql", { method: "PUT" })).toMatchObject({ status: 405 });
});

test("points a WebSocket client to server-sent events", async () => {
  const headers = { connection: "upgrade", upgrade: "websocket" };
  const reply = await (await listen()).send("/graphql", { headers });
  expect([reply.status, reply.errors[0].message]).toEqual([
    400,
    expect.stringContaining("server-sent events"),
  ]);
});

test("runs no mutation whose reply the client would not accept", async () => {
  const { post } = await listen();
  expect(await post(SAVE, schedule("a"), { accept: "text/csv" })).toMatchObject({ status: 406 });
  expect((await post('{ schedule(name: "a") { name } }')).data).toEqual({ schedule: null });
});

test("hides an internal error from the client and logs it", async () => {
  const log = { ...silentLogger, error: vi.fn() };
  const { post, services } = await listen({ log });
  const fault = new Error("no such column: private_detail");
  vi.spyOn(services.db, "write").mockRejectedValueOnce(fault);

  const reply = await post(SAVE, schedule("a"));
  expect(codesOf(reply)).toEqual(["INTERNAL_SERVER_ERROR"]);
  expect(reply.body).not.toContain("private_detail");
  expect(log.error.mock.calls).toEqual([
    [{ path: "saveSchedule", err: fault }, "A request failed"],
  ]);
});

test("says plainly that the database is unavailable", async () => {
  const { post, services } = await listen();
  const message = "The database is unavailable: database is locked.";
  vi.spyOn(services.db, "write").mockRejectedValueOnce(new DatabaseUnavailable(message));
  expect((await post(SAVE, schedule("a"))).errors).toMatchObject([
    { message, extensions: { code: "UNAVAILABLE" } },
  ]);
});

test("works under a path prefix, and returns real Responses", async () => {
  const duly = await startDuly();
  const get = (path: string) => duly.fetch(new Request(`http://localhost/jobs/duly${path}`));
  const response = await get("/graphql?query={tasks}");
  expect(response).toBeInstanceOf(Response);
  expect(await response.json()).toEqual({ data: { tasks: [] } });
  for (const path of ["/healthz", "/readyz", "/metrics"]) {
    expect((await get(path)).status).toBe(200);
  }
  expect((await get("/nothing")).status).toBe(404);
});

test("lets a request that is under way finish before the database closes", async () => {
  const app = await listen();
  const { post, services } = app;
  const write = services.db.write.bind(services.db);
  let closing: Promise<void> | undefined;
  vi.spyOn(services.db, "write").mockImplementationOnce(async (...args) => {
    closing = app.close();
    await new Promise((resolve) => setTimeout(resolve, 100));
    return write(...args);
  });
  expect((await post(SAVE, schedule("a"))).data).toEqual({
    saveSchedule: { __typename: "Schedule" },
  });
  await closing;
});
