import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { openApp } from "../../src/app/app.js";
import type { DulyOptions } from "../../src/app/options.js";
import { takePort } from "../../src/server/listen.js";
import { newDatabase, START } from "../support/harness.js";

export const JSON_TYPE = { "content-type": "application/json" };
export const SAVE = `mutation ($input: ScheduleInput!) {
  saveSchedule(input: $input) { __typename ... on Held { reason message } }
}`;

export function schedule(name: string, changes = {}) {
  return { input: { name, cadence: { every: "10m" }, catchUp: "REPLAY", ...changes } };
}

export function codesOf(reply) {
  return reply.errors?.map((error) => error.extensions.code);
}

export function bearer(token: string) {
  return { authorization: `Bearer ${token}` };
}

/** Duly in this process, on a real port and a manual clock. Closed after the test. */
export async function listen(options: DulyOptions = {}) {
  const app = await openApp({ clock: START, ...options, db: options.db ?? newDatabase() });
  const port = await takePort("127.0.0.1", 0);
  port.serve(app.handler.listener);
  onTestFinished(async () => {
    await app.close({ timeoutMs: 0 });
    await port.close(0);
  });

  /** Unlike `fetch`, it sends the path and headers as given, `Host` included. */
  async function open(
    path: string,
    { method = "GET", headers = {}, body = undefined as any } = {},
  ) {
    const outgoing = request(port.url, { path, method, headers, agent: false }).end(body);
    const [response] = await once(outgoing, "response");
    return response as IncomingMessage;
  }

  async function send(...args: Parameters<typeof open>) {
    const response = await open(...args);
    const body = await text(response);
    const json = body && response.headers["content-type"]?.includes("json") ? JSON.parse(body) : {};
    return { status: response.statusCode, headers: response.headers, body, ...json };
  }

  const asPost = (query: string, variables: object, headers: object) => ({
    method: "POST",
    headers: { ...JSON_TYPE, ...headers },
    body: JSON.stringify({ query, variables }),
  });
  return {
    ...app,
    url: port.url,
    send,
    post: (query: string, variables = {}, headers = {}) =>
      send("/graphql", asPost(query, variables, headers)),
    subscribe: (query: string, headers = {}) =>
      open("/graphql", asPost(query, {}, { accept: "text/event-stream", ...headers })),
  };
}

/** One sample's value from a page of metrics. */
export function sample(metrics: string, name: string) {
  const line = metrics.split("\n").find((each) => each.startsWith(`${name} `));
  return line === undefined ? undefined : Number(line.slice(name.length));
}
