import { copyFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import { describe, expect, onTestFinished, test } from "vitest";
import { insertRows, selectEach, updateRows } from "../../src/db/batch.js";
import { Database } from "../../src/db/database.js";
import { conflict } from "../../src/held.js";
import { minute, newDatabase, postgresUrl, scratchFolder, startDuly } from "../support/harness.js";
import { events, save } from "../support/schedules.js";

const first = ({ integer, text }) => [
  `create table notes (id ${integer} primary key, body ${text})`,
];
const second = ({ integer }) => [
  `alter table notes add column stars ${integer} not null default 3`,
];
const notes = (...migrations) => [{ name: "notes", tables: { notes: ["id"] }, migrations }];
const columns = { id: "bigint", body: "text" } as const;

async function open(location: string, sets = notes(first)) {
  const db = await Database.open(location, sets);
  onTestFinished(() => db.close());
  return db;
}

const allNotes = (db: Database) =>
  db.read.on<any>().selectFrom("notes").selectAll().orderBy("id").execute();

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
    await db.write((tx) => updateRows(tx, { table: "notes", columns, match: ["id"] }, edits)),
  ).toEqual([edits[0]]);
  const found = await selectEach(
    db.read,
    { id: "bigint" },
    [{ id: 2 }, { id: -5 }, { id: 0 }],
    ({ id }) =>
      sql`select body from ${db.read.table("notes")} where id <= ${id} order by id desc limit 2`,
  );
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

if (postgresUrl) {
  test("a transaction that loses a deadlock runs again", async () => {
    const db = await open(newDatabase());
    await db.write((tx) =>
      insertRows(tx, "notes", columns, [
        { id: 1, body: "" },
        { id: 2, body: "" },
      ]),
    );
    let [tries, bothLocked] = [0, () => {}];
    const meeting = new Promise<void>((resolve) => (bothLocked = resolve));
    const append = (ids: number[]) =>
      db.write(async (tx) => {
        for (const id of ids) {
          await sql`update ${tx.table("notes")} set body = body || 'x' where id = ${id}`.execute(
            tx.on(),
          );
          if (id === ids[0] && ++tries === 2) bothLocked();
          await meeting;
        }
      });
    await Promise.all([append([1, 2]), append([2, 1])]);
    expect(tries).toBeGreaterThan(2);
    expect(await allNotes(db)).toMatchObject([{ body: "xx" }, { body: "xx" }]);
  });

  test("requests that wait for a locked row leave connections for everything else", async () => {
    const location = newDatabase();
    const [holder, db] = [await open(location), await open(location)];
    await db.write((tx) => insertRows(tx, "notes", columns, [{ id: 1, body: "" }]));
    const append = (tx) => sql`update ${tx.table("notes")} set body = body || 'x'`.execute(tx.on());
    let waiting: Promise<unknown>[];
    await holder.write(async (tx) => {
      await append(tx);
      waiting = Array.from({ length: 20 }, () => db.write(append));
      expect(await allNotes(db.forBackground())).toHaveLength(1);
      expect(await allNotes(db)).toHaveLength(1);
    });
    await Promise.all(waiting);
    expect(await allNotes(db)).toMatchObject([{ body: "x".repeat(21) }]);
  });
} else {
  test("a SQLite file and its log are the owner's alone, and every commit is synced", async () => {
    const file = newDatabase();
    const db = await open(file);
    expect([file, `${file}-wal`].map((each) => statSync(each).mode & 0o777)).toEqual([
      0o600, 0o600,
    ]);
    expect((await db.read.run({ sql: "pragma synchronous", parameters: [] })).rows).toEqual([
      { synchronous: 2 },
    ]);
  });

  test("a trigger that runs again after a restore has the id that it had before", async () => {
    const original = await startDuly();
    await save(original);
    await original.close();
    const backup = newDatabase();
    copyFileSync(original.db, backup);
    const ids = [];
    for (const db of [original.db, backup]) {
      const duly = await startDuly({ db });
      await duly.advance(minute(15), db === backup);
      ids.push((await events(duly))[0].id);
    }
    expect(ids[1]).toBe(ids[0]);
  });

  test("a file that is not Duly's is refused and left as it was", async () => {
    const file = join(scratchFolder(), "notes.txt");
    writeFileSync(file, "Dear diary, ".repeat(100));
    await expect(open(file)).rejects.toThrow(/not a database/);
    expect(readFileSync(file, "utf8")).toBe("Dear diary, ".repeat(100));

    const other = newDatabase();
    await (await open(other)).read.run({ sql: "drop table duly_formats", parameters: [] });
    await expect(open(other)).rejects.toThrow(/another program's tables/);
  });
}
