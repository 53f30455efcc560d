import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { defineTask } from "../../../src/actions/task/define-task.js";
import { jsonText } from "../../../src/base/limits.js";
import { packageFile } from "../../../src/base/package-files.js";
import { toPayload } from "../../../src/base/payload.js";
import { folderWith, open } from "./support.js";

async function check(schema, value) {
  const { runner } = await open({ task: defineTask({ payload: schema, run() {} }) });
  return runner.checkPayload("task", toPayload(value));
}

const at = new Date(0);

describe("a value that JSON changes", () => {
  test.each([
    ["a Date", { at }, "payload.at", /type Date/],
    ["a BigInt", { ids: [1, 2n] }, "payload.ids.1", /type BigInt/],
    ["a Map", new Map(), "payload", /type Map/],
    ["NaN", { n: NaN }, "payload.n", /NaN/],
    ["a hole in a list", [undefined], "payload.0", /undefined/],
    ["a function", { call() {} }, "payload.call", /type Function/],
  ])("is refused with no schema: %s", async (_, value, field, message) => {
    expect(await check(undefined, value)).toMatchObject({
      reason: "INVALID",
      field,
      message: expect.stringMatching(message),
    });
  });

  test.each([
    ["refuses its text", z.object({ at: z.date() })],
    ["keeps it as text", z.object({ at: z.string() })],
    ["takes anything", v.any()],
  ])("is refused where the schema %s", async (_, schema) => {
    expect((await check(schema, { at })).message).toMatch(/^payload\.at is of the type Date/);
  });

  test("is taken where the schema reads it back", async () => {
    const coercing = z.object({ at: z.coerce.date(), id: z.coerce.bigint() });
    expect(await check(coercing, { at, id: 2n ** 70n })).toBeNull();
    const asDate = v.pipe(v.string(), v.toDate());
    expect(await check(v.object({ at: asDate }), { at })).toBeNull();
  });
});

test("an absent field and an instance's own fields are plain data", async () => {
  class User {
    id = 1;
    name = undefined;
  }
  expect(toPayload({ user: new User() })).toEqual({ json: { user: { id: 1 } }, changed: [] });
});

test("a payload that is left out fits an optional schema", async () => {
  expect(await check(z.object({}).optional(), undefined)).toBeNull();
  expect(await check(z.object({}), undefined)).toMatchObject({ field: "payload" });
});

test("a circular value is over the limit on depth", () => {
  const circle = {};
  Object.assign(circle, { left: circle, right: circle });
  expect(jsonText("payload", toPayload(circle).json)).toMatchObject({ reason: "OUT_OF_RANGE" });
});

test("a misfit is held with its path, also by a schema that is asynchronous or throws", async () => {
  const items = v.object({ items: v.array(v.object({ n: v.number() })) });
  expect(await check(items, { items: [{ n: 1 }, {}] })).toMatchObject({
    field: "payload.items.1.n",
  });
  const slow = z.object({ id: z.string().refine(async () => false, "is unknown") });
  expect((await check(slow, { id: "a" })).message).toMatch(/^payload\.id .* is unknown$/);
  const broken = z.any().transform(() => JSON.parse("{"));
  expect((await check(broken, 1)).message).toMatch(/schema threw/);
});

test("a task file may export a defined task, whose schema is checked in its own process", async () => {
  const folder = folderWith({
    "greet.mjs": `import { defineTask } from ${JSON.stringify(packageFile("dist/index.js"))};
      const validate = (value) =>
        value === "exit" ? process.exit(3)
        : typeof value?.name === "string" ? { value: value.name }
        : { issues: [{ message: "no name", path: ["name"] }] };
      export default defineTask({
        payload: { "~standard": { version: 1, validate } },
        run: ({ payload }) => "hello " + payload,
      });`,
  });
  const { runner, run } = await open(folder);
  const checkFile = (value) => runner.checkPayload("greet", toPayload(value));
  expect(await checkFile("exit")).toMatchObject({ reason: "TASK_FAILED" });
  expect(await checkFile({})).toMatchObject({ reason: "INVALID", field: "payload.name" });
  expect(await checkFile({ name: "Ada" })).toBeNull();
  expect(await run("greet", { name: "Ada" })).toEqual({ error: null, output: '"hello Ada"' });
  expect(await run("greet", {})).toMatchObject({ final: true });
});
