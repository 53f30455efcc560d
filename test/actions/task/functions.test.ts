import { describe, expect, test } from "vitest";
import { eventWith, open } from "./support.js";

async function outcomeOf(task) {
  return (await open({ task })).run("task");
}

const circular = { self: {} };
circular.self = circular;

describe("a function as a task", () => {
  test("gets the event, and its signal is left untouched", async () => {
    const { runner } = await open({ echo: (event) => event.payload });
    const context = {
      get signal(): AbortSignal {
        throw new Error("read too early");
      },
    };
    expect(await runner.run("echo", eventWith({ a: "😀" }), context)).toEqual({
      error: null,
      output: '{"a":"😀"}',
    });
  });

  test.each([
    [undefined, null],
    [false, "false"],
    [{ at: new Date(0), left: undefined }, '{"at":"1970-01-01T00:00:00.000Z"}'],
    [{ held: true }, '{"held":true}'],
  ])("returning %j gives the output %s", async (value, output) => {
    expect(await outcomeOf(() => value)).toEqual({ error: null, output });
  });

  test.each([
    ["a BigInt", { total: 1n }, /BigInt/],
    ["a cycle", circular, /circular/],
    ["NaN", [NaN], /NaN/],
    ["a Map", { byId: new Map() }, /Map/],
    ["a function", () => {}, /function/],
    ["too much", "x".repeat(256 * 1024), /256 KiB/],
    ["too many levels", JSON.parse("[".repeat(33) + "]".repeat(33)), /32 levels/],
  ])("returning %s fails for good, and says that the task ran", async (_, value, message) => {
    const outcome = await outcomeOf(() => value);
    expect(outcome).toEqual({ error: expect.stringMatching(message), final: true });
    expect(outcome.error).toContain("did run");
  });

  test.each([
    [new Error("fetch failed", { cause: new Error("refused") }), "fetch failed (refused)"],
    [new RangeError(), "RangeError"],
    [{ code: 7 }, "{ code: 7 }"],
    [null, "null"],
    ["a\0b", "a\uFFFDb"],
    ["x".repeat(5000), `${"x".repeat(2000)}…`],
  ])("what it throws becomes plain text (%#)", async (thrown, error) => {
    expect(await outcomeOf(() => Promise.reject(thrown))).toEqual({ error });
  });

  test("only the given names are tasks", async () => {
    const { run } = await open({});
    expect((await run("constructor")).error).toMatch(/no task "constructor"/);
    await expect(open({ invoice: "invoice.js" })).rejects.toThrow(/not a function/);
  });
});
