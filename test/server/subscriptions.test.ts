import { once } from "node:events";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { schema } from "../../src/graphql/schema.js";
import { codesOf, JSON_TYPE, listen, sample, SAVE, schedule } from "./support.js";

const CHANGES = "subscription { scheduleChanged { name } }";

/** Puts an endless source of changes behind `scheduleChanged`, and counts what is taken from it. */
function replaceSource(next: () => Promise<object>) {
  const field = schema.getSubscriptionType()!.getFields().scheduleChanged;
  const { subscribe, resolve } = field;
  onTestFinished(() => void Object.assign(field, { subscribe, resolve }));
  const source = {
    next: vi.fn(async () => ({ done: false, value: await next() })),
    return: vi.fn(async () => ({ done: true })),
    [Symbol.asyncIterator]: () => source,
  };
  Object.assign(field, { subscribe: () => source, resolve: (change) => change });
  return source;
}

test("delivers changes as server-sent events, and ends them unfinished when the server closes", async () => {
  const { subscribe, post, handler } = await listen();
  const stream = await subscribe(CHANGES);
  expect(stream.headers["content-type"]).toBe("text/event-stream");
  expect(stream.headers["x-accel-buffering"]).toBe("no");
  let received = "";
  stream.on("data", (chunk) => (received += chunk));
  await post(SAVE, schedule("a"));
  await vi.waitFor(() => expect(received).toContain('{"scheduleChanged":{"name":"a"}}'), 10_000);
  handler.close();
  await once(stream, "end");
  expect(received).not.toContain("event: complete");
});

test("stops taking from the source while a subscriber does not read", async () => {
  const source = replaceSource(async () => ({ name: "x".repeat(100_000) }));
  const stream = await (await listen()).subscribe(CHANGES);
  const taken = () => source.next.mock.calls.length;
  for (let before = -1; taken() !== before && taken() < 1000; await sleep(200)) before = taken();
  const stalledAt = taken();
  expect(stalledAt).toBeLessThan(1000);

  stream.on("data", () => taken() > stalledAt && stream.destroy());
  await vi.waitFor(() => expect(source.return).toHaveBeenCalled(), 10_000);
  expect(taken()).toBeGreaterThan(stalledAt);
});

test("forgets a subscriber that leaves while nothing is happening", async () => {
  const { subscribe, send, handler } = await listen();
  const open = async () => sample((await send("/metrics")).body, "duly_subscriptions");
  const onSocket = await subscribe(CHANGES);
  const body = JSON.stringify({ query: CHANGES });
  const init = { method: "POST", headers: JSON_TYPE, body };
  const cancelled = await handler.trustedFetch("http://localhost/graphql", init);
  const leaving = new AbortController();
  await handler.trustedFetch("http://localhost/graphql", { ...init, signal: leaving.signal });
  expect(await open()).toBe(3);

  onSocket.destroy();
  await cancelled.body!.cancel();
  leaving.abort();
  await vi.waitFor(async () => expect(await open()).toBe(0), 10_000);
});

test("hides a source's failure, and ends the stream", async () => {
  replaceSource(() => Promise.reject(new Error("private detail")));
  const received = await text(await (await listen()).subscribe(CHANGES));
  expect(received).toContain("INTERNAL_SERVER_ERROR");
  expect(received).not.toContain("private detail");
});

test("opens no subscription for a client that cannot read a stream", async () => {
  const source = replaceSource(() => new Promise(() => {}));
  const reply = await (await listen()).post(CHANGES, {}, { accept: "application/json" });
  expect([reply.status, codesOf(reply)]).toEqual([406, ["BAD_REQUEST"]]);
  expect(source.next).not.toHaveBeenCalled();
});
