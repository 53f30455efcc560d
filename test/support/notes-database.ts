// A database with one small table, for testing the layer below the features.
import { onTestFinished } from "vitest";
import { Database } from "../../src/db/database.js";

export const first = ({ integer, text }) => [
  `create table notes (id ${integer} primary key, body ${text})`,
];
export const second = ({ integer }) => [
  `alter table notes add column stars ${integer} not null default 3`,
];
export const notes = (...migrations) => [{ name: "notes", tables: { notes: ["id"] }, migrations }];
export const columns = { id: "bigint", body: "text" } as const;

export async function open(location: string, sets = notes(first)) {
  const db = await Database.open(location, sets);
  onTestFinished(() => db.close());
  return db;
}

export const allNotes = (db: Database) =>
  db.read.on<any>().selectFrom("notes").selectAll().orderBy("id").execute();
