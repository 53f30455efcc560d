import { buildSchema, parse } from "graphql";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ClientError, createClient, paginate } from "../../src/client/index.js";
import { REQUESTS, SUBSCRIPTIONS } from "../../src/client/generated/operations.js";
import { packageFile } from "../../src/base/package-files.js";
import { minute, ok, START, startDuly } from "../support/harness.js";

const every10m = (name: string) => ({
  name,
  cadence: { every: "10m" },
  catchUp: "REPLAY" as const,
});

async function collect<Value>(values: AsyncIterable<Value>) {
  const all: Value[] = [];
  for await (const value of values) all.push(value);
  return all;
}

/** A client on the public handler, which counts its requests. */
function outside(duly, token?: string) {
  const requests: string[] = [];
  const fetch = (url: string, init: RequestInit) => {
    requests.push(url);
    return duly.fetch(new Request(url, init));
  };
  return { client: createClient({ url: "http://localhost", token, fetch }), requests };
}

test("every root field has a method that takes all of its arguments", () => {
  const schema = buildSchema(readFileSync(packageFile("schema/schema.graphql"), "utf8"));
  const roots = [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()];
  const fields = roots.flatMap((root) => Object.values(root.getFields()));
  const offered = Object.entries({ ...REQUESTS, ...SUBSCRIPTIONS }).map(([method, document]) => {
    const operation: any = parse(document.toString()).definitions[0];
    const [field] = operation.selectionSet.selections;
    expect(field.name.value).toBe(method);
    return [method, (field.arguments ?? []).map((argument) => argument.name.value).sort()];
  });
  expect(Object.fromEntries(offered)).toEqual(
    Object.fromEntries(
      fields.map((field) => [field.name, field.args.map(({ name }) => name).sort()]),
    ),
  );
});

test("a method returns its field's value: a result, a Held, or null", async () => {
  const { client } = await startDuly();
  expect(
    await client.saveSchedule({ input: { name: "a", cadence: { every: "10m" } } }),
  ).toMatchObject({
    __typename: "Held",
    reason: "MISSING",
    field: "catchUp",
    choices: expect.arrayContaining(["REPLAY"]),
  });
  expect(await client.schedule({ name: "a" })).toBeNull();
  expect(await client.saveSchedule({ input: every10m("a") })).toMatchObject({
    __typename: "Schedule",
    next: minute(10),
  });
  expect(await client.advanceClock({ to: new Date(minute(5)) })).toMatchObject({ now: minute(5) });
});

test("a definition that was read can be saved again as it is", async () => {
  const { client } = await startDuly();
  const action = {
    webhook: { url: "http://127.0.0.1:9/never-due", headers: [{ name: "x-a", value: "b" }] },
  };
  const window = { from: "now-1d/d", to: "now/d", timeZone: "UTC" };
  const saved = ok(
    await client.saveSchedule({
      input: { ...every10m("a"), action, window, anchor: "ACTUAL", payload: [1] },
    }),
  );
  expect(await client.saveSchedules({ inputs: [saved.definition] })).toMatchObject({
    changed: 0,
    unchanged: 1,
  });
});

test("request runs plain text and a parsed document", async () => {
  const { client } = await startDuly();
  expect(await client.request("{ clock { now } }")).toEqual({ clock: { now: START } });
  const document = parse("query ($name: String!) { schedule(name: $name) { id } }");
  expect(await client.request(document, { name: "none" })).toEqual({ schedule: null });
});

describe("errors", () => {
  test("carry the server's code", async () => {
    const duly = await startDuly({
      token: "full-token-for-tests",
      readToken: "read-token-for-tests",
    });
    await expect(outside(duly).client.clock()).rejects.toMatchObject({
      code: "UNAUTHENTICATED",
      status: 401,
    });
    const { client } = outside(duly, "read-token-for-tests");
    expect(await client.access()).toBe("READ_ONLY");
    await expect(client.pauseSchedule({ name: "a" })).rejects.toMatchObject({ code: "FORBIDDEN" });
    await expect(client.schedules({ first: 5000 })).rejects.toBeInstanceOf(ClientError);
  });

  test("tell a proxy's page, no answer and an abort apart", async () => {
    const url = "http://localhost/graphql";
    const proxied = createClient({
      url,
      fetch: () => new Response("<h1>Bad gateway</h1>", { status: 502 }),
    });
    await expect(proxied.clock()).rejects.toMatchObject({ code: "BAD_RESPONSE", status: 502 });
    const away = createClient({ url, fetch: () => Promise.reject(new TypeError("fetch failed")) });
    await expect(away.clock()).rejects.toMatchObject({ code: "NETWORK_ERROR", status: null });
    await expect(away.clock({}, { signal: AbortSignal.abort() })).rejects.toMatchObject({
      name: "AbortError",
    });
  });
});

describe("iteration", () => {
  test("walks every page, and fetches none ahead", async () => {
    const duly = await startDuly();
    const { client, requests } = outside(duly);
    ok(await duly.client.saveSchedules({ inputs: ["a", "b", "c", "d", "e"].map(every10m) }));
    const schedules = client.iterate.schedules({ first: 2 });
    await schedules.next();
    await schedules.next();
    expect(requests).toEqual(["http://localhost/graphql"]);
    expect((await collect(schedules)).map(({ name }) => name)).toEqual(["c", "d", "e"]);
    expect(requests).toHaveLength(3);

    await duly.advance(minute(30));
    const triggers = await collect(client.iterate.scheduleTriggers({ name: "a", first: 2 }));
    expect(triggers.map(({ scheduled }) => scheduled)).toEqual([10, 20, 30].map(minute));
    expect(await collect(client.iterate.events({ first: 4 }))).toHaveLength(15);
    expect(await collect(paginate((after) => client.schedules({ first: 3, after })))).toHaveLength(
      5,
    );
  });

  test("covers frozen and live records, and does not pass a Held or a typo off as no rows", async () => {
    const { client } = await startDuly();
    const save = (...keys: string[]) =>
      client.saveRecords({
        collection: "orders",
        records: keys.map((key) => ({ key, time: "2025-12-31" })),
      });
    ok(await save("a", "b", "c"));
    const window = { last: 7, unit: "DAY", includeCurrent: true, timeZone: "UTC" } as const;
    ok(await client.saveFilter({ input: { name: "week", collection: "orders", window } }));
    const { id } = ok(await client.takeSnapshot({ filter: "week", at: "now" }));
    ok(await save("d"));

    const keys = async (records) => (await collect<any>(records)).map(({ key }) => key).join("");
    expect(await keys(client.iterate.snapshotRecords({ id, first: 2 }))).toBe("abc");
    expect(await keys(client.iterate.liveRecords({ name: "week", at: "now", first: 3 }))).toBe(
      "abcd",
    );
    expect(await keys(client.iterate.collectionRecords({ name: "orders", first: 1 }))).toBe("abcd");
    await expect(keys(client.iterate.liveRecords({ name: "week" }))).rejects.toMatchObject({
      code: "HELD",
      held: { field: "at" },
    });
    await expect(keys(client.iterate.collectionRecords({ name: "order" }))).rejects.toMatchObject({
      code: "NOT_FOUND",
    });
  });
});
