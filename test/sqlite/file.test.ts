import { copyFileSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { minute, newDatabase, scratchFolder, startDuly } from "../support/harness.js";
import { open } from "../support/notes-database.js";
import { events, save } from "../support/schedules.js";

test("a SQLite file and its log are the owner's alone, and every commit is synced", async () => {
  const file = newDatabase();
  const db = await open(file);
  expect([file, `${file}-wal`].map((each) => statSync(each).mode & 0o777)).toEqual([0o600, 0o600]);
  expect((await db.read.run({ sql: "pragma synchronous", parameters: [] })).rows).toEqual([
    { synchronous: 2 },
  ]);
});

test("a file that is created through a symlink is the owner's alone too", async () => {
  const [link, file] = [newDatabase(), newDatabase()];
  symlinkSync(file, link);
  await open(link);
  expect(statSync(file).mode & 0o777).toBe(0o600);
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
