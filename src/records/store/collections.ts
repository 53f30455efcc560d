import { randomInt } from "node:crypto";
import { isAmong, startsWith } from "../../db/batch.js";
import type { Session } from "../../db/session.js";
import { isStorable } from "../../base/limits.js";
import type { PageRequest } from "../../base/page.js";
import type { CollectionRow, Tables } from "../tables.js";

const rows = (session: Session) => session.on<Tables>().selectFrom("collections").selectAll();

export async function findCollection(
  session: Session,
  name: string,
): Promise<CollectionRow | null> {
  if (!isStorable(name)) return null;
  const query = rows(session).where("name", "=", name).where("revision", ">", 0);
  return (await query.executeTakeFirst()) ?? null;
}

export function collectionsById(
  session: Session,
  ids: readonly number[],
): Promise<CollectionRow[]> {
  return rows(session)
    .where(isAmong(session, "id", ids))
    .execute();
}

export async function findCollectionById(
  session: Session,
  id: number,
): Promise<CollectionRow | null> {
  if (!Number.isSafeInteger(id)) return null;
  return (await rows(session).where("id", "=", id).executeTakeFirst()) ?? null;
}

export function listCollections(
  session: Session,
  prefix: string,
  { after, limit }: PageRequest<[name: string]>,
): Promise<CollectionRow[]> {
  return rows(session)
    .where(startsWith("name", prefix))
    .where("name", ">", after?.[0] ?? "")
    .where("revision", ">", 0)
    .orderBy("name")
    .limit(limit)
    .execute();
}

/** Also finds one that is unpublished or deleted. */
export async function lockCollection(tx: Session, id: number): Promise<CollectionRow | null> {
  return (await tx.locking(rows(tx).where("id", "=", id)).executeTakeFirst()) ?? null;
}

/** Also finds one that is unpublished. */
export async function lockCollectionNamed(
  tx: Session,
  name: string,
): Promise<CollectionRow | null> {
  if (!isStorable(name)) return null;
  return (await tx.locking(rows(tx).where("name", "=", name)).executeTakeFirst()) ?? null;
}

/** Does nothing if another writer has just added one of that name. */
export async function addUnpublishedCollection(tx: Session, name: string): Promise<void> {
  await tx
    .on<Tables>()
    .insertInto("collections")
    .values({
      // Random, so that a deleted collection's id and cursors never pass to a new one.
      id: randomInt(1, 2 ** 47),
      name,
      revision: 0,
      count: 0,
      last_serial: 0,
      changed_at: 0,
      written_at: 0,
      sweep_revision: 0,
      sweep_died: 0,
      sweep_key: "",
      whole_from: 0,
    })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export async function updateCollection(
  tx: Session,
  id: number,
  changes: Partial<CollectionRow>,
): Promise<void> {
  await tx.on<Tables>().updateTable("collections").set(changes).where("id", "=", id).execute();
}

export async function removeCollection(tx: Session, id: number): Promise<void> {
  await tx.on<Tables>().deleteFrom("collections").where("id", "=", id).execute();
}

/** Locks the row and returns it. Null if the lease has passed to another writer. */
export async function renewLease(
  tx: Session,
  id: number,
  writer: string,
  until: number,
): Promise<CollectionRow | null> {
  const renewed = await tx
    .on<Tables>()
    .updateTable("collections")
    .set({ writer_until: until })
    .where("id", "=", id)
    .where("writer", "=", writer)
    .returningAll()
    .executeTakeFirst();
  return renewed ?? null;
}

export async function postponeSweep(tx: Session, id: number, until: number): Promise<void> {
  await tx
    .on<Tables>()
    .updateTable("collections")
    .set({ sweep_at: until })
    .where("id", "=", id)
    .where("sweep_at", "<", until)
    .execute();
}

export function collectionsToSweep(session: Session, now: number): Promise<CollectionRow[]> {
  return rows(session).where("sweep_at", "<=", now).execute();
}

export function collectionsAbandonedBy(session: Session, time: number): Promise<CollectionRow[]> {
  return rows(session).where("writer_until", "<=", time).execute();
}
