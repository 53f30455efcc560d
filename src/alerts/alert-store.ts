import { insertRows, updateRows } from "../db/batch.js";
import type { Session } from "../db/session.js";
import type { AlertRow, WebhookTables } from "./tables.js";

export function insertAlerts(tx: Session, alerts: AlertRow[]): Promise<void> {
  return insertRows<AlertRow>(
    tx,
    "alerts",
    {
      id: "text",
      type: "text",
      data: "text",
      created_at: "bigint",
      due_at: "bigint",
      attempts: "bigint",
    },
    alerts,
  );
}

export async function isAnyAlertDue(session: Session, now: number): Promise<boolean> {
  const due = session.on<WebhookTables>().selectFrom("alerts").where("due_at", "<=", now);
  return (await due.select("id").limit(1).executeTakeFirst()) !== undefined;
}

export async function claimAlerts(
  tx: Session,
  { now, until, limit }: { now: number; until: number; limit: number },
): Promise<AlertRow[]> {
  const tables = tx.on<WebhookTables>();
  const due = tables.selectFrom("alerts").selectAll().where("due_at", "<=", now);
  const rows = await tx.locking(due.orderBy("due_at").orderBy("id").limit(limit), "skip").execute();
  if (rows.length === 0) return [];
  const ids = rows.map(({ id }) => id);
  await tables
    .updateTable("alerts")
    .set((row) => ({ due_at: until, attempts: row("attempts", "+", 1) }))
    .where("id", "in", ids)
    .execute();
  return rows.map((row) => ({ ...row, due_at: until, attempts: row.attempts + 1 }));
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
  await tx.on<WebhookTables>().deleteFrom("alerts").where("id", "in", ids).execute();
}
