import { once } from "node:events";
import { createServer } from "node:http";
import { runInNewContext } from "node:vm";
import { gzipSync } from "node:zlib";
import express from "express";
import fastify from "fastify";
import { expect, onTestFinished, test } from "vitest";
import { createClient } from "../../src/client/index.js";
import { ok, startDuly } from "../support/harness.js";
import { textOf } from "../support/manual.js";
import { codesOf, JSON_TYPE, schedule } from "./support.js";

async function serve(listener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Runs the code that the manual's table gives for this server. */
function mountIn(server: string, variables: Record<string, unknown>) {
  const row = new RegExp(`^\\| \`?${server}[^|]*\\| \`(.*)\` \\|$`, "m");
  const [, code] = row.exec(textOf("docs/library.md"));
  return runInNewContext(code, variables);
}

const HOSTS = {
  "node:http": (handler) =>
    serve((request, response) => mountIn("node:http", { duly: { handler }, request, response })),
  Express: (handler) => serve(mountIn("Express", { app: express(), duly: { handler } })),
  "Express, with its JSON parser": (handler) =>
    serve(express().use(express.json()).use("/jobs", handler)),
  "Express, with its raw parser": (handler) =>
    serve(
      express()
        .use(express.raw({ type: "*/*" }))
        .use("/jobs", handler),
    ),
  Fastify(handler) {
    const app = mountIn("Fastify", {
      fastify: fastify({ forceCloseConnections: true }),
      duly: { handler },
    });
    onTestFinished(() => app.close());
    return app.listen({ host: "127.0.0.1", port: 0 });
  },
};

test.each(Object.keys(HOSTS))("Duly works under a prefix in %s", async (host) => {
  const duly = await startDuly({ token: "secret" });
  const url = `${await HOSTS[host](duly.handler)}/jobs`;
  const client = createClient({ url: `${url}/graphql`, token: "secret" });

  const onConnect = () => void client.saveSchedule(schedule("é 🧾") as any).then(ok);
  let heard;
  for await (heard of client.scheduleChanged({}, { onConnect })) break;
  expect(heard).toMatchObject({ name: "é 🧾" });

  const headers = { ...JSON_TYPE, authorization: "Bearer secret" };
  const byAddress = await fetch(`${url}/graphql?query={tasks}`, { headers });
  expect(await byAddress.json()).toEqual({ data: { tasks: [] } });
  const empty = await fetch(`${url}/graphql`, { method: "POST", headers, body: "{}" });
  expect(codesOf(await empty.json())).toEqual(["BAD_REQUEST"]);
  expect((await fetch(`${url}/metrics`)).status).toBe(401);
  expect((await fetch(`${url}/readyz`)).status).toBe(200);
});

test("a server of Requests and Responses reaches the API under a prefix", async () => {
  const request = new Request("http://localhost/jobs/graphql?query={tasks}");
  const response = await mountIn("Hono", { duly: await startDuly(), request });
  expect(await response.json()).toEqual({ data: { tasks: [] } });
});

test("in Express it takes a body that the parser unpacked, and leads to the console's own address", async () => {
  const url = await HOSTS["Express, with its JSON parser"]((await startDuly()).handler);
  const response = await fetch(`${url}/jobs/graphql`, {
    method: "POST",
    headers: { ...JSON_TYPE, "content-encoding": "gzip" },
    body: gzipSync('{"query":"{ tasks }"}'),
  });
  expect(await response.json()).toEqual({ data: { tasks: [] } });
  expect((await fetch(`${url}/jobs`)).url).toBe(`${url}/jobs/`);
});

test("mounting fetch in Express fails at once, and names the handler", async () => {
  const response = await fetch(`${await HOSTS.Express((await startDuly()).fetch)}/jobs/healthz`);
  expect([response.status, await response.text()]).toEqual([
    500,
    expect.stringContaining("duly.handler"),
  ]);
});
