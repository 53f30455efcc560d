// Which schedules name which in `after`, so that a leader can find its followers, and how far a
// leader has come with the triggers that they need.
import { sql } from "kysely";
import { deleteRows, insertRows, isAmong, selectEach } from "../../db/batch.js";
import { avoidKeyOrder } from "../../db/index-hints.js";
import type { Session } from "../../db/session.js";
import type { EventState } from "../model.js";
import type { EventRow, FollowerRow } from "../tables.js";
import { eventsIn, isUnfinished } from "./queue.js";
import { namePrefix } from "./schedules.js";
import { LEDGER_RANGE, type LedgerRange } from "./spans.js";

export async function replaceLeaders(
  tx: Session,
  followerIds: readonly number[],
  links: readonly FollowerRow[],
): Promise<void> {
  const keys = followerIds.map((follower_id) => ({ follower_id }));
  await deleteRows<(typeof keys)[number]>(tx, "followers", { follower_id: "bigint" }, keys);
  await insertRows<FollowerRow>(tx, "followers", { leader: "text", follower_id: "bigint" }, links);
}

export function findLinks(session: Session, leaders: readonly string[]): Promise<FollowerRow[]> {
  return session.all(sql`select leader, follower_id from ${session.table("followers")}
    where ${isAmong(session, "leader", leaders)}`);
}

/** For each leader, the names of its oldest followers under the prefix. */
export async function findFollowers(
  session: Session,
  leaders: readonly string[],
  { prefix, limit }: { prefix: string | null; limit: number },
): Promise<string[][]> {
  const found = await selectEach<{ leader: string }, { name: string }>(
    session,
    { leader: "text" },
    leaders.map((leader) => ({ leader })),
    ({ leader }) => sql`select name from ${session.table("followers")} as link
      cross join ${session.table("schedules")}
      where link.leader = ${leader} and id = follower_id and ${prefix ? namePrefix(prefix) : sql`1 = 1`}
      order by follower_id limit ${limit}`,
  );
  return found.map((rows) => rows.map(({ name }) => name));
}

export type Unsucceeded = Pick<EventRow, "scheduled" | "state">;

/** Every state but SUCCEEDED, with its index by time on SQLite where `eventsIn` names another. */
const UNSUCCEEDED: Record<Exclude<EventState, "SUCCEEDED">, string | null> = {
  FAILED: "events_given_up_of_schedule",
  CANCELLED: "events_given_up_of_schedule",
  WAITING: "events_waiting_in_order",
  QUEUED: null,
  RUNNING: null,
  OPEN: null,
};

/** For each range, the first trigger's event in each of those states, all as of one moment. */
export function findUnsucceeded(
  session: Session,
  ranges: readonly LedgerRange[],
): Promise<Unsucceeded[][]> {
  return selectEach<LedgerRange, Unsucceeded>(session, LEDGER_RANGE, ranges, (range) => {
    const parts = (Object.entries(UNSUCCEEDED) as [EventState, string | null][]).map(
      ([state, index]) => {
        const time = isUnfinished(state) ? avoidKeyOrder("scheduled") : sql.ref("scheduled");
        const events =
          index && session.dialect === "sqlite"
            ? sql.raw(`events indexed by ${index}`)
            : eventsIn(session, state);
        return sql`select * from (select scheduled, state from ${events}
        where state = ${sql.lit(state)} and schedule_id = ${range.id} and serial <= 0
          and ${time} between ${range.earliest} and ${range.latest}
        order by ${time} limit 1) as ${sql.id(state)}`;
      },
    );
    return sql<Unsucceeded>`${sql.join(parts, sql` union all `)}`;
  });
}
