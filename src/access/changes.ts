// The record of changes: who changed which schedule, group, filter, collection or token, and how.
// Each entry is written in the transaction of its change. What the server does by itself has none.
import { randomBytes } from "node:crypto";
import { type RawBuilder, sql, type SqlBool } from "kysely";
import { isStorable } from "../base/limits.js";
import type { PageRequest } from "../base/page.js";
import { type Columns, deleteRows, insertRows, startsWith } from "../db/batch.js";
import type { Database } from "../db/database.js";
import { avoidKeyOrder } from "../db/index-hints.js";
import type { Session } from "../db/session.js";
import type { Clock } from "../time/clock.js";
import { type Author, type Caller, sees } from "./caller.js";
import type { AccessTables, ChangeRow, SubjectKind } from "./tables.js";

const ROWS_PER_PRUNE = 1000;
const KEY = { at: "bigint", id: "text" } as const;
const COLUMNS: Columns<ChangeRow> = {
  id: "text",
  at: "bigint",
  actor: "text",
  operation: "text",
  kind: "text",
  subject: "text",
  before: "text",
  after: "text",
};

/** Neither side may hold a secret or a record's data. A side is null where the subject did not exist. */
export interface Edit {
  kind: SubjectKind;
  subject: string;
  before: object | null;
  after: object | null;
  /** They join `after`, added up over the mutation's transactions. */
  counts?: Record<string, number>;
  /** URLs that have become secret. They and the subject's earlier ones leave all of its entries. */
  erase?: readonly string[];
}

export interface ChangeQuery {
  subject?: string | null;
  kind?: SubjectKind | null;
}

/** The fields that differ, or null if none does. */
export function differences(before: object, after: object): Pick<Edit, "before" | "after"> | null {
  const [from, to] = [before, after] as [Record<string, unknown>, Record<string, unknown>];
  const fields = Object.keys({ ...from, ...to }).filter(
    (field) =>
      from[field] !== to[field] &&
      JSON.stringify(from[field] ?? null) !== JSON.stringify(to[field] ?? null),
  );
  const pick = (side: typeof from): object =>
    Object.fromEntries(fields.map((field) => [field, side[field] ?? null]));
  return fields.length === 0 ? null : { before: pick(from), after: pick(to) };
}

/** An edit of the fields that differ, or none if none does. Where a side is null, the other stays whole. */
export function editsBetween(
  kind: SubjectKind,
  subject: string,
  before: object | null,
  after: object | null,
): Edit[] {
  const sides = before && after ? differences(before, after) : { before, after };
  return sides ? [{ kind, subject, ...sides }] : [];
}

// Ids follow the real clock, since a shared counter would make all mutations wait for each other,
// and would show a tenant how many changes the others make.
const PROCESS_ID = randomBytes(4).toString("base64url");
let lastTick = 0;

function nextId(realNow: number): string {
  lastTick = Math.max(lastTick + 1, Math.floor(realNow) * 1000);
  return `${lastTick}${PROCESS_ID}`;
}

/** A mutation has one entry for each subject, which its later edits of that subject extend. */
export async function recordChanges(
  tx: Session,
  { db, clock }: { db: Database; clock: Clock },
  { caller: { actor }, operation, entries }: Author,
  edits: readonly Edit[],
): Promise<void> {
  const [at, realNow] = [clock.now(), db.realClock.now()];
  const rows: ChangeRow[] = [];
  for (const edit of edits) {
    const { kind, subject, before, after, counts } = edit;
    const earlier = entries.get(subject);
    if (earlier) await insertRows(tx, "changes", COLUMNS, rows.splice(0));
    if (earlier && (await extend(tx, earlier, edit))) continue;
    const id = nextId(realNow);
    entries.set(subject, { at, id });
    rows.push({
      id,
      at,
      actor,
      operation,
      kind,
      subject,
      before: before && JSON.stringify(before),
      after: after && JSON.stringify(counts ? { ...after, ...counts } : after),
    });
  }
  await insertRows(tx, "changes", COLUMNS, rows);
  for (const { subject, erase = [] } of edits) {
    if (erase.length === 0) continue;
    for (const url of new Set([...erase, ...(await recordedUrls(tx, subject))]))
      await eraseValue(tx, subject, url);
  }
}

/** False if there is no such entry, as when its transaction was rolled back and is now tried again. */
async function extend(
  tx: Session,
  { at, id }: Pick<ChangeRow, "at" | "id">,
  edit: Edit,
): Promise<boolean> {
  const isEntry = sql<SqlBool>`"at" = ${at} and id = ${id}`;
  const query = tx.on<AccessTables>().selectFrom("changes").selectAll().where(isEntry);
  const row = await query.executeTakeFirst();
  if (!row) return false;
  const earlier = JSON.parse(row.after ?? "{}") as Record<string, unknown>;
  const after: Record<string, unknown> = { ...earlier, ...edit.after };
  for (const [name, count] of Object.entries(edit.counts ?? {}))
    after[name] = Number(earlier[name] ?? 0) + count;
  const sides = {
    before: row.before && JSON.stringify({ ...edit.before, ...(JSON.parse(row.before) as object) }),
    after: JSON.stringify(after),
  };
  await tx.on<AccessTables>().updateTable("changes").set(sides).where(isEntry).execute();
  return true;
}

/** The webhook URLs in a schedule's entries that say more than their origin. They may still work. */
async function recordedUrls(tx: Session, subject: string): Promise<string[]> {
  const entries = await tx
    .on<AccessTables>()
    .selectFrom("changes")
    .select(["before", "after"])
    .where("subject", "=", subject)
    .execute();
  return entries
    .flatMap(({ before, after }) => [before, after])
    .map((side) => JSON.parse(side ?? "{}") as { action?: { webhook?: { url: string } } | null })
    .flatMap(({ action }) => action?.webhook?.url ?? [])
    .filter((url) => URL.canParse(url) && new URL(url).origin !== url);
}

async function eraseValue(tx: Session, subject: string, secret: string): Promise<void> {
  const erased = (side: string): RawBuilder<string> =>
    sql`replace(${sql.ref(side)}, ${JSON.stringify(secret)}, '"(secret)"')`;
  await tx
    .on<AccessTables>()
    .updateTable("changes")
    .set({ before: erased("before"), after: erased("after") })
    .where("subject", "=", subject)
    .execute();
}

export class Changes {
  constructor(private readonly db: Database) {}

  /** Newest first. */
  async list(
    caller: Caller,
    { subject, kind }: ChangeQuery,
    { after, limit }: PageRequest<[at: number, id: string]>,
  ): Promise<ChangeRow[]> {
    if (subject != null && !(isStorable(subject) && sees(caller, subject))) return [];
    const { prefix } = caller;
    const isByPrefix = prefix !== null && subject == null;
    const session = subject == null && (isByPrefix || kind) ? this.db.longRead : this.db.read;
    // A tenant's own changes are sorted, so that its list never walks through those of others.
    const at = isByPrefix ? avoidKeyOrder("at") : sql.ref("at");
    let query = session.on<AccessTables>().selectFrom("changes").selectAll();
    if (subject != null) query = query.where("subject", "=", subject);
    if (isByPrefix) query = query.where(startsWith("subject", prefix));
    if (prefix !== null) query = query.where("kind", "<>", "TOKEN");
    if (kind) query = query.where("kind", "=", kind);
    if (after) query = query.where(sql<SqlBool>`(${at}, id) < (${sql.join(after)})`);
    return query.orderBy(at, "desc").orderBy("id", "desc").limit(limit).execute();
  }

  /** Removes one slice of the changes made before that instant, and returns how many. */
  async prune(before: number): Promise<number> {
    const old = await this.db.read
      .on<AccessTables>()
      .selectFrom("changes")
      .select(["at", "id"])
      .where("at", "<", before)
      .orderBy("at")
      .limit(ROWS_PER_PRUNE)
      .execute();
    if (old.length > 0)
      await this.db.write((tx) => deleteRows(tx, "changes", KEY, old), { byIndex: true });
    return old.length;
  }
}
