import {
  getNamedType,
  isAbstractType,
  isEnumType,
  isInputObjectType,
  isLeafType,
  isListType,
} from "graphql";
import { expect, test, vi } from "vitest";
import { schema } from "../../../src/graphql/schema.js";
import { bearer, codesOf, listen, SAVE, schedule } from "../../server/support.js";
import { minute, startDuly } from "../../support/harness.js";

const TOKENS = { token: "full-token", readToken: "read-token" };
const [FULL, READ] = [bearer(TOKENS.token), bearer(TOKENS.readToken)];
const SECRET = `whsec_${Buffer.from("a secret of twenty-four bytes").toString("base64")}`;

test("operations and metrics need a token, and health checks do not", async () => {
  const { post, send } = await listen(TOKENS);
  const wrong = [
    "",
    "Bearer",
    "Bearer full",
    "Bearer full-tokens",
    "full-token",
    "Basic full-token",
  ];
  for (const headers of [{}, ...wrong.map((authorization) => ({ authorization }))]) {
    for (const reply of [
      await post("{ __schema { types { name } } }", {}, headers),
      await post("subscription { eventChanged { id } }", {}, headers),
      await send("/graphql?query={tasks}", { headers }),
      await send("/metrics", { headers }),
    ]) {
      expect([reply.status, codesOf(reply)]).toEqual([401, ["UNAUTHENTICATED"]]);
      expect(reply.headers["www-authenticate"]).toContain("Bearer");
    }
  }
  expect((await post("{ access }", {}, FULL)).data.access).toBe("FULL");
  expect((await post("{ access }", {}, READ)).data.access).toBe("READ_ONLY");
  expect((await send("/metrics", { headers: READ })).status).toBe(200);
  expect([(await send("/healthz")).status, (await send("/readyz")).status]).toEqual([200, 200]);
});

test("a read-only token alone also closes the server", async () => {
  const { post } = await listen({ readToken: TOKENS.readToken });
  expect((await post("{ access }")).status).toBe(401);
});

test("the library's own client needs no token, but its fetch does", async () => {
  const duly = await startDuly(TOKENS);
  expect(await duly.graphql("{ access }")).toEqual({ access: "FULL" });
  expect(codesOf(await duly.post("{ access }"))).toEqual(["UNAUTHENTICATED"]);
});

/** Every required argument or input field, with a value of its type. */
function requiredOf(fields, values = {}) {
  const literal = (name: string, type) => {
    const named = getNamedType(type);
    if (isListType(type.ofType)) return "[]";
    if (isInputObjectType(named)) return `{ ${requiredOf(Object.values(named.getFields()))} }`;
    if (isEnumType(named)) return named.getValues()[0].name;
    return JSON.stringify(values[name] ?? (named!.name === "DateTime" ? minute(0) : "a"));
  };
  return fields
    .filter(({ type, defaultValue }) => String(type).endsWith("!") && defaultValue === undefined)
    .map(({ name, type }) => `${name}: ${literal(name, type)}`)
    .join(" ");
}

function call(field, values = {}) {
  const args = requiredOf(field.args, values);
  return args ? `${field.name}(${args})` : field.name;
}

test("a read-only token runs no mutation but the dry run of a save", async () => {
  const { post, send } = await listen(TOKENS);
  for (const field of Object.values(schema.getMutationType()!.getFields())) {
    const reply = await post(`mutation { ${call(field)} { __typename } }`, {}, READ);
    const expected = field.name === "checkSchedules" ? [200, undefined] : [403, ["FORBIDDEN"]];
    expect([field.name, reply.status, codesOf(reply)]).toEqual([field.name, ...expected]);
  }
  const query = `query Read { tasks } ${SAVE.replace("mutation", "mutation Write")}`;
  const body = JSON.stringify({ query, operationName: "Write", variables: schedule("a") });
  const headers = { ...READ, "content-type": "application/json" };
  expect((await send("/graphql", { method: "POST", headers, body })).status).toBe(403);
  expect((await post("{ schedules { totalCount } }", {}, READ)).data.schedules.totalCount).toBe(0);
});

/** One selection for each way from a type to a webhook that passes no type twice. */
function pathsToWebhook(type, values, seen: unknown[] = []): string[] {
  if (isLeafType(type) || seen.includes(type)) return [];
  if (type.name === "Webhook") return ["url secret headers { name value }"];
  const onward = (step: string, next) =>
    pathsToWebhook(next, values, [...seen, type]).map((rest) => `${step} { ${rest} }`);
  return isAbstractType(type)
    ? schema.getPossibleTypes(type).flatMap((member) => onward(`... on ${member.name}`, member))
    : Object.values<any>(type.getFields()).flatMap((field) =>
        onward(call(field, values), getNamedType(field.type)),
      );
}

test("a read-only token sees no secret or header by any path", async () => {
  const { post, subscribe, url } = await listen({ ...TOKENS, loopbackOnly: true });
  const headers = [{ name: "x-key", value: "header-value" }];
  const action = { webhook: { url: `${url}/no-receiver`, secret: SECRET, headers } };
  const expectHidden = (path: string, asFull: string, asReader: string) => {
    expect([path, asFull.includes(SECRET), asFull.includes("header-value")]).toEqual([
      path,
      true,
      true,
    ]);
    expect(asReader).toContain('"secret":null,"headers":null');
    expect(asReader).not.toMatch(/whsec_|header-value|x-key/);
  };

  const streams = [];
  for (const path of pathsToWebhook(schema.getSubscriptionType(), {})) {
    const received = [path, "", ""];
    for (const [index, token] of [FULL, READ].entries()) {
      const stream = await subscribe(`subscription { ${path} }`, token);
      stream.on("error", () => {}).on("data", (chunk) => (received[index + 1] += chunk));
    }
    streams.push(received);
  }
  await post(SAVE, schedule("a", { action, maxAttempts: 1 }), FULL);
  await post(SAVE, schedule("follower", { action, after: ["a"] }), FULL);
  await post(`mutation { advanceClock(to: "${minute(10)}") { __typename } }`, {}, FULL);
  await post('mutation { pauseSchedule(name: "a") { __typename } }', {}, FULL);
  await post(`mutation { advanceClock(to: "${minute(20)}") { __typename } }`, {}, FULL);
  const { events } = (await post("{ events { nodes { id schedule { id } } } }", {}, FULL)).data;
  const [{ id, schedule: own }] = events.nodes;
  const awaiting = events.nodes.at(-1).id;

  // The triggers of a preview have no events yet.
  const paths = pathsToWebhook(schema.getQueryType(), { id, to: minute(30) })
    .filter((path) => !/^previewResume.* event /.test(path))
    .map((path) => (path.includes(" awaited ") ? path.replace(id, awaiting) : path))
    .map((path) => (/^node\S* \S+ { ... on Schedule/.test(path) ? path.replace(id, own.id) : path));
  expect(paths.length).toBeGreaterThan(10);
  for (const path of paths) {
    const [asFull, asReader] = [
      await post(`{ ${path} }`, {}, FULL),
      await post(`{ ${path} }`, {}, READ),
    ];
    expectHidden(path, asFull.body, asReader.body);
  }
  expect(streams.length).toBeGreaterThan(1);
  for (const received of streams) {
    await vi.waitFor(() => expectHidden(received[0], received[1], received[2]), 10_000);
  }
});
