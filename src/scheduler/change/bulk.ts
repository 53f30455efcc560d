// Changes many schedules a few at a time, so that no transaction is long. Each schedule's change
// is its own: what was changed stays changed if a later slice fails.
import { slicesOf, yieldWriteLock } from "../../base/slices.js";
import type { Session } from "../../db/session.js";
import type { Asked } from "../environment.js";
import type { Schedule } from "../model.js";
import { listSchedules, lockSchedules, type ScheduleWhere } from "../store/schedules.js";
import { type Change, SCHEDULES_PER_SLICE, transact } from "./change.js";
import { watch } from "./edits.js";
import { settleSlice } from "./settle.js";

export interface BulkChanges {
  changed: number;
  /** The names of those that were left as they are, because they need a decision. */
  held: string[];
}

/** With UNFINISHED, the schedule comes again in the next slice. */
type Outcome = "CHANGED" | "UNCHANGED" | "HELD" | "UNFINISHED";

type Work = (change: Change, schedule: Schedule, now: number) => Outcome | Promise<Outcome>;

/** `work` gets each schedule locked and settled, and must check that it still matches. */
export async function changeEach(
  environment: Asked,
  where: ScheduleWhere,
  work: Work,
): Promise<BulkChanges> {
  const changes: BulkChanges = { changed: 0, held: [] };
  for await (const page of pagesOf(environment.db.read, where)) {
    const outcomes = await changePage(environment, page, work);
    for (const { id, name } of page) {
      if (outcomes.get(id) === "CHANGED") changes.changed++;
      if (outcomes.get(id) === "HELD") changes.held.push(name);
    }
  }
  return changes;
}

/** The matching schedules in name order, as many at a time as one transaction may change. */
export async function* pagesOf(session: Session, where: ScheduleWhere): AsyncGenerator<Schedule[]> {
  for (let after: [string] | null = null; ;) {
    const page = await listSchedules(session, where, { after, limit: SCHEDULES_PER_SLICE });
    const last: Schedule | undefined = page.at(-1);
    if (!last) return;
    yield page;
    after = [last.name];
  }
}

export async function settleAll(environment: Asked, schedules: readonly Schedule[]): Promise<void> {
  for (const page of slicesOf(schedules, SCHEDULES_PER_SLICE))
    await changePage(environment, page, () => "UNCHANGED");
}

async function changePage(
  environment: Asked,
  page: readonly Schedule[],
  work: Work,
): Promise<Map<number, Outcome>> {
  const outcomes = new Map<number, Outcome>();
  for (let ids = page.map(({ id }) => id); ids.length > 0; await yieldWriteLock()) {
    const slice = await transact(environment, async (change) => {
      const schedules = await lockSchedules(change.tx, { ids });
      const { now, behind } = await settleSlice(change, schedules);
      const found = new Map<number, Outcome>();
      for (const schedule of schedules) {
        if (behind.includes(schedule)) found.set(schedule.id, "UNFINISHED");
        else {
          const whatChanged = watch(schedule);
          found.set(schedule.id, await work(change, schedule, now));
          change.note(whatChanged());
        }
      }
      return found;
    });
    for (const [id, outcome] of slice) outcomes.set(id, outcome);
    ids = ids.filter((id) => slice.get(id) === "UNFINISHED");
  }
  return outcomes;
}
