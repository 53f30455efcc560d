// The stored format: each feature's tables have a version, and migrations bring them up to date.
import { randomBytes } from "node:crypto";
import { type Generated, sql } from "kysely";
import { SetupError } from "../base/errors.js";
import { TABLE_OID } from "./backup-mark.js";
import type { Dialect } from "./engine.js";
import type { Session } from "./session.js";

/** The words of a table definition that differ between the two databases. */
export interface Ddl {
  dialect: Dialect;
  /** 64 bits. Also for instants and for booleans, as 0 and 1. */
  integer: string;
  /** Compares byte by byte. Also for JSON. */
  text: string;
  /** Follows the closing bracket of a table whose rows are best stored in key order. */
  clustered: string;
}

/** A feature's tables. Ids are given by the feature, never by a sequence, so rows copy as they are. */
export interface TableSet {
  name: string;
  /** The name of a set of an earlier release, which one of the migrations removes. */
  replaces?: string;
  /** Each table, with the columns of its primary key. */
  tables: Record<string, string[]>;
  /** Only ever appended to once released. Their number is the feature's format version. */
  migrations: ((ddl: Ddl) => string[])[];
}

export interface OwnTables {
  duly_formats: { name: string; version: number };
  duly_installation: { id: string; checks: number; signing_key: Generated<string> };
  duly_servers: { id: string; seen_at: number; details: string };
}

/** What belongs to no feature. A copy leaves the servers' rows behind. */
export const SERVER_TABLES: TableSet = {
  name: "servers",
  tables: {},
  migrations: [
    ({ dialect, integer, text }) => [
      `create table duly_servers (id ${text} primary key, seen_at ${integer} not null, details ${text} not null)`,
      // On PostgreSQL this table is made with the installation.
      ...(dialect === "sqlite"
        ? [
            "create table duly_messages (id integer primary key, body text not null, sent_at integer not null)",
          ]
        : []),
    ],
    ({ dialect, integer, text }) => [
      ...(dialect === "postgres"
        ? [
            `alter table duly_installation add column table_oid ${integer}`,
            `update duly_installation set table_oid = ${TABLE_OID}`,
          ]
        : []),
      `alter table duly_installation add column signing_key ${text} not null default ''`,
      `update duly_installation set signing_key = '${randomBytes(32).toString("hex")}'`,
    ],
  ],
};

const DDL: Record<Dialect, Ddl> = {
  sqlite: { dialect: "sqlite", integer: "integer", text: "text", clustered: "without rowid" },
  postgres: { dialect: "postgres", integer: "bigint", text: 'text collate "C"', clustered: "" },
};

/** The format versions that the database has. Refuses a newer one, and another program's. */
export async function readFormats(
  session: Session,
  schema: string | null,
  sets: readonly TableSet[],
): Promise<Map<string, number>> {
  const listing =
    schema === null
      ? sql<{ name: string }>`select name from sqlite_schema where type = 'table'`
      : sql<{ name: string }>`select tablename as name from pg_tables where schemaname = ${schema}`;
  const tables = (await listing.execute(session.on())).rows;
  if (tables.length === 0) return new Map();
  if (!tables.some(({ name }) => name === "duly_formats")) {
    throw new SetupError(
      "it holds another program's tables. Give Duly a file or schema of its own.",
    );
  }
  const formats = await storedFormats(session);
  const newer = newerFormatIn(formats, sets);
  if (newer !== null) throw new SetupError(`a newer Duly wrote it (${newer}). Upgrade Duly.`);
  return formats;
}

export async function storedFormats(session: Session): Promise<Map<string, number>> {
  const rows = await session.on<OwnTables>().selectFrom("duly_formats").selectAll().execute();
  return new Map(rows.map(({ name, version }) => [name, version]));
}

/** In words, or null if this release can read them all. */
export function newerFormatIn(
  formats: ReadonlyMap<string, number>,
  sets: readonly TableSet[],
): string | null {
  for (const [name, version] of formats) {
    const known = sets.find((set) => set.name === name)?.migrations.length ?? 0;
    if (version > known && !sets.some(({ replaces }) => replaces === name))
      return `${name} format ${version}; this one reads up to ${known}`;
  }
  return null;
}

export function isUpToDate(
  formats: ReadonlyMap<string, number>,
  sets: readonly TableSet[],
): boolean {
  return sets.every((set) => formats.get(set.name) === set.migrations.length);
}

/**
 * Runs in one transaction, under a lock, so that several processes may start at once.
 * `beforeUpgrade` is called if there are older tables to change, and may throw to leave them alone.
 */
export async function migrate(
  tx: Session,
  schema: string | null,
  sets: readonly TableSet[],
  beforeUpgrade: (formats: ReadonlyMap<string, number>) => Promise<void>,
): Promise<void> {
  const own = tx.on<OwnTables>();
  const ddl = DDL[tx.dialect];
  const execute = (statement: string): Promise<unknown> =>
    tx.run({ sql: statement, parameters: [] });
  if (schema !== null) {
    await sql`select pg_advisory_xact_lock(hashtextextended(${`duly:migrate:${schema}`}, 0))`.execute(
      own,
    );
    // `if not exists` would still need the right to create schemas.
    const found = await sql`select 1 from pg_namespace where nspname = ${schema}`.execute(own);
    if (found.rows.length === 0) await execute(`create schema "${schema}"`);
    await execute(`set local search_path = "${schema}"`);
  }
  const formats = await readFormats(tx, schema, sets);
  if (isUpToDate(formats, sets)) return;
  if (formats.size > 0) await beforeUpgrade(formats);
  else {
    if (schema !== null) {
      await execute(
        "create unlogged table duly_messages (id text not null, body text not null, sent_at timestamptz not null)",
      );
    }
    await execute(
      `create table duly_formats (name ${ddl.text} primary key, version ${ddl.integer} not null)`,
    );
    await execute(
      `create table duly_installation (id ${ddl.text} primary key, checks ${ddl.integer} not null)`,
    );
    await own
      .insertInto("duly_installation")
      .values({ id: randomBytes(5).toString("hex"), checks: 0 })
      .execute();
  }
  for (const { name, migrations } of sets) {
    for (const migration of migrations.slice(formats.get(name) ?? 0)) {
      for (const statement of migration(ddl)) await execute(statement);
    }
    const version = migrations.length;
    await own
      .insertInto("duly_formats")
      .values({ name, version })
      .onConflict((conflict) => conflict.column("name").doUpdateSet({ version }))
      .execute();
  }
}
