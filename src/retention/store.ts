import { randomUUID } from "node:crypto";
import type { Database } from "../db/database.js";
import { isStorable } from "../base/limits.js";
import type { PageRequest } from "../base/page.js";
import type { CheckReport } from "./report.js";
import type { RetentionTables } from "./tables.js";

export type StoredReport = CheckReport & { id: string; serial: number };

const PRUNE_SLICE = 1000;
const IDS_PER_QUERY = 1000;

function reportOf(row: RetentionTables["retention_reports"]): StoredReport {
  const { id, serial, task, checked_at: checkedAt, findings } = row;
  const notInFirstRelease = { handles: [], allowedHandles: null, warnings: [] };
  return {
    ...notInFirstRelease,
    ...(JSON.parse(findings) as CheckReport),
    id,
    serial,
    task,
    checkedAt,
  };
}

export function saveReport(db: Database, report: CheckReport): Promise<StoredReport> {
  const { id: _, task, checkedAt, ...findings } = report;
  const row = { id: randomUUID(), task, checked_at: checkedAt, findings: JSON.stringify(findings) };
  return db.write(async (tx) => {
    const tables = tx.on<RetentionTables>();
    // Another server may take the same serial first.
    for (;;) {
      const last = await tables
        .selectFrom("retention_reports")
        .select("serial")
        .orderBy("serial", "desc")
        .limit(1)
        .executeTakeFirst();
      const saved = await tables
        .insertInto("retention_reports")
        .values({ ...row, serial: (last?.serial ?? 0) + 1 })
        .onConflict((conflict) => conflict.column("serial").doNothing())
        .returningAll()
        .executeTakeFirst();
      if (saved) return reportOf(saved);
    }
  });
}

export async function findReports(
  db: Database,
  ids: readonly string[],
): Promise<(StoredReport | null)[]> {
  const found = new Map<string, StoredReport>();
  const storable = ids.filter(isStorable);
  for (let start = 0; start < storable.length; start += IDS_PER_QUERY) {
    const rows = await db.read
      .on<RetentionTables>()
      .selectFrom("retention_reports")
      .selectAll()
      .where("id", "in", storable.slice(start, start + IDS_PER_QUERY))
      .execute();
    for (const row of rows) found.set(row.id, reportOf(row));
  }
  return ids.map((id) => found.get(id) ?? null);
}

/** Newest first. */
export async function listReports(
  db: Database,
  task: string | null,
  { limit, after }: PageRequest<[serial: number]>,
): Promise<StoredReport[]> {
  if (task !== null && !isStorable(task)) return [];
  let query = db.read.on<RetentionTables>().selectFrom("retention_reports").selectAll();
  if (task !== null) query = query.where("task", "=", task);
  if (after !== null) query = query.where("serial", "<", after[0]);
  return (await query.orderBy("serial", "desc").limit(limit).execute()).map(reportOf);
}

export function pruneReports(db: Database, before: number): Promise<number> {
  return db.write(async (tx) => {
    const tables = tx.on<RetentionTables>();
    const slice = tables
      .selectFrom("retention_reports")
      .select("id")
      .where("checked_at", "<", before)
      .limit(PRUNE_SLICE);
    const pruned = tables.deleteFrom("retention_reports").where("id", "in", slice).returning("id");
    return (await pruned.execute()).length;
  });
}
