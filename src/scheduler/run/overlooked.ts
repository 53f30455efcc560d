// A claim passes over a job that an application's open transaction has locked, to cancel or replace
// it. If that transaction rolls back, nothing says so. This chore has such schedules looked at again.
import { sql } from "kysely";
import type { Session } from "../../db/session.js";
import { SCHEDULES_PER_SLICE, transact } from "../change/change.js";
import { type Environment, POLL_MS } from "../environment.js";
import { lockSchedules } from "../store/schedules.js";
import type { Pass } from "./maintenance.js";

export async function* offerOverlooked(environment: Environment): Pass {
  const left = await findOverlooked(environment.db.read, environment.clock.now());
  for (; left.length > 0; yield) {
    const ids = left.splice(0, SCHEDULES_PER_SLICE);
    await transact(environment, async (change) => {
      for (const schedule of await lockSchedules(change.tx, { ids }, "skip"))
        change.offerWork(schedule);
    });
  }
  return POLL_MS;
}

/**
 * The running schedules that stand in no line, although an event with a key is due and has no
 * wake-up. It steps through `events_overlookable` a schedule at a time.
 */
async function findOverlooked(session: Session, now: number): Promise<number[]> {
  const first = (condition: unknown): unknown =>
    sql`(select schedule_id, due_at from ${session.table("events")}
      where run_key is not null and wake_at is null and state in ('QUEUED', 'WAITING') and ${condition}
      order by schedule_id, due_at limit 1)`;
  const rows = await session.all<{ id: number }>(sql`with recursive soonest (id, due_at) as (
      ${first(sql`true`)}
      union all select next.* from soonest cross join lateral ${first(sql`schedule_id > soonest.id`)} as next)
    select id from soonest where due_at <= ${now}
      and (select line from ${session.table("waiting_schedules")} where schedule_id = soonest.id) is null
      and (select state from ${session.table("schedules")} where id = soonest.id) in ('ACTIVE', 'ENDED')`);
  return rows.map(({ id }) => id);
}
