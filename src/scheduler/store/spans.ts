// Skipped triggers, stored as spans: the first, the last, their number and the reason.
import { sql } from "kysely";
import { firstRows, insertRows, selectEach } from "../../db/batch.js";
import type { Session } from "../../db/session.js";
import type { Order } from "../../base/page.js";
import { type Cadence, type CadenceDefinition, cadenceOf } from "../../time/cadences/cadence.js";
import type { Schedule, Skip } from "../model.js";
import type { SchedulerTables, SpanRow } from "../tables.js";

export interface SkippedBy {
  schedule: Schedule;
  /** As it was when the triggers were skipped. */
  cadence: Schedule["definition"]["cadence"];
  skips: Skip[];
}

/** A run that goes on from the schedule's latest span lengthens that span. */
export async function recordSkips(tx: Session, skipped: readonly SkippedBy[]): Promise<void> {
  const latest = await selectEach<{ id: number }, SpanRow>(
    tx,
    { id: "bigint" },
    skipped.map(({ schedule }) => schedule),
    ({ id }) =>
      tx
        .on<SchedulerTables>()
        .selectFrom("skipped_spans")
        .selectAll()
        .where("schedule_id", "=", id)
        .orderBy("first_at", "desc")
        .limit(1),
  );
  const rows = skipped.flatMap(({ schedule, cadence, skips }, index) =>
    skips.map(({ first, last, count, reason }, position): SpanRow => {
      const span = {
        schedule_id: schedule.id,
        first_at: first,
        last_at: last,
        triggers: count,
        reason,
        cadence: JSON.stringify(cadence),
      };
      const before = position === 0 ? latest[index]?.[0] : undefined;
      const goesOn =
        before?.reason === reason &&
        before.cadence === span.cadence &&
        cadenceOf(cadence).next(before.last_at) === first;
      return goesOn
        ? { ...span, first_at: before.first_at, triggers: before.triggers + count }
        : span;
    }),
  );
  await insertRows<SpanRow>(
    tx,
    "skipped_spans",
    {
      schedule_id: "bigint",
      first_at: "bigint",
      last_at: "bigint",
      triggers: "bigint",
      reason: "text",
      cadence: "text",
    },
    rows,
    sql`on conflict (schedule_id, first_at) do update set last_at = excluded.last_at, triggers = excluded.triggers`,
  );
}

/** Both ends are included. */
export interface LedgerRange {
  id: number;
  earliest: number;
  latest: number;
}

export const LEDGER_RANGE = { id: "bigint", earliest: "bigint", latest: "bigint" } as const;

/** For each range, enough of the spans that touch it to list `limit` triggers. */
export function findSpans(
  session: Session,
  ranges: readonly LedgerRange[],
  order: Order,
  limit: number,
): Promise<SpanRow[][]> {
  return selectEach<LedgerRange, SpanRow>(
    session,
    LEDGER_RANGE,
    ranges,
    ({ id, earliest, latest }) => {
      const spans = session
        .on<SchedulerTables>()
        .selectFrom("skipped_spans")
        .where("schedule_id", "=", id);
      const straddling = spans
        .select("first_at")
        .where("first_at", "<=", earliest)
        .orderBy("first_at", "desc")
        .limit(1);
      return (
        spans
          .selectAll()
          .where("first_at", ">=", sql<number>`coalesce(${straddling}, ${earliest})`)
          .where("first_at", "<=", latest)
          .orderBy("first_at", order === "OLDEST_FIRST" ? "asc" : "desc")
          // The spans at the two ends may have no trigger inside the range.
          .limit(firstRows(limit + 2))
      );
    },
  );
}

/** A span's stored ends stay its triggers, even if the zone's rules have changed since. */
export function triggersIn({ first_at: first, last_at: last, ...span }: SpanRow): Cadence {
  const cadence = cadenceOf(JSON.parse(span.cadence) as CadenceDefinition);
  return {
    count: (after, upTo) => cadence.count(after, upTo),
    next: (after) =>
      after >= last ? null : after < first ? first : Math.min(cadence.next(after) ?? last, last),
    previous: (before) =>
      before <= first
        ? null
        : before > last
          ? last
          : Math.max(cadence.previous(before) ?? first, first),
  };
}
