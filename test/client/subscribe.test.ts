import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { createClient } from "../../src/client/index.js";
import { ok, startDuly } from "../support/harness.js";
import { cleanUp, startServer, temporaryFolder } from "../support/process.js";

afterEach(async () => {
  vi.useRealTimers();
  await cleanUp();
});

const input = (name: string) => ({ name, cadence: { every: "7d" }, catchUp: "REPLAY" as const });
const connected = (onConnect, times: number) =>
  vi.waitFor(() => expect(onConnect).toHaveBeenCalledTimes(times), { timeout: 30_000 });

function streamOf(...chunks: Uint8Array[]) {
  const body = new ReadableStream({
    start: (stream) => chunks.forEach((chunk) => stream.enqueue(chunk)),
  });
  return new Response(body, { headers: { "content-type": "text/event-stream" } });
}

test("a subscription outlives a killed server, and says when it is back", async () => {
  const db = join(temporaryFolder(), "duly.db");
  const server = await startServer(["--db", db]);
  const client = createClient({ url: server.url });
  const [onConnect, onDisconnect] = [vi.fn(), vi.fn()];
  const changes = client.scheduleChanged({}, { onConnect, onDisconnect });

  const first = changes.next();
  await connected(onConnect, 1);
  ok(await client.saveSchedule({ input: input("before") }));
  expect((await first).value.name).toBe("before");

  const second = changes.next();
  await server.stop("SIGKILL");
  await startServer(["--db", db, "--port", new URL(server.url).port]);
  await connected(onConnect, 2);
  ok(await client.saveSchedule({ input: input("after") }));
  expect((await second).value.name).toBe("after");
  expect(onConnect.mock.calls.flat()).toEqual([{ reconnected: false }, { reconnected: true }]);
  expect(onDisconnect.mock.calls[0][0].code).toBe("NETWORK_ERROR");
  await changes.return();
});

test.each(["return", "signal", "close"])("%s ends a subscription that is waiting", async (way) => {
  const duly = await startDuly();
  const [onConnect, ended] = [vi.fn(), new AbortController()];
  const events = duly.client.eventChanged({}, { onConnect, signal: ended.signal });
  const waiting = events.next();
  await connected(onConnect, 1);
  await { return: () => events.return(), signal: () => ended.abort(), close: () => duly.close() }[
    way
  ]();
  expect(await waiting).toEqual({ done: true, value: undefined });
});

test("a refusal is thrown, not retried", async () => {
  const duly = await startDuly({ token: "full-token-for-tests" });
  const fetch = vi.fn((url, init) => duly.fetch(new Request(url, init)));
  const client = createClient({ url: "http://localhost", fetch });
  await expect(client.eventChanged().next()).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
  expect(fetch).toHaveBeenCalledOnce();
  await expect(duly.client.subscribe("subscription { nothing }").next()).rejects.toThrow(/nothing/);
});

test("it tries again after a proxy's 503 and after silence, and reads a message split anywhere", async () => {
  vi.useFakeTimers();
  const message = new TextEncoder().encode(
    ':\n\nevent: next\ndata: {"data":{"scheduleChanged":{"name":"Büro"}}}\n\n',
  );
  const replies = [
    new Response("Unavailable", { status: 503 }),
    streamOf(),
    streamOf(...Array.from(message, (byte) => Uint8Array.of(byte))),
  ];
  const changes = createClient({ url: "graphql", fetch: () => replies.shift() }).scheduleChanged();
  const next = changes.next();
  await vi.advanceTimersByTimeAsync(40_000);
  expect(replies).toHaveLength(1);
  await vi.advanceTimersByTimeAsync(10_000);
  expect((await next).value).toEqual({ name: "Büro" });
  await changes.return();
  expect(vi.getTimerCount()).toBe(0);
});
