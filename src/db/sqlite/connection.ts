// One connection to SQLite, with its prepared statements and the translation of its errors.
import type Sqlite from "better-sqlite3";
import type { QueryResult } from "kysely";
import { LRUCache } from "lru-cache";
import { codeOf, messageOf } from "../../base/errors.js";
import { DatabaseUnavailable, isCell, POSITION, type Statement } from "../engine.js";
import { Driver } from "./driver.js";

const UNAVAILABLE = /^SQLITE_(BUSY|LOCKED|FULL|IOERR|CANTOPEN|READONLY|PROTOCOL)/;

/** Runs statements on the calling thread, and keeps them prepared. */
export class SqliteConnection extends Driver {
  private readonly prepared = new LRUCache<string, Sqlite.Statement>({ max: 500 });

  execute({ sql, parameters, forEach }: Statement): QueryResult<unknown> {
    if (!this.open) throw new DatabaseUnavailable("The database is closed.");
    try {
      let statement = this.prepared.get(sql);
      if (!statement) this.prepared.set(sql, (statement = this.prepare(planOnce(sql))));
      if (forEach) return { rows: executeForEach(statement, parameters, forEach) };
      if (statement.reader) return { rows: statement.all(parameters) };
      return { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
    } catch (error) {
      throw translate(error);
    }
  }
}

export function translate(error: unknown): unknown {
  if (!UNAVAILABLE.test(codeOf(error) ?? "")) return error;
  return new DatabaseUnavailable(`The database is unavailable: ${messageOf(error)}.`, {
    cause: error,
  });
}

/** SQLite plans a statement afresh whenever a bare `limit` parameter is bound. */
function planOnce(sql: string): string {
  return sql.replaceAll("limit ?", "limit 0 + ?");
}

function executeForEach(
  statement: Sqlite.Statement,
  template: readonly unknown[],
  inputs: readonly object[],
): object[] {
  const parameters = [...template];
  const cells = template.flatMap((value, index) =>
    isCell(value) ? [{ index, property: value.property }] : [],
  );
  const { reader } = statement;
  const results: object[] = [];
  inputs.forEach((input, position) => {
    for (const { index, property } of cells)
      parameters[index] = (input as Record<string, unknown>)[property];
    if (!reader) {
      if (statement.run(...parameters).changes > 0) results.push({ [POSITION]: position });
      return;
    }
    for (const row of statement.all(...parameters) as Record<string, unknown>[]) {
      row[POSITION] = position;
      results.push(row);
    }
  });
  return results;
}
