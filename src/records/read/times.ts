// Reads only the times of a collection's records, from the newest back, to tell where its data ends.

import { sql } from "kysely";
import { selectEach } from "../../db/batch.js";
import type { Session } from "../../db/session.js";
import { DAY } from "../../time/calendar.js";
import { startOfDay } from "../../time/zone.js";
import { yieldEventLoop } from "../../base/slices.js";
import { SLICE_ROWS } from "../slice-sizes.js";
import type { Revision } from "../store/version-reads.js";
import { mergeSlices } from "./reader.js";

/** The time that a record stands for: one instant, or the whole day of a plain date. */
export interface RecordSpan {
  at: number;
  until: number;
}

/** The newest record often answers the question, so the first slice is short. */
const FIRST_SLICE_ROWS = 20;

/**
 * The times before `before`, by `until`, newest first. A time that several records share may come more than once.
 * `sessionNow` is asked for each slice, so the reading can span transactions.
 */
export function newestTimes(
  sessionNow: () => Session,
  revision: Revision,
  timeZone: string,
  before: number,
): AsyncGenerator<RecordSpan[]> {
  const instant = (time: number): RecordSpan => ({ at: time, until: time });
  const day = (time: number): RecordSpan => ({
    at: startOfDay(timeZone, time / DAY),
    until: startOfDay(timeZone, time / DAY + 1),
  });
  return mergeSlices(
    [
      scanBack(sessionNow, revision, before, false, instant),
      scanBack(sessionNow, revision, before, true, day),
    ],
    (a, b) => b.until - a.until,
  );
}

async function* scanBack(
  sessionNow: () => Session,
  { collectionId, revision }: Revision,
  before: number,
  dateOnly: boolean,
  spanOf: (time: number) => RecordSpan,
): AsyncGenerator<RecordSpan[]> {
  type Version = { time: number; key: string; born: number; died: number | null };
  const isInRevision = ({ born, died }: Version): boolean =>
    born <= revision && revision < (died ?? Infinity);
  let slice = { collectionId, time: before, key: "", born: 0, limit: FIRST_SLICE_ROWS };
  for (;;) {
    const session = sessionNow();
    const [versions = []] = await selectEach<typeof slice, Version>(
      session,
      { collectionId: "bigint", time: "bigint", key: "text", born: "bigint", limit: "bigint" },
      [slice],
      (cells) => sql`select v.time, v.key, v.born, v.died
        from ${session.table("record_versions")} as v
        where v.collection_id = ${cells.collectionId} and v.date_only = ${sql.lit(Number(dateOnly))}
          and (v.time, v.key, v.born) < (${cells.time}, ${cells.key}, ${cells.born})
        order by v.time desc, v.key desc, v.born desc limit ${cells.limit}`,
    );
    const times = new Set(versions.filter(isInRevision).map(({ time }) => time));
    yield [...times].map(spanOf);
    const last = versions[slice.limit - 1];
    if (!last) return;
    // No key is empty, so this passes over the other records of a time that is already known.
    const key = times.has(last.time) ? "" : last.key;
    const limit = Math.min(4 * slice.limit, SLICE_ROWS);
    slice = { collectionId, time: last.time, key, born: last.born, limit };
    await yieldEventLoop();
  }
}
