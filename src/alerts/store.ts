import { insertRows, isAmong, updateRows } from "../db/batch.js";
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

export const ALL_TYPES = "*";

/** Oldest first, and none whose type is paused. */
function dueAlerts(session: Session, now: number) {
  const tables = session.on<WebhookTables>();
  const pauses = tables.selectFrom("alert_pauses").select("type").where("ends_at", ">", now);
  return tables
    .selectFrom("alerts")
    .where("due_at", "<=", now)
    .where("type", "not in", pauses)
    .where((row) => row(row.val(ALL_TYPES), "not in", pauses))
    .orderBy("due_at")
    .orderBy("id");
}

/** The type of the alert that has been due for longest, or null if none is due. */
export async function firstDueType(session: Session, now: number): Promise<string | null> {
  return (await dueAlerts(session, now).select("type").limit(1).executeTakeFirst())?.type ?? null;
}

export async function claimAlerts(
  tx: Session,
  { now, until, limit, type }: { now: number; until: number; limit: number; type?: string },
): Promise<AlertRow[]> {
  const due = dueAlerts(tx, now).selectAll().limit(limit);
  const rows = await tx.locking(type ? due.where("type", "=", type) : due, "skip").execute();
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

/** Until the commit, no other server decides what a chat gets next. */
export async function lockPauses(tx: Session): Promise<void> {
  const pauses = tx.on<WebhookTables>().selectFrom("alert_pauses").select("type");
  await tx.locking(pauses.where("type", "=", ALL_TYPES)).execute();
}

export async function pause(tx: Session, type: string, ends_at: number): Promise<void> {
  await tx
    .on<WebhookTables>()
    .insertInto("alert_pauses")
    .values({ type, ends_at })
    .onConflict((conflict) => conflict.column("type").doUpdateSet({ ends_at }))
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
