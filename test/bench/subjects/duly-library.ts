import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { locationOf, type Store } from "../lib/store.js";
import { iso } from "../lib/timing.js";

type Library = typeof import("../../../src/index.js");
type Options = NonNullable<Parameters<Library["createDuly"]>[0]>;
export type Duly = Awaited<ReturnType<Library["createDuly"]>>;
export type ScheduleInput = Parameters<Duly["client"]["saveSchedule"]>[0]["input"];

/** Opens the built package, as someone who installed it would. */
export async function openDuly(
  store: Store,
  options: Omit<Options, "db"> = {},
  root?: string,
): Promise<Duly> {
  const folder = root ? pathToFileURL(`${root}/`) : new URL("../../../", import.meta.url);
  const built: Library = await import(new URL("dist/index.js", folder).href);
  return built.createDuly({ db: locationOf(store), ...options });
}

export async function accepted<Result extends { __typename: string }>(call: Promise<Result>) {
  const result = await call;
  if (result.__typename === "Held") assert.fail(JSON.stringify(result));
  return result as Exclude<Result, { __typename: "Held" }>;
}

/** For a selection of the benchmark's own, where the client's would ask for more. */
export async function graphql(duly: Duly, query: string, variables: object = {}) {
  const response = await duly.fetch(
    new Request("http://localhost/graphql", {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ query, variables }),
    }),
  );
  const { data, errors } = await response.json();
  assert.equal(errors, undefined, JSON.stringify(errors));
  return data;
}

export async function countEvents(duly: Duly, where: object): Promise<number> {
  const query = "query ($where: EventWhere) { events(where: $where, first: 1) { totalCount } }";
  return (await graphql(duly, query, { where })).events.totalCount;
}

export async function hasUnfinished(duly: Duly): Promise<boolean> {
  const query = "{ events(where: { status: [PENDING, RUNNING] }, first: 1) { nodes { id } } }";
  return (await graphql(duly, query)).events.nodes.length > 0;
}

/** Leaves a paused schedule with `count` pending events, and no trigger for months to come. */
export async function storeBacklog(
  { client }: Duly,
  count: number,
  input: Pick<ScheduleInput, "name" | "action" | "overlap" | "timeout">,
) {
  const today = new Date();
  const from = Date.UTC(today.getUTCFullYear(), today.getUTCMonth() - 6);
  const cadence = { cron: `* * * * ${new Date(from).getUTCMonth() + 1} *`, timeZone: "UTC" };
  const { name } = input;
  await accepted(client.saveSchedule({ input: { ...input, cadence, catchUp: "REPLAY" } }));
  await accepted(client.pauseSchedule({ name }));
  const { created } = await accepted(
    client.backfillSchedule({ name, from: iso(from), to: iso(from + count * 1000) }),
  );
  assert.equal(created, count);
}
