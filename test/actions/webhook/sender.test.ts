import { networkInterfaces } from "node:os";
import { describe, expect, onTestFinished, test } from "vitest";
import { outcomeOfReply } from "../../../src/actions/webhook/reply.js";
import { createSender } from "../../../src/actions/webhook/sender.js";
import { SECRET, startReceiver } from "../../support/receiver.js";

const content = { type: "duly.event", timestamp: "2026-01-01T00:00:00.000Z", data: { note: "😀" } };
const headers = [{ name: "Authorization", value: "Bearer hunter2" }];
const hasIpv6 = Object.values(networkInterfaces())
  .flat()
  .some(({ address }) => address === "::1");

async function setUp(answers = [], { allowPrivate = true, resolve, host }: any = {}) {
  const receiver = await startReceiver(answers, { host });
  const sender = createSender({ allowPrivate, allowedHosts: [] }, resolve);
  onTestFinished(() => sender.close().finally(() => receiver.close()));
  const send = ({ url = receiver.url, signal = new AbortController().signal } = {}) =>
    sender.send({ url, headers, secret: SECRET }, { id: "evt_1", ...content }, signal);
  return { receiver, send };
}

describe("sending a webhook", () => {
  test("posts a message that the standardwebhooks package verifies", async () => {
    const { receiver, send } = await setUp();
    expect(await send({ url: `${receiver.url}?a=1#b` })).toEqual({ error: null, httpStatus: 204 });
    expect(receiver.deliveries).toMatchObject([
      {
        id: "evt_1",
        path: "/hook?a=1",
        verified: true,
        body: content,
        headers: { authorization: "Bearer hunter2", "content-type": "application/json" },
      },
    ]);
    receiver.secret = `whsec_${"A".repeat(32)}`;
    await send();
    expect(receiver.deliveries[1].verified).toBe(false);
  });

  test("does not follow a redirect", async () => {
    const { receiver, send } = await setUp([(r) => r.writeHead(307, { location: "/new" }).end()]);
    expect(await send()).toEqual({ error: expect.stringContaining("Redirects"), httpStatus: 307 });
    expect(receiver.deliveries).toHaveLength(1);
  });

  test("keeps nothing of a reply that echoes the request", async () => {
    const echo = (response, { headers }) =>
      response.writeHead(401, headers.authorization).end(headers.authorization);
    const { send } = await setUp([echo]);
    expect(await send()).toEqual({
      error: "The receiver answered 401 Unauthorized.",
      httpStatus: 401,
    });
  });

  test("says what went wrong with the connection", async () => {
    const { receiver, send } = await setUp(["drop"]);
    expect((await send()).error).toMatch(/127\.0\.0\.1:\d+ failed: it dropped the connection/);
    expect((await send({ url: receiver.url.replace("http", "https") })).error).toMatch(/TLS/);
    await receiver.close();
    expect((await send()).error).toContain("refused the connection");
  });

  test.each([
    ["100 Continue before it", "100 Continue\r\n\r\nHTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n"],
    ["103 before it", "103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n"],
    ["a 204 with a length", "204 No Content\r\ncontent-length: 2\r\n\r\n"],
    ["a 204 with a body", "204 No Content\r\ncontent-length: 2\r\n\r\nok"],
    ["a body that is cut short", "200 OK\r\ncontent-length: 10\r\n\r\nok"],
    ["a body that is malformed", "200 OK\r\ntransfer-encoding: chunked\r\n\r\nnot a chunk"],
  ])("a 2xx is a success, even with %s", async (_, reply) => {
    const { send } = await setUp([({ socket }) => socket.end(`HTTP/1.1 ${reply}`)]);
    expect((await send()).error).toBeNull();
  });

  test.each([
    "100 Continue\r\n\r\n",
    "101 Switching Protocols\r\nconnection: upgrade\r\nupgrade: websocket\r\n\r\n",
  ])("an interim reply alone is no answer: %j", async (reply) => {
    const { send } = await setUp([({ socket }) => socket.end(`HTTP/1.1 ${reply}`)]);
    expect((await send()).error).toContain("dropped the connection");
  });

  test("keeps its connection for the next message", async () => {
    const ports = [];
    const { receiver, send } = await setUp();
    receiver.otherwise = (response) => ports.push(response.socket.remotePort) && response.end("ok");
    for (let sent = 0; sent < 3; sent++) await send();
    expect(new Set(ports).size).toBe(1);
  });

  test.each([
    ["no answer", () => {}, "Timed out"],
    ["the slow body of a success", (response) => response.writeHead(200).write("…"), null],
  ])("an abort ends %s and closes the connection", async (_, answer, error) => {
    const controller = new AbortController();
    let closed = false;
    const { send } = await setUp([
      (response) => {
        response.on("close", () => (closed = true));
        answer(response);
        setTimeout(() => controller.abort(new Error("Timed out")), 100);
      },
    ]);
    expect((await send({ signal: controller.signal })).error).toBe(error);
    await expect.poll(() => closed, { timeout: 10_000 }).toBe(true);
  });

  test("an abort ends a look-up that hangs", async () => {
    const { receiver, send } = await setUp([], { resolve: () => new Promise(() => {}) });
    const url = `http://shop.test:${receiver.port}`;
    expect((await send({ url, signal: AbortSignal.timeout(10) })).error).toMatch(/timeout/);
  });

  test("stops reading a reply that never ends", async () => {
    const { send } = await setUp([(response) => response.write(Buffer.alloc(1 << 20))]);
    expect(await send()).toEqual({ error: null, httpStatus: 200 });
  });

  test("looks the host up for every attempt, and connects to what it found", async () => {
    const answers = [["127.0.0.1"], []];
    const { receiver, send } = await setUp([], { resolve: async () => answers.shift() });
    const host = `shop.test:${receiver.port}`;
    expect((await send({ url: `http://${host}` })).error).toBeNull();
    expect((await send({ url: `http://${host}` })).error).toBe("shop.test has no address.");
    expect(receiver.deliveries).toMatchObject([{ headers: { host } }]);
  });

  test("refuses a name that leads to loopback when that is not allowed", async () => {
    const resolve = async () => ["127.0.0.1"];
    const { receiver, send } = await setUp([], { allowPrivate: false, resolve });
    const { error } = await send({ url: `http://shop.test:${receiver.port}` });
    expect(error).toContain("--allow-host shop.test");
    expect(receiver.deliveries).toEqual([]);
  });

  test.each(hasIpv6 ? ["127.0.0.1", "::1"] : ["127.0.0.1"])(
    "localhost reaches %s",
    async (host) => {
      const { receiver, send } = await setUp([], { host });
      expect((await send({ url: `http://localhost:${receiver.port}` })).error).toBeNull();
      expect((await send()).error).toBeNull();
    },
  );
});

describe("reading a reply", () => {
  test.each([
    ["120", 120_000],
    ["86400", 3_600_000],
    ["Thu, 01 Jan 2026 00:05:00 GMT", 300_000],
    ["Thursday, 01-Jan-26 00:05:00 GMT", 300_000],
    ["Thu Jan  1 00:05:00 2026", 300_000],
    ["Wed, 31 Dec 2025 00:00:00 GMT", undefined],
    ["-5", undefined],
    ["soon", undefined],
  ])("Retry-After: %s", (header, waitMs) => {
    expect(outcomeOfReply(429, header, Date.UTC(2026, 0, 1)).retryAfterMs).toBe(waitMs);
  });

  test("only 410 is final", () => {
    expect(outcomeOfReply(410, undefined, 0)).toMatchObject({ final: true, gone: true });
    expect(outcomeOfReply(404, undefined, 0).final).toBeUndefined();
  });
});
