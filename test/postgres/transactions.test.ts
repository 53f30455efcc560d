import { sql } from "kysely";
import { expect, test } from "vitest";
import { insertRows } from "../../src/db/batch.js";
import { newDatabase } from "../support/harness.js";
import { allNotes, columns, open } from "../support/notes-database.js";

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
