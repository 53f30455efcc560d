import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { onTestFinished } from "vitest";
import { silentLogger } from "../../src/base/logger.js";
import { createDuly, type DulyOptions } from "../../src/index.js";

export const START = "2026-01-01T00:00:00.000Z";
/** For `describe.each`: a name, and the `clock` option. */
export const CLOCKS: [string, string | undefined][] = [
  ["manual", START],
  ["real", undefined],
];
export const postgresUrl = process.env.DULY_TEST_POSTGRES_URL;

/** The instant this many minutes after START. */
export function minute(minutes: number) {
  return new Date(Date.parse(START) + Math.round(minutes * 60_000)).toISOString();
}

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "duly-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** An empty database that is removed after the test: a PostgreSQL schema in that suite, else a file. */
export function newDatabase() {
  if (!postgresUrl) return join(scratchFolder(), "duly.db");
  const schema = `test_${randomBytes(6).toString("hex")}`;
  onTestFinished(async () => {
    const client = new pg.Client(postgresUrl);
    await client.connect();
    await client.query(`drop schema if exists ${schema} cascade`);
    await client.end();
  });
  const url = new URL(postgresUrl);
  url.searchParams.set("schema", schema);
  return url.href;
}

/** Duly in this process, on a manual clock at START unless `clock` says otherwise. Closed after the test. */
export async function startDuly(options: DulyOptions = {}) {
  const settings = { clock: START, log: silentLogger, ...options, db: options.db ?? newDatabase() };
  const duly = await createDuly(settings);
  onTestFinished(() => duly.close());
  const { client } = duly;

  /** The whole reply, errors included, through the public HTTP handler. */
  const post = async (query: string, variables = {}, headers = {}) => {
    const response = await duly.fetch(
      new Request("http://localhost/graphql", {
        method: "POST",
        headers: { "content-type": "application/json", ...headers },
        body: JSON.stringify({ query, variables }),
      }),
    );
    return response.json();
  };
  return {
    ...duly,
    db: settings.db,
    post,
    /** The data of an operation. Throws on a GraphQL error. */
    graphql: (query: string, variables = {}): Promise<any> => client.request(query, variables),
    advance: async (to: string, outage = false) => ok(await client.advanceClock({ to, outage })),
    /** Closes this one and starts another on the same database. */
    restart: async (changes: DulyOptions = {}) => {
      await duly.close();
      return startDuly({ ...settings, ...changes });
    },
  };
}

/** The result, unless it is a Held or null. */
export function ok<Result>(result: Result) {
  if (result == null || result["__typename"] === "Held") {
    throw new Error(`Expected a result, got ${JSON.stringify(result)}`);
  }
  return result as Exclude<NonNullable<Result>, { __typename: "Held" }>;
}
