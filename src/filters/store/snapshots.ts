import { sql } from "kysely";
import { isAmong, selectEach, startsWith } from "../../db/batch.js";
import type { Session } from "../../db/session.js";
import { isStorable } from "../../base/limits.js";
import type { Warning } from "../../base/warning.js";
import type { Region } from "../../records/environment.js";
import { spellingFromText } from "../../records/spelling.js";
import { definitionFromText } from "../definition.js";
import { textMatcherFor } from "../matcher.js";
import { readingOf } from "../reading.js";
import type { FilterResult } from "../result.js";
import type { SnapshotRow, Tables } from "../tables.js";

export interface Snapshot extends FilterResult {
  id: string;
  filterId: string;
  serial: number;
  count: number;
  takenAt: number;
  dataAt: number;
  dataChangedAt: number;
}

const rows = (session: Session) => session.on<Tables>().selectFrom("snapshots").selectAll();

function toSnapshot(row: SnapshotRow): Snapshot {
  const definition = definitionFromText(row.definition);
  const reading = row.marks === null ? null : readingOf(definition, spellingFromText(row.marks));
  const { timeZone } = definition.window;
  return {
    id: row.id,
    filterId: row.filter_id,
    serial: row.serial,
    collectionId: row.collection_id,
    revision: row.revision,
    definition,
    reading,
    matches: textMatcherFor(definition, reading),
    snapshotId: row.id,
    window: { anchor: row.anchor, from: row.window_from, to: row.window_to, timeZone },
    count: row.count,
    takenAt: row.taken_at,
    dataAt: row.data_at ?? row.taken_at,
    dataChangedAt: row.data_changed_at,
    tally: async () => ({
      count: row.count,
      warnings: JSON.parse(row.warnings ?? "[]") as Warning[],
      dataEndsAt: row.data_ends_at,
    }),
  };
}

async function firstOf(query: ReturnType<typeof rows>): Promise<Snapshot | null> {
  const row = await query.limit(1).executeTakeFirst();
  return row ? toSnapshot(row) : null;
}

export async function snapshotsById(
  session: Session,
  ids: readonly string[],
): Promise<(Snapshot | null)[]> {
  const found = await rows(session)
    .where(isAmong(session, "id", ids.filter(isStorable)))
    .execute();
  const byId = new Map(found.map((row) => [row.id, toSnapshot(row)]));
  return ids.map((id) => byId.get(id) ?? null);
}

export function snapshotOfEvent(session: Session, eventId: string): Promise<Snapshot | null> {
  return firstOf(rows(session).where("event_id", "=", eventId));
}

/** For each filter, its snapshots from before the one numbered `serial`, newest first. */
export async function snapshotsBefore(
  session: Session,
  positions: readonly { filterId: string; serial: number }[],
  limit: number,
  collectionPrefix: string | null = null,
): Promise<Snapshot[][]> {
  const isWithin =
    collectionPrefix === null
      ? sql``
      : sql`and exists (select 1 from ${session.table("collections")} as c
          where c.id = s.collection_id and ${startsWith("c.name", collectionPrefix)})`;
  const lists = await selectEach<(typeof positions)[number], SnapshotRow>(
    session,
    { filterId: "text", serial: "bigint" },
    positions,
    ({ filterId, serial }) => sql`select s.* from ${session.table("snapshots")} as s
      where s.filter_id = ${filterId} and s.serial < ${serial} ${isWithin}
      order by s.serial desc limit ${limit}`,
  );
  return lists.map((list) => list.map(toSnapshot));
}

/** Of the events whose ids have that prefix, those after the `keep` with the latest windows. */
export function oldSnapshotsOfEvents(
  session: Session,
  prefix: string,
  keep: number,
  limit: number,
): Promise<{ id: string; eventId: string }[]> {
  return session
    .on<Tables>()
    .selectFrom("snapshots")
    .select(["id", sql<string>`event_id`.as("eventId")])
    .where(startsWith("event_id", prefix))
    .orderBy("anchor", "desc")
    .orderBy("serial", "desc")
    .limit(limit)
    .offset(keep)
    .execute();
}

/** Among the filter's snapshots for events whose ids have that prefix, the one before this by anchor. */
export function previousOfEvents(
  session: Session,
  prefix: string,
  { filterId, window, serial }: Snapshot,
): Promise<Snapshot | null> {
  const query = rows(session)
    .where("filter_id", "=", filterId)
    .where(sql<boolean>`(anchor, serial) < (${window.anchor}, ${serial})`)
    .where(startsWith("event_id", prefix));
  return firstOf(query.orderBy("anchor", "desc").orderBy("serial", "desc"));
}

export function newestSnapshot(session: Session, filterId: string): Promise<Snapshot | null> {
  return firstOf(rows(session).where("filter_id", "=", filterId).orderBy("serial", "desc"));
}

export function snapshotOn(session: Session, collectionId: number): Promise<Snapshot | null> {
  return firstOf(rows(session).where("collection_id", "=", collectionId));
}

export async function snapshotsNear(session: Session, region: Region): Promise<Snapshot[]> {
  const found = await rows(session)
    .where("collection_id", "=", region.collectionId)
    .where("revision", ">=", region.fromRevision)
    .where("revision", "<", region.beforeRevision)
    .where("window_from", "<=", region.to)
    .where("window_to", ">=", region.from)
    .execute();
  return found.map(toSnapshot);
}

export async function remainingSnapshots(session: Session, ids: string[]): Promise<Set<string>> {
  const query = session.on<Tables>().selectFrom("snapshots").select("id");
  const found = await query.where(isAmong(session, "id", ids)).execute();
  return new Set(found.map(({ id }) => id));
}

export async function addSnapshot(tx: Session, row: SnapshotRow): Promise<Snapshot> {
  await tx.on<Tables>().insertInto("snapshots").values(row).execute();
  return toSnapshot(row);
}

/** False if it was gone already. */
export async function removeSnapshot(tx: Session, id: string): Promise<boolean> {
  const deletion = tx.on<Tables>().deleteFrom("snapshots").where("id", "=", id);
  return (await deletion.executeTakeFirst()).numDeletedRows > 0;
}
