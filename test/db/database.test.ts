import { sql } from "kysely";
import { describe, expect, test } from "vitest";
import { insertRows, selectEach, updateMatching } from "../../src/db/batch.js";
import { conflict } from "../../src/base/held.js";
import { newDatabase, startDuly } from "../support/harness.js";
import { allNotes, columns, first, notes, open, second } from "../support/notes-database.js";

describe("migrations", () => {
  test("run once when several open a new database together", async () => {
    const location = newDatabase();
    const all = await Promise.all([open(location), open(location), open(location)]);
    expect(new Set(all.map((db) => db.installation)).size).toBe(1);
  });

  test("keep the rows, and older code then refuses the database", async () => {
    const location = newDatabase();
    await (
      await open(location)
    ).write((tx) => insertRows(tx, "notes", columns, [{ id: 1, body: "kept" }]));
    expect(await allNotes(await open(location, notes(first, second)))).toEqual([
      { id: 1, body: "kept", stars: 3 },
    ]);
    await expect(open(location)).rejects.toThrow(/a newer Duly wrote it/);
  });

  test("that fail change nothing", async () => {
    const location = newDatabase();
    await open(location);
    await expect(
      open(
        location,
        notes(first, second, () => ["not sql"]),
      ),
    ).rejects.toThrow(/Cannot open/);
    expect(await allNotes(await open(location, notes(first, second)))).toEqual([]);
  });
});

test("a write that returns a Held, or throws, is rolled back", async () => {
  const db = await open(newDatabase());
  const insert = (tx) => insertRows(tx, "notes", columns, [{ id: 1, body: "a" }]);
  await db.write((tx) => insert(tx).then(() => conflict(null, "no")));
  await expect(
    db.write((tx) => insert(tx).then(() => Promise.reject(new Error("no")))),
  ).rejects.toThrow("no");
  expect(await allNotes(db)).toEqual([]);
});

test("batches take more values than a statement has parameters, and keep each row's results apart", async () => {
  const db = await open(newDatabase());
  const rows = Array.from({ length: 40_000 }, (_, id) => ({
    id,
    body: id % 2 ? `"{${id}}",\\ NULL` : null,
  }));
  await db.write((tx) => insertRows(tx, "notes", columns, rows));
  const edits = [
    { id: 2, body: "NULL" },
    { id: -1, body: "absent" },
  ];
  expect(
    await db.write((tx) => updateMatching(tx, { table: "notes", columns, match: ["id"] }, edits)),
  ).toEqual([edits[0]]);
  const found = await selectEach(
    db.read,
    { id: "bigint" },
    [{ id: 2 }, { id: -5 }, { id: 0 }],
    ({ id }) =>
      sql`select body from ${db.read.table("notes")} where id <= ${id} order by id desc limit 2`,
  );
  const extremes = [-Number.MAX_SAFE_INTEGER, -(2 ** 31) - 1, 2 ** 31, Number.MAX_SAFE_INTEGER].map(
    (id) => ({ id, body: "é\n😀" }),
  );
  await db.write((tx) => insertRows(tx, "notes", columns, extremes));
  expect((await allNotes(db)).filter((note) => note.body === "é\n😀")).toEqual(extremes);
  expect(found).toMatchObject([[{ body: "NULL" }, { body: rows[1].body }], [], [{ body: null }]]);
});

test("a server on a manual clock has the database to itself, until it ends", async () => {
  const manual = await startDuly();
  await expect(startDuly({ db: manual.db, clock: undefined })).rejects.toThrow(
    /manual clock is running/,
  );
  await expect(startDuly({ db: manual.db })).rejects.toThrow(/Another server is running/);
  const real = await manual.restart({ clock: undefined });
  await startDuly({ db: real.db, clock: undefined });
  await expect(startDuly({ db: real.db })).rejects.toThrow(/Another server is running/);
});
