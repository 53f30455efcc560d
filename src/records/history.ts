// Which revision a collection had at each moment, for as long as `keepHistory` says. The sweeper
// leaves alone every version of the revisions that are listed here.

import { type Held, isHeld, outOfRange, quote } from "../base/held.js";
import type { Session } from "../db/session.js";
import { parseDuration } from "../time/duration.js";
import { formatInstant } from "../time/instant.js";
import { FieldCounts } from "./fields.js";
import { NO_SPELLING, spellingToText } from "./spelling.js";
import type { CollectionRow, HistoryRow, Tables } from "./tables.js";

const historyOf = (session: Session, id: number) =>
  session.on<Tables>().selectFrom("collection_history").selectAll().where("collection_id", "=", id);

export function checkKeepHistory(text: string): Held | null {
  const length = parseDuration("keepHistory", text);
  if (isHeld(length)) return length;
  if (length > 0) return null;
  return outOfRange("keepHistory", "keepHistory is zero. Give null to keep no history.");
}

/** Whether one setting of `keepHistory` keeps less than another. */
export function isShorter(keepHistory: string | null, than: string | null): boolean {
  return (lengthOf(keepHistory) ?? 0) < (lengthOf(than) ?? 0);
}

function lengthOf(keepHistory: string | null): number | null {
  const length = keepHistory === null ? null : parseDuration("keepHistory", keepHistory);
  return typeof length === "number" ? length : null;
}

/** The earliest moment that the collection's history must reach. Null if it keeps none. */
function keptFrom({ keep_history }: CollectionRow, now: number): number | null {
  const length = lengthOf(keep_history);
  return length === null ? null : now - length;
}

/** Notes that the collection is at its revision from `now` on, if it keeps history. */
export async function noteRevision(tx: Session, row: CollectionRow, now: number): Promise<void> {
  if (row.keep_history === null) return;
  await tx
    .on<Tables>()
    .insertInto("collection_history")
    .values({
      collection_id: row.id,
      revision: row.revision,
      since: now,
      written_at: row.written_at,
      marks: spellingToText(FieldCounts.of(row)?.spelling() ?? NO_SPELLING),
    })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** The revision that the collection had at `dataAt`. */
export async function revisionAt(
  session: Session,
  row: CollectionRow,
  dataAt: number,
  now: number,
): Promise<HistoryRow | Held> {
  const name = quote(row.name ?? "");
  const earliest = keptFrom(row, now);
  if (earliest === null) {
    return outOfRange(
      "dataAt",
      `${name} keeps no history, so it has only the records of now. Set keepHistory with saveCollection.`,
    );
  }
  if (dataAt > now) return outOfRange("dataAt", "dataAt is in the future. Give an earlier time.");
  const found = dataAt < earliest ? undefined : await latestBy(session, row.id, dataAt);
  if (!found) {
    const start = Math.max(earliest, (await oldestRevision(session, row.id))?.since ?? now);
    return outOfRange(
      "dataAt",
      `The history of ${name} reaches back to ${formatInstant(start)}, and not to ${formatInstant(dataAt)}. Give a later dataAt.`,
    );
  }
  // A server of release 0.1.0 noted no revision, and swept with no regard for history.
  const next = historyOf(session, row.id).where("revision", "=", found.revision + 1);
  const isEndKnown = found.revision >= row.revision || (await next.executeTakeFirst());
  if (isEndKnown && found.revision >= row.whole_from) return found;
  return outOfRange(
    "dataAt",
    `The history of ${name} has a gap at ${formatInstant(dataAt)}. Give another dataAt.`,
  );
}

export function oldestRevision(session: Session, id: number): Promise<HistoryRow | undefined> {
  return historyOf(session, id).orderBy("revision").limit(1).executeTakeFirst();
}

/** Removes up to `limit` revisions that history need not reach any more. True if more are left. */
export async function expireRevisions(
  tx: Session,
  row: CollectionRow,
  now: number,
  limit: number,
): Promise<boolean> {
  const oldest = await oldestRevision(tx, row.id);
  if (!oldest) return false;
  const earliest = keptFrom(row, now);
  const firstKept =
    earliest === null ? row.revision + 1 : ((await latestBy(tx, row.id, earliest))?.revision ?? 0);
  const before = Math.min(firstKept, oldest.revision + limit);
  await tx
    .on<Tables>()
    .deleteFrom("collection_history")
    .where("collection_id", "=", row.id)
    .where("revision", "<", before)
    .execute();
  return before < firstKept;
}

function latestBy(session: Session, id: number, time: number): Promise<HistoryRow | undefined> {
  return historyOf(session, id)
    .where("since", "<=", time)
    .orderBy("since", "desc")
    .orderBy("revision", "desc")
    .limit(1)
    .executeTakeFirst();
}
