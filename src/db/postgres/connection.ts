// One connection to PostgreSQL: its prepared statements, its time limit, and whether a pooler is between.
import type { QueryResult } from "kysely";
import pg from "pg";
import type { Statement } from "../engine.js";
import { translate } from "./errors.js";
import { PreparedStatements } from "./prepared.js";

const QUERY_TIMEOUT_MS = 60_000;

/** A pooler shows by greeting its client with a made-up process id. */
export function isPooled(client: pg.Client, backendPid: number | undefined): boolean {
  return backendPid !== Reflect.get(client, "processID");
}

/** One of the pools' clients, and what is known of its session. */
export class Connection extends pg.Client {
  readonly prepared = new PreparedStatements();
  /** Known to have no pooler between it and PostgreSQL, so that its session is its own. */
  isDirect = false;
  /** It finishes what it is doing, and is not lent again. */
  isRetired = false;

  noteBackend(pid: number): void {
    this.isDirect = !isPooled(this, pid);
  }

  async send(
    { sql, parameters = [] }: Pick<Statement, "sql"> & Partial<Statement>,
    { name, untimed }: { name?: string | undefined; untimed?: boolean | undefined } = {},
  ): Promise<pg.QueryResult> {
    // Statements that are sent together then take one write, and wake PostgreSQL once.
    const { stream } = this.connection;
    stream.cork();
    process.nextTick(() => stream.uncork());
    const timeout = untimed ? undefined : QUERY_TIMEOUT_MS;
    const query = { name, text: sql, values: [...parameters], query_timeout: timeout };
    try {
      return await this.query(query);
    } catch (error) {
      // After a timeout the statement still runs, and after a fatal error the connection is closing.
      if (!(error instanceof pg.DatabaseError) || error.severity === "FATAL") this.cut();
      translate(error);
    }
  }

  /** Fails whatever waits on it. */
  cut(): void {
    this.isRetired = true;
    this.connection.stream.destroy();
  }
}

export function resultOf({ rows, rowCount }: pg.QueryResult): QueryResult<unknown> {
  return { rows, numAffectedRows: BigInt(rowCount ?? 0) };
}
