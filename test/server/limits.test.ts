import { buildClientSchema, getIntrospectionQuery } from "graphql";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../../src/base/limits.js";
import { createDocumentCache, parseQuery } from "../../src/server/query-limits.js";
import { codesOf, JSON_TYPE, listen, SAVE, schedule } from "./support.js";

const repeat = (count: number, item: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => item(index)).join(" ");
const nested = (depth: number) => `${"{ a ".repeat(depth)}${"}".repeat(depth)}`;
const aliases = (count: number) => `{ ${repeat(count, (n) => `a${n}: tasks`)} }`;

function refusalOf(query: string) {
  try {
    parseQuery(query);
    return null;
  } catch (error) {
    return `${error.extensions.code}: ${error.message}`;
  }
}

describe("a query", () => {
  test("may be 15 deep, however many fragments it goes through", () => {
    const viaFragments = (depth: number) =>
      `{ ...F0 } ${repeat(depth - 1, (n) => `fragment F${n} on T { ... on T { a { ...F${n + 1} } } }`)}
       fragment F${depth - 1} on T { a }`;
    expect([nested(15), viaFragments(15)].map(refusalOf)).toEqual([null, null]);
    for (const query of [
      nested(16),
      viaFragments(16),
      nested(50_000),
      `{ __schema ${nested(15)} }`,
    ]) {
      expect(refusalOf(query)).toMatch(/^QUERY_TOO_DEEP.*15/);
    }
  });

  test("may have 100 aliases, counting each use of a fragment", () => {
    expect(refusalOf(aliases(100))).toBeNull();
    expect(refusalOf(aliases(101))).toMatch(/^TOO_MANY_ALIASES.*100/);
    const twice = `{ a { ...F } b { ...F } } fragment F on T ${aliases(51)}`;
    expect(refusalOf(twice)).toMatch(/^TOO_MANY_ALIASES/);
  });

  test("may select a wide fragment under every alias", () => {
    const query = `{ ${repeat(100, (n) => `a${n}: a { ...F }`)} } fragment F on T { ${repeat(90, (n) => `f${n}`)} }`;
    expect(refusalOf(query)).toBeNull();
  });

  const doubling = repeat(40, (n) => `fragment F${n} on T { ...F${n + 1} ...F${n + 1} }`);
  const branching = repeat(
    13,
    (n) => `fragment F${n} on T { ${repeat(9, (k) => `f${k} { ...F${n + 1} }`)} }`,
  );
  test.each([
    ["fragments that double", `{ ...F0 } ${doubling}`, /comparisons/],
    ["fragments that branch", `{ ...F0 } ${branching}`, /10,000 fields/],
    ["unused fragments", `{ a } ${branching}`, /10,000 fields/],
    ["one field many times", `{ ${"a ".repeat(5000)} }`, /50,000 comparisons/],
    ["repeated long arguments", `{ ${`a(b: [${"1 ".repeat(5000)}]) `.repeat(20)} }`, /comparisons/],
    ["fragments in fragments", `${"{ ... ".repeat(100)}{ a }${"}".repeat(100)}`, /64 levels/],
    ["too many tokens", `{ a(b: [${"1 ".repeat(250_000)}]) }`, /250,000 tokens/],
    ["too many comments", `${"#\n".repeat(250_000)}{ a }`, /250,000 lines/],
  ])("is refused for %s", (_name, query, limit) => {
    expect(refusalOf(query)).toMatch(limit);
  });

  test("is cached only while the cache stays small", () => {
    const cache = createDocumentCache();
    const document = parseQuery("{ a }");
    for (let n = 0; n < 1000; n++) cache.set(String(n).padEnd(10_000), document);
    expect(cache.size).toBeLessThan(30);
    const huge = " ".repeat(100_000);
    expect(cache.set(huge, document).has(huge)).toBe(false);
  });
});

describe("over HTTP", () => {
  test("the query limits apply, each time, and introspection fits", async () => {
    const { post } = await listen();
    for (const _ of [1, 2]) {
      expect(codesOf(await post(nested(16)))).toEqual(["QUERY_TOO_DEEP"]);
      expect(codesOf(await post(aliases(101)))).toEqual(["TOO_MANY_ALIASES"]);
    }
    const everything = { specifiedByUrl: true, inputValueDeprecation: true, oneOf: true };
    const { data } = await post(getIntrospectionQuery(everything));
    expect(buildClientSchema(data).getType("Held")).toBeDefined();
  });

  test("a body may be 16 MiB and no more, with or without a declared length", async () => {
    const { url, handler } = await listen();
    for (const send of [fetch, handler.fetch]) {
      for (const wrap of [(text) => text, (text) => new Blob([text]).stream()]) {
        const post = async (bytes: number) => {
          const body = wrap('{"query":"{tasks}"}'.padEnd(bytes));
          const init = { method: "POST", headers: JSON_TYPE, body, duplex: "half" };
          const response = await send(new Request(`${url}/graphql`, init));
          return { status: response.status, ...(await response.json()) };
        };
        expect(await post(LIMITS.bodyBytes)).toEqual({ status: 200, data: { tasks: [] } });
        expect(await post(LIMITS.bodyBytes + 1)).toMatchObject({
          status: 413,
          errors: [
            { message: expect.stringContaining("16 MiB"), extensions: { code: "BODY_TOO_LARGE" } },
          ],
        });
      }
    }
  });

  test("a deep payload is held, and millions of lists are refused unparsed", async () => {
    const { send, post } = await listen();
    const withPayload = (payload: string) => {
      const body = JSON.stringify({ query: SAVE, variables: schedule("a", { payload: "?" }) });
      return send("/graphql", {
        method: "POST",
        headers: JSON_TYPE,
        body: body.replace('"?"', payload),
      });
    };
    const deep = await withPayload("[".repeat(100_000) + "]".repeat(100_000));
    expect(deep.data.saveSchedule.reason).toBe("OUT_OF_RANGE");
    const many = await withPayload(`[${"[],".repeat(2_000_000)}[]]`);
    expect(many.errors[0].message).toContain("2,000,000 objects and lists");
    const inText = await post(SAVE, schedule("a", { payload: `"${"[".repeat(2_100_000)}` }));
    expect(inText.data.saveSchedule.reason).toBe("OUT_OF_RANGE");
  });

  test("a list of input objects is held when too long", async () => {
    const { post } = await listen();
    const many = (item: object) => Array(LIMITS.listItems + 50).fill(item);
    const held = "{ ... on Held { reason } }";
    const window = { from: "now-1d", to: "now", timeZone: "UTC" };
    const webhook = { url: "http://127.0.0.1/", headers: many({ name: "a", value: "b" }) };
    const requests = {
      "saveRecords.records": [
        `mutation ($v: [RecordInput!]!) { saveRecords(collection: "a", records: $v) ${held} }`,
        many({ key: "a", time: "2026-01-01" }),
      ],
      "saveSchedules.inputs": [
        `mutation ($v: [ScheduleInput!]!) { saveSchedules(inputs: $v) ${held} }`,
        many(schedule("a").input),
      ],
      "FilterInput.where": [
        `mutation ($v: FilterInput!) { saveFilter(input: $v) ${held} }`,
        { name: "a", collection: "a", window, where: many({ field: "a", op: "EQ", value: 1 }) },
      ],
      "SelectionInput.records": [
        `query ($v: SelectionInput!) { selection(input: $v) ${held} }`,
        { savedDay: 1, executedDay: 1, records: many({ id: 1, day: 1 }) },
      ],
      "WebhookInput.headers": [
        `mutation ($v: ScheduleInput!) { saveSchedule(input: $v) ${held} }`,
        schedule("a", { action: { webhook } }).input,
      ],
    };
    for (const [name, [query, v]] of Object.entries<any>(requests)) {
      const { data } = await post(query, { v });
      expect([name, ...Object.values(data)]).toEqual([name, { reason: "OUT_OF_RANGE" }]);
    }
  });

  test("a list that is too long holds just the fields that use it, and is named", async () => {
    const { post } = await listen();
    const { data } = await post(
      `mutation ($headers: [HeaderInput!], $input: ScheduleInput!) {
        long: saveSchedule(input: { name: "long", cadence: { every: "1h" }, catchUp: REPLAY,
          action: { webhook: { url: "http://127.0.0.1/", headers: $headers } } }) { ... on Held { field } }
        plain: saveSchedule(input: $input) { __typename }
      }`,
      { headers: Array(LIMITS.listItems + 1).fill({}), ...schedule("plain") },
    );
    expect(data).toEqual({
      long: { field: "action.webhook.headers" },
      plain: { __typename: "Schedule" },
    });
    expect((await post("{ schedules { totalCount } }")).data.schedules.totalCount).toBe(1);
  });

  test("an error does not echo a large variable", async () => {
    const { post } = await listen();
    const reply = await post(SAVE, schedule("a", { description: "x".repeat(1e6), typo: 1 }));
    expect(reply.errors[0].message).toContain('Field "typo" is not defined');
    expect(reply.body.length).toBeLessThan(2000);
  });
});
