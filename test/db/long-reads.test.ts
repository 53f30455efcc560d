import { sql } from "kysely";
import { expect, test } from "vitest";
import { insertRows, selectEach } from "../../src/db/batch.js";
import { newDatabase } from "../support/harness.js";
import { allNotes, columns, open } from "../support/notes-database.js";

test("a long read sees the last commit, takes a batch, and reports its errors", async () => {
  const db = await open(newDatabase());
  const countFrom = (...ids: number[]) =>
    selectEach(
      db.longRead,
      { id: "bigint" },
      ids.map((id) => ({ id })),
      ({ id }) => sql`select count(*) as count from ${db.read.table("notes")} where id >= ${id}`,
    );
  expect(await countFrom(0)).toMatchObject([[{ count: 0 }]]);
  await db.write((tx) => insertRows(tx, "notes", columns, [{ id: 1, body: "a" }]));
  await expect(sql`select absent`.execute(db.longRead.on())).rejects.toThrow(/absent/);
  expect(await countFrom(1, 2)).toMatchObject([[{ count: 1 }], [{ count: 0 }]]);
});

test("more long reads than there are connections delay no other read, nor the readiness check", async () => {
  const db = await open(newDatabase());
  const slow =
    db.dialect === "postgres"
      ? sql`select pg_sleep(0.4)`
      : sql`with recursive n(i) as (select 1 union all select i + 1 from n where i < 200000) select count(*) from n`;
  let finished = 0;
  const reads = Array.from({ length: 14 }, () =>
    slow.execute(db.longRead.on()).then(() => finished++),
  );
  await Promise.all([allNotes(db), db.check()]);
  expect(finished).toBeLessThan(7);
  await Promise.all(reads);
});
