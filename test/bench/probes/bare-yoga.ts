import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { createSchema, createYoga } from "graphql-yoga";

interface Input {
  triggers: number[];
  pause: number;
  resume: number;
  interval: number;
}

/** The replay path alone, with no checks. */
function catchUp(_: unknown, { input: { triggers, pause, resume, interval } }: { input: Input }) {
  const next = (Math.floor(resume / interval) + 1) * interval;
  const events = triggers
    .filter((time) => pause < time && time <= resume)
    .map((scheduled) => ({ scheduled, actual: resume }))
    .concat({ scheduled: next, actual: next });
  return { __typename: "CatchUpPlan", events, skipped: [] };
}

/** Serves Duly's schema from Yoga with its defaults, and returns the origin. */
export default async function run() {
  const typeDefs = readFileSync(new URL("../../../schema/schema.graphql", import.meta.url), "utf8");
  const schema = createSchema({ typeDefs, resolvers: { Query: { catchUp } } });
  const server = createServer(createYoga({ schema })).listen(0, "127.0.0.1");
  await once(server, "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
