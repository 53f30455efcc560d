// The planner's and dispatcher's transactions, which prepare their statements and do not wait for writes.
import { sql } from "kysely";
import { expect, test } from "vitest";
import { insertRows } from "../../src/db/batch.js";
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

test("a statement for one row is prepared, and one for many is planned afresh", async () => {
  const db = await open(newDatabase());
  const statements = await db.write(async (tx) => {
    await insert(tx, 1);
    await insert(tx, 2, 3);
    return preparedIn(tx);
  }, repeated);
  expect(statements.filter((text) => text.startsWith("insert"))).toEqual([
    expect.stringContaining("values"),
  ]);
  expect(await allNotes(db)).toHaveLength(3);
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
