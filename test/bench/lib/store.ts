import { randomBytes } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Somewhere empty to keep data: a PostgreSQL schema or, where `url` is null, a SQLite file. */
export interface Store {
  url: string | null;
  schema: string;
  folder: string;
}

export async function withStore<T>(url: string | null, use: (store: Store) => Promise<T>) {
  const schema = `bench_${randomBytes(6).toString("hex")}`;
  const store = { url, schema, folder: await mkdtemp(join(tmpdir(), "duly-bench-")) };
  try {
    return await use(store);
  } finally {
    await rm(store.folder, { recursive: true, force: true });
    if (url) await query(store, `drop schema if exists ${schema} cascade`);
  }
}

/** One store for each URL, all open at once, so that their subjects can be timed in turns. */
export function withStores<T>(
  urls: (string | null)[],
  use: (stores: Store[]) => Promise<T>,
): Promise<T> {
  if (urls.length === 0) return use([]);
  return withStore(urls[0], (first) => withStores(urls.slice(1), (rest) => use([first, ...rest])));
}

/** The store as Duly's `db` option. */
export function locationOf({ url, schema, folder }: Store): string {
  if (!url) return join(folder, "duly.db");
  const location = new URL(url);
  location.searchParams.set("schema", schema);
  return location.href;
}

export async function connect({ url }: Pick<Store, "url">) {
  // Loaded late, so that it does not count towards a SQLite subject's memory.
  const { default: pg } = await import("pg");
  const client = new pg.Client(url!);
  await client.connect();
  return client;
}

export async function query(store: Pick<Store, "url">, text: string, values: unknown[] = []) {
  const client = await connect(store);
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** `what` is the rest of a statement that begins `select count`. */
export async function count(store: Store, what: string): Promise<number> {
  return Number((await query(store, `select count${what}`))[0].count);
}

/** Does at once what PostgreSQL's autovacuum would have done while the rows built up. */
export async function vacuum(store: Store) {
  if (!store.url) return;
  const listing = "select tablename from pg_tables where schemaname = $1";
  const tables = await query(store, listing, [store.schema]);
  const names = tables.map(({ tablename }) => `${store.schema}."${tablename}"`);
  await query(store, `vacuum analyze ${names.join()}`);
}
