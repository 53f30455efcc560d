// The planner's and dispatcher's transactions, which prepare their statements and do not wait for writes.
import { sql } from "kysely";
import { expect, test } from "vitest";
import { insertRows, selectEach, updateRows } from "../../src/db/batch.js";
import { newDatabase } from "../support/harness.js";
import { allNotes, columns, first, notes, open, second } from "../support/notes-database.js";

const repeated = { repeated: true };
const read = (tx) => tx.on().selectFrom("notes").selectAll().orderBy("id").execute();
const insert = (tx, ...ids: number[]) =>
  insertRows(
    tx,
    "notes",
    columns,
    ids.map((id) => ({ id, body: "" })),
  );
const preparedIn = async (tx) =>
  (await sql<any>`select statement from pg_prepared_statements`.execute(tx.on())).rows.map(
    ({ statement }) => statement,
  );

test("an insert is prepared, and an update of several rows is planned afresh", async () => {
  const db = await open(newDatabase());
  const update = (tx, ...ids: number[]) =>
    updateRows(
      tx,
      { table: "notes", columns, match: ["id"] },
      ids.map((id) => ({ id, body: `of ${id}` })),
    );
  const statements = await db.write(async (tx) => {
    await insert(tx, 1);
    await insert(tx, 2, 3);
    await update(tx, 1);
    await update(tx, 2, 3);
    return preparedIn(tx);
  }, repeated);
  expect(statements.filter((text) => text.startsWith("insert"))).toHaveLength(2);
  expect(statements.filter((text) => text.startsWith("update"))).toEqual([
    expect.not.stringContaining("unnest"),
  ]);
  expect((await allNotes(db)).map(({ body }) => body)).toEqual(["of 1", "of 2", "of 3"]);
});

test("a select for each of several rows looks each one up, even if it was planned on a tiny table", async () => {
  const location = newDatabase();
  const db = await open(location);
  await db.write((tx) => insert(tx, 1));
  await sql`vacuum analyze ${db.read.table("notes")}`.execute(db.read.on());
  const find = (tx) =>
    selectEach(
      tx,
      { id: "bigint" },
      [{ id: 1 }, { id: 2 }],
      ({ id }) => sql`select body from ${tx.table("notes")} where id = ${id}`,
    );
  const rowsRead = async (tx) => {
    const { rows } = await sql<any>`select seq_tup_read + idx_tup_fetch as count
      from pg_stat_xact_user_tables where relname = 'notes'
        and schemaname = ${new URL(location).searchParams.get("schema")}`.execute(tx.on());
    return rows[0].count;
  };
  const read = await db.write(
    async (tx) => {
      await find(tx);
      await insert(tx, ...Array.from({ length: 1000 }, (_, index) => index + 2));
      const before = await rowsRead(tx);
      expect((await find(tx)).flat()).toHaveLength(2);
      return (await rowsRead(tx)) - before;
    },
    { repeated: true, byIndex: true },
  );
  expect(read).toBe(2);
});

test.each([
  ["the commit", async () => {}],
  ["the next read", read],
])("a write that fails is reported by %s, and nothing is stored", async (_, then) => {
  const db = await open(newDatabase());
  const write = db.write(async (tx) => {
    for (const id of [1, 1, 2]) await insert(tx, id);
    await then(tx);
  }, repeated);
  await expect(write).rejects.toThrow(/duplicate key/);
  expect(await allNotes(db)).toEqual([]);
  await db.write((tx) => insert(tx, 2), repeated);
  expect(await db.write(read, repeated)).toEqual([{ id: 2, body: "" }]);
});

test("a running server goes on when a newer one adds a column", async () => {
  const location = newDatabase();
  const db = await open(location);
  await db.write((tx) => insert(tx, 1).then(() => read(tx)), repeated);
  await open(location, notes(first, second));
  expect(await db.write((tx) => insert(tx, 2).then(() => read(tx)), repeated)).toEqual([
    { id: 1, body: "", stars: 3 },
    { id: 2, body: "", stars: 3 },
  ]);
});

test("it goes on when its session has lost the statements", async () => {
  const db = await open(newDatabase());
  await db.write(read, repeated);
  await db.read.run({ sql: "deallocate all", parameters: [] });
  await db.write((tx) => insert(tx, 1), repeated);
  expect(await allNotes(db)).toHaveLength(1);
});

test("a connection keeps at most 200", async () => {
  const db = await open(newDatabase());
  const statements = await db.write(async (tx) => {
    for (let n = 0; n < 300; n++) await tx.run({ sql: `select ${n}`, parameters: [] });
    return preparedIn(tx);
  }, repeated);
  expect(statements).toHaveLength(200);
});
