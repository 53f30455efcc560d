import { type RawBuilder, sql } from "kysely";
import { insertRows, isAmong, updateRows } from "../db/batch.js";
import type { Session } from "../db/session.js";
import type { AlertRow, WebhookTables } from "./tables.js";

export function insertAlerts(tx: Session, alerts: AlertRow[]): Promise<void> {
  return insertRows<AlertRow>(
    tx,
    "alerts",
    {
      id: "text",
      destination: "bigint",
      type: "text",
      data: "text",
      log_of: "text",
      created_at: "bigint",
      due_at: "bigint",
      attempts: "bigint",
    },
    alerts,
  );
}

export async function hasAlerts(
  session: Session,
  destination: number,
  type?: string,
): Promise<boolean> {
  const found = await session.all(sql`select 1 as found from ${session.table("alerts")}
    where destination = ${destination} ${type ? sql`and type = ${type}` : sql``} limit 1`);
  return found.length > 0;
}

/** Deletes and returns the oldest alerts, but for those that another transaction is taking. */
export function takeAlerts(
  tx: Session,
  destination: number,
  { dueBy = Number.MAX_SAFE_INTEGER, limit }: { dueBy?: number; limit: number },
): Promise<AlertRow[]> {
  const alerts = tx.table("alerts");
  return tx.all(sql`delete from ${alerts} where id in (
    select id from ${alerts} where destination = ${destination} and due_at <= ${dueBy}
    order by due_at limit ${limit} ${tx.skipLocked}) returning *`);
}

export const ALL_TYPES = "*";

/**
 * The type of the alert that has been due for longest, leaving out paused types. It steps through
 * the index from type to type, since a great many alerts may wait behind a pause.
 */
export async function firstDueType(
  session: Session,
  destination: number,
  now: number,
): Promise<string | null> {
  const alerts = sql`${session.table("alerts")} where destination = ${destination}`;
  const typeAfter = (type: RawBuilder<unknown>): RawBuilder<unknown> =>
    sql`(select type from ${alerts} and type > ${type} order by type limit 1)`;
  const { rows } = await sql<{ name: string }>`with recursive types (name) as (
      select ${typeAfter(sql`''`)}
      union all select ${typeAfter(sql`types.name`)} from types where name is not null
    ), firsts as (
      select name, (select min(due_at) from ${alerts} and type = types.name) as due_at from types
    )
    select name from firsts where due_at <= ${now} and not exists (
      select 1 from ${session.table("alert_pauses")}
      where destination = ${destination} and type in (name, ${ALL_TYPES}) and ends_at > ${now}
    ) order by due_at, name limit 1`.execute(session.on());
  return rows[0]?.name ?? null;
}

/** One type, or all but one. */
export type Types = readonly ["=" | "<>", string];

/** Takes due alerts, oldest first, and keeps other servers from them until `until`. */
export async function claimAlerts(
  tx: Session,
  destination: number,
  { now, until, limit, types }: { now: number; until: number; limit: number; types?: Types },
): Promise<AlertRow[]> {
  const due = tx
    .on<WebhookTables>()
    .selectFrom("alerts")
    .selectAll()
    .where("destination", "=", destination)
    .where("due_at", "<=", now)
    .orderBy("due_at")
    .limit(limit);
  const rows = await tx.locking(types ? due.where("type", ...types) : due, "skip").execute();
  if (rows.length === 0) return [];
  await tx
    .on<WebhookTables>()
    .updateTable("alerts")
    .set((row) => ({ due_at: until, attempts: row("attempts", "+", 1) }))
    .where(
      isAmong(
        tx,
        "id",
        rows.map(({ id }) => id),
      ),
    )
    .execute();
  return rows.map((row) => ({ ...row, due_at: until, attempts: row.attempts + 1 }));
}

/** Until the commit, no other server decides what this destination gets next. */
export async function lockPauses(tx: Session, destination: number): Promise<void> {
  await tx
    .on<WebhookTables>()
    .insertInto("alert_pauses")
    .values({ destination, type: ALL_TYPES, ends_at: 0 })
    .onConflict((conflict) =>
      conflict.columns(["destination", "type"]).doUpdateSet({ destination }),
    )
    .execute();
}

export async function pause(
  tx: Session,
  destination: number,
  type: string,
  ends_at: number,
): Promise<void> {
  await tx
    .on<WebhookTables>()
    .insertInto("alert_pauses")
    .values({ destination, type, ends_at })
    .onConflict((conflict) => conflict.columns(["destination", "type"]).doUpdateSet({ ends_at }))
    .execute();
}

/** Leaves alone an alert that another server has claimed since. */
export async function postponeAlerts(tx: Session, alerts: AlertRow[]): Promise<void> {
  await updateRows<Pick<AlertRow, "id" | "attempts" | "due_at">>(
    tx,
    {
      table: "alerts",
      columns: { id: "text", attempts: "bigint", due_at: "bigint" },
      match: ["id", "attempts"],
    },
    alerts,
  );
}

export async function deleteAlerts(tx: Session, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  await tx
    .on<WebhookTables>()
    .deleteFrom("alerts")
    .where(isAmong(tx, "id", ids))
    .execute();
}
