// An application's own transaction, borrowed for a few statements. Duly neither begins nor ends it,
// changes none of its settings, and sends no statement that is expected to fail, since that would
// abort it. What the application's library throws is passed on unchanged.
import { type RawBuilder, sql } from "kysely";
import { type Held, invalid } from "../base/held.js";
import type { Transaction } from "../base/transaction.js";
import { messagesOf } from "./broadcast.js";
import type { Engine, Run } from "./engine.js";
import { channelOf, unstoredPayload } from "./postgres/notification.js";
import { Session } from "./session.js";

const ON_SQLITE = invalid("tx", "tx needs PostgreSQL, and Duly is on SQLite. Leave it out.");
const NO_QUERY = invalid(
  "tx",
  "tx has no query(text, values). Give a client of pg, or use fromKysely, fromDrizzle or fromPrisma.",
);
const ELSEWHERE = invalid(
  "tx",
  "tx is a transaction of another database than Duly's, so the two could not commit together.",
);
const FINISHED = invalid(
  "tx",
  "tx is not an open transaction: it has finished or never began, or it is a pool. Use it between begin and commit.",
);

/** What tells Duly's database from any other. */
interface Home {
  name: string;
  installation: string;
}

export class BorrowedTransaction {
  private readonly isSame: RawBuilder<boolean>;
  private readonly isHome: RawBuilder<boolean>;

  private constructor(
    /** Each of its statements must return rows. */
    readonly session: Session,
    private readonly channel: string,
    id: string,
    { installation }: Home,
  ) {
    // Outside a transaction, each statement gets an id of its own.
    this.isSame = sql`txid_current() = ${id}::bigint`;
    this.isHome = sql`(select id from ${session.table("duly_installation")}) = ${installation}`;
  }

  /** `topic` is published if the transaction commits. */
  static async open(
    engine: Engine,
    tx: Transaction,
    home: Home,
    topic: string,
  ): Promise<BorrowedTransaction | Held> {
    const { schema } = engine;
    if (schema === null) return ON_SQLITE;
    if (typeof tx.query !== "function") return NO_QUERY;
    const channel = channelOf(schema);
    // This query reads no table, since a missing one would abort the application's transaction.
    const { rows } = await tx.query(
      `select txid_current()::text as id, current_database()::text as name,
        to_regclass($1::text)::text as marker, pg_notify($2::text, $3::text)::text`,
      [`"${schema}".duly_installation`, channel, ...messagesOf(topic, []).map(unstoredPayload)],
    );
    const { id, name, marker } = rows[0] as { id: string; name: string; marker: string | null };
    if (name !== home.name || marker === null) return ELSEWHERE;
    return new BorrowedTransaction(new Session(engine, runOn(tx)), channel, id, home);
  }

  /** A condition for each write, so that nothing is stored where `refusal` would refuse. */
  get isUsable(): RawBuilder<boolean> {
    return sql`${this.isSame} and ${this.isHome}`;
  }

  async refusal(): Promise<Held | null> {
    const [found] = await this.session.all<{ same: boolean; home: boolean }>(
      sql`select ${this.isSame} as same, ${this.isHome} as home`,
    );
    if (!found?.home) return ELSEWHERE;
    return found.same ? null : FINISHED;
  }

  /** Publishes these items if the transaction commits. */
  async publish(topic: string, items: string[]): Promise<void> {
    const payloads = JSON.stringify(messagesOf(topic, items).map(unstoredPayload));
    await this.session.all(sql`select pg_notify(${this.channel}, payload)::text
      from json_array_elements_text(${payloads}::json) as payload`);
  }
}

/** Libraries differ in how they convert every type but text, so values and rows cross as text. */
function runOn(tx: Transaction): Run {
  return async ({ sql: statement, parameters }) => {
    const values: string[] = [];
    const asText = (text: string): string => `$${values.push(text)}::text`;
    const body = statement.replace(/\$(\d+)/g, (_, position: string) => {
      const value = parameters[Number(position) - 1] as string | number | string[] | null;
      if (value === null) return "null";
      if (typeof value === "number") return `${asText(String(value))}::bigint`;
      if (typeof value === "string") return asText(value);
      return `array(select json_array_elements_text(${asText(JSON.stringify(value))}::json))`;
    });
    const { rows } = await tx.query(
      `with result as (${body}) select coalesce(json_agg(result), '[]')::text as json from result`,
      values,
    );
    return { rows: JSON.parse((rows[0] as { json: string }).json) as unknown[] };
  };
}
